"""Tune: how good can naive Bayes be made?"""

from nbviz.ui.state import session
from nbviz.ui.state.session import current
from nbviz.ui.tune.auto import automatic
from nbviz.ui.tune.calibration import calibration
from nbviz.ui.tune.costs import costs
from nbviz.ui.tune.features import features
from nbviz.ui.tune.priors import priors
from nbviz.ui.tune.smoothing import smoothing, variance

VIEWS = {
    "Smoothing λ": smoothing,
    "Variance": variance,
    "Priors": priors,
    "Costs and threshold": costs,
    "Features": features,
    "Calibration": calibration,
    "Auto-tune": automatic,
}

work = current()
_ = work.training  # Without rows no view applies, so that is said before any is offered.
view = session.view("tune", VIEWS, "What to tune")
VIEWS[view](work)
