"""Check: where can this model not be trusted, and what would mend it?"""

import streamlit as st

from nbviz.ui.check.dependence import show_dependence
from nbviz.ui.check.findings import show_finding
from nbviz.ui.check.slices import show_slices
from nbviz.ui.controls import blocks
from nbviz.ui.controls.effect import show_effect
from nbviz.ui.controls.progress import back_to_sample, bar, offer_full
from nbviz.ui.state import session
from nbviz.ui.state.session import current
from nbviz.views.checking import checked

work = current()
_ = work.training  # Without rows no view applies, so that is said before any is offered.
view = session.view("check", ["Findings", "Slices", "Dependence"])
top = st.container()
if view == "Slices":
    show_slices(work, top)
else:
    with bar("Running the checks", back_to_sample(work.pages.check)) as progress:
        checkup = checked(work, progress)
    with top:
        blocks.answer(*checkup.summary)
        offer_full(work.pages.check, checkup.sampled)
        show_effect(work)
    if view == "Dependence":
        show_dependence(checkup.dependence)
    else:
        with st.container(key="findings"):
            for rank, finding in enumerate(checkup.findings, 1):
                show_finding(work, finding, rank)
        with (
            st.expander("What was checked", expanded=not checkup.findings),
            st.container(key="checked"),
        ):
            rows = (
                (outcome.check, outcome.measured, len(outcome.findings) or "none")
                for outcome in checkup.outcomes
            )
            blocks.table(["Check", "What it measured", "Findings"], rows)
    for note in checkup.notes:
        blocks.say(str(note), "quiet")
