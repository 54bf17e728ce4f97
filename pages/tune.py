"""Tune: how good can naive Bayes be made?"""

from nbviz.ui.state import browser, session
from nbviz.ui.state.session import current
from nbviz.ui.tune.auto import automatic
from nbviz.ui.tune.smoothing import smoothing_and_variance
from nbviz.ui.tune.weights import weights

SMOOTHING = "λ and variance"
VIEWS = {"Auto-tune": automatic, SMOOTHING: smoothing_and_variance, "Weights": weights}
MOVED = {
    "Smoothing λ": SMOOTHING, "Variance": SMOOTHING,
    "Features": "Weights", "Calibration": "Weights",
}  # fmt: skip

work = current()
_ = work.training  # Without rows no view applies, so that is said before any is offered.
views = work.project.views
if views.get("tune") in ("Priors", "Costs and threshold"):
    work.pages.decide.priors |= views.pop("tune") == "Priors"
    views["decide"] = "Costs and priors"
    browser.go_to("decide")
work.pages.tune.variance |= views.get("tune") == "Variance"
VIEWS[session.view("tune", VIEWS, "What to tune", **MOVED)](work)
