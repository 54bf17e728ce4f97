"""Compare: is naive Bayes as good as logistic regression here?"""

import streamlit as st

from nbviz.ui.compare.disagreement import disagreement
from nbviz.ui.compare.learning import learning
from nbviz.ui.compare.scores import curves, mistakes, scores
from nbviz.ui.compare.setup import ask_setup
from nbviz.ui.state import session
from nbviz.ui.state.session import current

VIEWS = {
    "Verdict": scores,
    "Confusion": mistakes,
    "Curves": curves,
    "Learning curve": learning,
    "Why they disagree": disagreement,
}

work = current()
_ = work.training  # Without rows no view applies, so that is said before any is offered.
with st.container(horizontal=True, horizontal_alignment="distribute"):
    view = session.view("compare", VIEWS, "What to compare")
    ask_setup()
VIEWS[view](work)
