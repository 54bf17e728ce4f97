"""Tune: how good can naive Bayes be made?"""

from nbviz.ui.state import session
from nbviz.ui.state.session import current
from nbviz.ui.tune.auto import automatic
from nbviz.ui.tune.costs import costs
from nbviz.ui.tune.priors import priors
from nbviz.ui.tune.smoothing import smoothing, variance
from nbviz.ui.tune.weights import weights

VIEWS = {
    "Auto-tune": automatic,
    "Weights": weights,
    "Smoothing λ": smoothing,
    "Variance": variance,
    "Priors": priors,
    "Costs and threshold": costs,
}

work = current()
_ = work.training  # Without rows no view applies, so that is said before any is offered.
view = session.view("tune", VIEWS, "What to tune", Features="Weights", Calibration="Weights")
VIEWS[view](work)
