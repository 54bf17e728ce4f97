"""The rows that naive Bayes and logistic regression decide differently, and why."""

import numpy as np
import pandas as pd
import streamlit as st

from nbviz.analysis.compare.disagreement import disagreements, evidence
from nbviz.analysis.compare.rivals import BAYES, LOGISTIC
from nbviz.analysis.compare.scores import Comparison
from nbviz.plots.compare.models import evidence_figure
from nbviz.project.choices import Compare
from nbviz.project.workspace import Workspace
from nbviz.ui.compare.setup import run_comparison, say_sample
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.ui.state import session
from nbviz.wording import apart, chance, counted, listed

MAX_ROWS = 500


def disagreement(work: Workspace) -> None:
    comparison = run_comparison(work)
    names = work.model.names
    short_names = tuple(apart(names, 12))
    training = comparison.folds.training.take(comparison.folds.rows)
    rows = disagreements(comparison)
    if not len(rows):
        both = f"Naive Bayes and logistic regression agree on all {counted(len(training), 'row')}"
        blocks.answer(both, "Their probabilities may still differ: see Curves.")
        say_sample(work, comparison)
        blocks.notes(comparison.notes)
        return
    bayes_right, logistic_right = (
        np.count_nonzero(comparison.verdicts[name].decision[rows] == training.labels[rows])
        for name in (BAYES, LOGISTIC)
    )
    blocks.answer(
        f"They disagree on {len(rows):,} of {counted(len(training), 'row')}",
        f"Naive Bayes gets {bayes_right:,} of those right, and logistic regression "
        f"{logistic_right:,}. When two features say the same thing, naive Bayes counts it twice "
        "and the regression does not.",
    )
    say_sample(work, comparison)
    shown = rows[:MAX_ROWS].tolist()
    numbers = (training.features.index[shown] + 1).tolist()
    listing, picture = st.columns([2, 3], gap="large")
    with listing:
        chosen = session.kept(
            st.selectbox, "Row to look into", Compare.row, numbers[0], options=numbers
        )
        if (wanted := work.pages.compare.row) not in (None, chosen):
            blocks.say(f"Row {wanted:,}, which you picked, is not in this list now.", "quiet")
        table = pd.DataFrame(
            {"Row": numbers, "True": [short_names[at] for at in training.labels[shown]]}
        )
        for title, name in (("Naive Bayes", BAYES), ("Regression", LOGISTIC)):
            table[title] = [_decision_text(comparison, name, row, short_names) for row in shown]

        def pick() -> None:
            for at, _ in st.session_state["disagreements"]["selection"]["cells"]:
                work.pages.compare.row = numbers[at]

        st.dataframe(
            table, hide_index=True, key="disagreements", on_select=pick,
            selection_mode="single-cell", row_height=32, height=32 * min(len(shown), 12) + 36,
        )  # fmt: skip
        which_rows = "The rows where they differ most come first."
        if len(shown) < len(rows):
            which_rows = f"These are the {len(shown)} rows where they differ most."
        blocks.say(f"{which_rows} Click a row to see its evidence.", "quiet")
    with picture:
        row = shown[numbers.index(chosen)]
        first, second = (int(comparison.verdicts[name].decision[row]) for name in (BAYES, LOGISTIC))
        blocks.say(
            f"Row {chosen:,}, of the class {listed([names[training.labels[row]]])}", "heading"
        )
        terms = evidence(comparison, row)
        chart(evidence_figure(terms, names, first, second), "evidence", terms)
        blocks.say(
            f"Each bar multiplies the odds of {names[first]} against {names[second]}, in models "
            "that never saw this row. The regression's bars compare it with an average row.",
            "quiet",
        )
    blocks.notes(comparison.notes)


def _decision_text(comparison: Comparison, model: str, row: int, names: tuple[str, ...]) -> str:
    verdict = comparison.verdicts[model]
    decided = verdict.decision[row]
    return f"{names[decided]} ({chance(verdict.log_posterior[decided, row])})"
