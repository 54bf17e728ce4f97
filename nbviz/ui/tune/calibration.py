"""One temperature, to make the probabilities mean what they say."""

from dataclasses import replace
from functools import partial
from math import log

import pandas as pd
import streamlit as st

from nbviz.analysis.heldout.curves import reliability
from nbviz.analysis.heldout.metrics import FEW_ROWS
from nbviz.analysis.heldout.validation import validate
from nbviz.analysis.tune.calibration import COLDEST, HOTTEST, fit_temperature
from nbviz.plots.compare.models import curves_figure
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.ui.state import history, session
from nbviz.ui.tune.layout import affordable_folds, footnote, lead
from nbviz.wording import chance, exact, number, percent

_NEAR_ONE = 1.15  # A temperature within this factor of 1 changes little.


def calibration(work: Workspace) -> None:
    now = work.model.settings.temperature
    plain = replace(work.model.settings, temperature=1.0)
    folds, notes = affordable_folds(work)
    best = work.of_rows(
        ("temperature", plain), lambda: fit_temperature(folds, plain), "Fitting a temperature"
    )

    def judged(temperature: float) -> tuple[pd.DataFrame, float, float]:
        held_out = validate(folds, replace(plain, temperature=temperature))
        return *reliability(held_out.verdict, folds.labels), held_out.log_loss

    titles = {now: f"Yours, {exact(now)}", best: f"Fitted, {exact(best)}", 1.0: "No temperature"}
    found = {
        titles[each]: work.of_rows(("reliability", plain, each), partial(judged, each))
        for each in dict.fromkeys([1.0, best, now])
    }
    curve = found[titles[1.0]][0]
    claimed, observed = (
        curve[side] @ curve["rows"] / curve["rows"].sum() for side in curve.columns[:2]
    )
    headline = "The probabilities need little or no tempering"
    if len(folds.training) < FEW_ROWS:
        headline = f"{len(folds.training)} rows are too few to judge the probabilities"
    elif not 1 / _NEAR_ONE < best < _NEAR_ONE:
        fault = "overconfident" if best > 1 else "too timid"
        headline = f"Naive Bayes is {fault} here: a temperature of {exact(best)} fits best"
    lead(
        work,
        headline,
        f"Untempered, it is {chance(log(claimed))} sure of its likeliest class on average, "
        f"and right in {percent(observed)} of {len(folds.training):,} held-out rows.",
    )

    def choose(new: float, optimistic: bool = False) -> None:
        said = "Removed the temperature" if new == 1 else f"Set the temperature to {exact(new)}"
        history.apply(said, optimistic=optimistic, temperature=None if new == 1 else new)

    controls, picture = st.columns([2, 3], gap="large")
    with controls:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            session.control(
                st.number_input, "Temperature", "tune temperature", now, choose, step=0.25,
                min_value=min(COLDEST, now), max_value=max(HOTTEST, now), format="%g", width=130,
            )  # fmt: skip
            st.button(
                f"Use {exact(best)}", type="primary", disabled=best == now,
                on_click=choose, args=(best, True),
            )  # fmt: skip
            st.button("Remove", disabled=now == 1, on_click=choose, args=(1.0,))
        blocks.table(
            ["Held out", "Log loss", "Mean gap"],
            (
                [name, number(loss), f"{100 * gap:.1f} points"]
                for name, (_, gap, loss) in found.items()
            ),
        )
        footnote(
            "All evidence is divided by the temperature, in logs; the prior is not. Points below "
            "the diagonal claim too much, and larger points hold more rows. The fitted value was "
            "picked on these rows, so its scores are slightly optimistic.",
            notes,
        )
    with picture:
        curves = {name: own[0] for name, own in found.items()}
        chart(
            curves_figure(curves), "calibration", pd.concat(curves, names=["line"]).reset_index(0)
        )
