"""Acting on the top rows: what that finds and earns, and the ranked list."""

import numpy as np
import pandas as pd
import streamlit as st

from nbviz.analysis.compare.names import BAYES, LOGISTIC
from nbviz.analysis.decide.gains import Gains
from nbviz.analysis.decide.rules import threshold_for
from nbviz.plots.decide.gains import CHANCE, gains_figure
from nbviz.project.choices import Decide
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.ui.controls.effect import offer_threshold, set_threshold
from nbviz.ui.controls.numbers import kept_number
from nbviz.ui.controls.progress import back_to_sample, bar, offer_full
from nbviz.ui.decide.acting import HELD_OUT, ask_budget, offer_list
from nbviz.views import deciding
from nbviz.views.comparing import regression_gains
from nbviz.wording import apart, counted, threshold_percent

_POINTS = 300


def show(work: Workspace) -> None:
    gains = deciding.gains_of(work)
    rows = deciding.budget(work)
    blocks.answer(*deciding.answer(work))
    offer_threshold(work)
    accepted = _ask(work)
    picture, actions = st.columns([3, 1], gap="medium")
    with actions:
        offer_list(work, rows, stretch=True, accepted=accepted)
        _actions(work, gains, rows)
    with picture:
        _chart(work, gains, rows)


def _ask(work: Workspace) -> bool:
    """Whether the budget was accepted."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        accepted = ask_budget(work, work.pages.decide, len(work.folds.rows))
        for label, choice in (("A hit gains", Decide.gain), ("An action costs", Decide.price)):
            kept_number(
                label, choice, optional=True, min_value=0.0, max_value=1e12,
                placeholder="optional", width=160,
            )  # fmt: skip
    return accepted


def _actions(work: Workspace, gains: Gains, rows: int) -> None:
    choices = work.pages.decide
    name = work.model.names[work.interest]
    if best := deciding.best_budget(work):

        def take_best() -> None:
            choices.budget, choices.in_percent = best, False

        label = f"Use the best: {counted(best, 'row')}"
        st.button(label, "budget.best", on_click=take_best, disabled=best == rows, width="stretch")
    if rows and len(work.model.names) == 2:
        share = threshold_for(gains.shares, rows)
        threshold = threshold_percent(share)
        taken = work.model.settings.threshold == (work.interest, share)
        st.button(
            f"Threshold {threshold} is in use" if taken else f"Make {threshold} the threshold",
            "budget.threshold", disabled=taken, width="stretch",
            on_click=set_threshold, args=(name, share),
        )  # fmt: skip
        if (flagged := int(np.count_nonzero(gains.shares >= share))) > rows:
            blocks.say(f"Rows tie there, so it flags {flagged:,}.", "quiet")
    blocks.say(f"{HELD_OUT} {work.assessment.origin}", "quiet")


def _chart(work: Workspace, gains: Gains, rows: int) -> None:
    choices = work.pages.decide
    with bar("Fitting logistic regression, to draw it beside", back_to_sample(choices)) as progress:
        rival, sampled = regression_gains(work, work.interest, progress)
    budgets = np.unique([*np.linspace(0, len(gains), _POINTS).round().astype(int), rows])
    hits = {
        BAYES: gains.hits_among(budgets, len(gains)),
        LOGISTIC: rival.hits_among(budgets, len(gains)),
    }
    curves = pd.DataFrame(
        hits | {CHANCE: budgets * gains.hits[-1] / len(gains)}, pd.Index(budgets, name="rows")
    )
    title = f"{apart(work.model.names, 30)[work.interest]} found, held out"
    marks = {}
    if (profit := deciding.profit(work)) is not None:
        curves = (curves * choices.gain).sub(budgets * (choices.price or 0.0), axis=0)
        curves[BAYES] = profit[budgets]
        title = "Profit, held out"
        best = deciding.best_budget(work)
        marks["best"] = (best, float(profit[best]))
    marks = {"your budget": (rows, float(curves.at[rows, BAYES]))} | marks
    chart(gains_figure(curves, title, marks), "gains", curves)
    offer_full(choices, f"Logistic regression's line is an estimate. {sampled}" if sampled else "")
