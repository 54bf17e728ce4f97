"""Tune: how good can naive Bayes be made?"""

from nbviz.ui.state import session
from nbviz.ui.state.session import current
from nbviz.ui.tune.auto import automatic
from nbviz.ui.tune.smoothing import smoothing_and_variance
from nbviz.ui.tune.weights import weights

VIEWS = {"Auto-tune": automatic, "λ and variance": smoothing_and_variance, "Weights": weights}

work = current()
_ = work.training  # Without rows no view applies, so that is said before any is offered.
VIEWS[session.view("tune", VIEWS, "What to tune")](work)
