"""How common each class is taken to be."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from nbviz.analysis.decide.priors import with_share
from nbviz.model.spec import UNIFORM
from nbviz.plots.decide.priors import priors_figure
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.ui.controls.editing import Edits, edit
from nbviz.ui.controls.numbers import Limits, ask_number
from nbviz.ui.state import history, session
from nbviz.ui.tune.layout import footnote
from nbviz.views import deciding
from nbviz.wording import listed, number, percent

SMOOTHED, RAW, EVEN, TYPED = "Data, smoothed", "Data, as counted", "Uniform", "Typed"
_HEADLINES = {
    SMOOTHED: "The priors are the table's class shares, smoothed by λ",
    RAW: "The priors are the table's class shares",
    EVEN: "Every class starts equally likely",
    TYPED: "The priors are the ones you typed",
}
_MOST_BOXES = 6


def priors(work: Workspace) -> None:
    model, settings = work.model, work.model.settings
    names, counts = model.names, model.statistics.class_counts
    now = np.exp(model.log_prior)
    source = SMOOTHED if settings.smooth_prior else RAW
    if settings.priors:
        source = EVEN if work.recipe.spec.priors == UNIFORM else TYPED
    detail = "Type other priors if the classes come in other shares where the model will be used."
    scores = {}
    if stated := settings.priors:
        mixes = ("The table's class mix", "Reweighted to the priors")
        scores = dict(zip(mixes, deciding.scores_by_mix(work, stated), strict=True))
        on_table, reweighted = (percent(side["accuracy"]) for side in scores.values())
        detail = (
            f"Held-out accuracy is {on_table} on the table, and {reweighted} reweighted to that "
            "class mix."
        )
    blocks.answer(_HEADLINES[source], detail)

    def choose(new: str) -> None:
        new_priors = {EVEN: UNIFORM, TYPED: dict(zip(names, now.tolist(), strict=True))}.get(new)
        history.apply(
            f"Priors: {new.lower()}", priors=new_priors, smooth_prior=False if new == RAW else None
        )

    controls, picture = st.columns(2, gap="large")
    with controls:
        session.control(
            st.segmented_control, "Priors", "decide priors", source, choose,
            options=list(_HEADLINES), required=True,
        )  # fmt: skip
        if source == TYPED:
            _typed(names.shown, [float(now[at]) for at in names.order])
        if scores:
            blocks.table(
                ["Held out", "Accuracy", "Log loss", "Brier"],
                (
                    [
                        mix,
                        percent(score["accuracy"]),
                        number(score["log_loss"]),
                        number(score["brier"]),
                    ]
                    for mix, score in scores.items()
                ),
            )
    with picture:
        shares = counts / counts.sum()
        numbers = pd.DataFrame({"class": names, "share": shares, "prior": now})
        chart(priors_figure(names, shares, now), "priors", numbers)


def _typed(names: tuple[str, ...], now: list[float]) -> None:
    def set_share(at: int, percentage: float | None) -> None:
        if percentage is not None:
            shares = dict(zip(names, with_share(now, at, percentage / 100), strict=True))
            label = f"Set the prior of {listed([names[at]])} to {percent(percentage / 100)}"
            history.apply(label, priors=shares)

    def edited(edits: Edits) -> None:
        for at, cells in edits.items():
            set_share(at, cells.get("Prior, %"))

    shown = [round(100 * share, 4) for share in now]
    if len(names) > _MOST_BOXES:
        table = pd.DataFrame({"Class": names, "Prior, %": shown})
        edit(
            "priors",
            table,
            edited,
            numbers={"Prior, %": Limits(0, 100, percent=1)},
            disabled=["Class"],
        )
    else:
        with st.container(horizontal=True):
            for at, name in enumerate(names):
                ask_number(
                    f"{blocks.literal(name)}, %", f"decide prior {at}", shown[at],
                    partial(set_share, at), min_value=0.0, max_value=100.0, percent=1, width=150,
                )  # fmt: skip
    footnote("The other classes share the rest, in proportion.")
