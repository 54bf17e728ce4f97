"""λ, and the variance of Gaussian columns."""

import streamlit as st

from nbviz.analysis.tune.smoothing import USUAL_SMOOTHINGS, advise_smoothing, is_flat
from nbviz.plots.heldout.curves import setting_curve, smoothing_curve
from nbviz.project.choices import Tune
from nbviz.project.workspace import NotApplicable, Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.ui.state import history, session
from nbviz.ui.tune.layout import footnote, lead
from nbviz.views import trials
from nbviz.views.sampled import affordable_folds
from nbviz.wording import counted, exact, number

_ESTIMATORS = {"mle": "Divide by n", "sample": "Divide by n − 1", "shared": "Shared by classes"}


def smoothing_and_variance(work: Workspace) -> None:
    _smoothing(work)
    if session.kept(st.toggle, "The variance of Gaussian features", Tune.variance):
        _variance(work)


def _smoothing(work: Workspace) -> None:
    settings = work.model.settings
    curve = trials.along_smoothing(work)
    now = settings.smoothing
    low, high = USUAL_SMOOTHINGS
    if not settings.using("smoothing"):
        moves_prior = settings.smooth_prior and settings.priors is None
        headline = f"Here λ changes {'only the prior' if moves_prior else 'nothing'}"
        lead(work, headline, "")  # The sidebar says why.
        return
    if low <= now <= high and is_flat(curve):
        detail = f"Any λ from {exact(low)} to {exact(high)} gives almost the same held-out scores."
        lead(work, "λ hardly matters here", detail)
        return
    advice = advise_smoothing(curve)
    advised = exact(advice.smoothing)
    headline = f"Keep λ at {advised}"
    if advice.smoothing != now:
        headline = f"Try λ = {advised} in place of {exact(now)}"
    detail = "No other λ gives better probabilities on held-out rows, going by log loss."
    if advice.smoothing != advice.best:
        usual = "the usual choice" if advice.smoothing == 1 else "closer to the usual choice of 1"
        detail = (
            f"The probabilities are best at λ = {exact(advice.best)}, going by held-out log loss. "
            f"But {advised} does about as well, and is {usual}."
        )
    if advice.softens:
        detail += (
            " Such a large λ only makes the model less sure of itself, and no more accurate. "
            "A temperature, under Weights, does that directly."
        )
    lead(work, headline, detail)

    def take_advice() -> None:
        picked = advice.smoothing != 1  # The default owes nothing to these scores.
        history.apply(f"Set λ to {advised}", optimistic=picked, smoothing=advice.smoothing)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            f"Use λ = {advised}", type="primary", disabled=advice.smoothing == now,
            on_click=take_advice,
        )  # fmt: skip
        footnote(f"The bands are one standard error, over {work.folds}.")
    marks = {"now": now, "advised": advice.smoothing}
    chart(smoothing_curve(curve, marks), "smoothing-curve", curve)


def _variance(work: Workspace) -> None:
    settings = work.model.settings
    if not (terms := settings.using("variance")):
        raise NotApplicable(
            "The variance settings act on Gaussian features, and this model has none. "
            "Kinds are set on the Data page."
        )
    folds, notes = affordable_folds(work)
    now = settings.spec.variance_floor
    curve, floors = trials.along_the_floor(work), trials.floors(work)
    scores = curve.set_index("variance_floor")
    best = scores["log_loss"].idxmin()
    gain = scores.at[now, "log_loss"] - scores.at[best, "log_loss"]
    clear = gain > scores.at[best, "log_loss_se"]
    blocks.answer(
        f"A variance floor of {number(best)} does better"
        if clear
        else "No other variance floor does clearly better",
        f"The floor stops a class's bell curve from becoming a spike, in "
        f"{counted(len(terms), 'Gaussian feature')}. It is a share of each column's own variance.",
    )

    def set_floor(new: float) -> None:
        history.apply(f"Set the variance floor to {number(new)}", variance_floor=new)

    floor, estimator = st.columns(2, gap="large")
    with floor:
        session.control(
            st.select_slider, "Variance floor", "tune floor", now, set_floor,
            options=floors, format_func=number,
        )  # fmt: skip
    with estimator:
        session.control(
            st.segmented_control, "Variance estimator", "tune variance", settings.spec.variance,
            lambda new: history.apply(f"Variance: {_ESTIMATORS[new].lower()}", variance=new),
            options=list(_ESTIMATORS), format_func=_ESTIMATORS.__getitem__, required=True,
            help="n is maximum likelihood, as in scikit-learn. Textbooks and R divide by n − 1. "
            "One variance for all classes makes the boundaries straight.",
        )  # fmt: skip
    figure = setting_curve(curve, "variance_floor", "Variance floor", {"now": now})
    chart(figure, "variance-curve", curve)
    footnote(f"The bands are one standard error, over {folds}.", notes)
