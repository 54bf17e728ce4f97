"""The rows that naive Bayes and a version, or logistic regression, decide differently, and why."""

import numpy as np
import pandas as pd
import streamlit as st

from nbviz.analysis.compare.disagreement import disagreements, evidence
from nbviz.analysis.compare.names import BAYES, LOGISTIC
from nbviz.analysis.compare.scores import Comparison
from nbviz.arrays import Ints
from nbviz.plots.compare.models import evidence_figure
from nbviz.project import whatif
from nbviz.project.choices import Compare
from nbviz.project.workspace import Workspace
from nbviz.ui.compare.setup import ask_rival, run_comparison, say_sample
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.ui.state import session
from nbviz.wording import apart, capitalised, chance, counted, listed

MAX_ROWS = 500
_TITLES = {LOGISTIC: "Regression"}
_TWICE = (
    "When two features say the same thing, naive Bayes counts it twice and the regression does not."
)


def disagreement(work: Workspace) -> None:
    comparison = run_comparison(work)
    names = work.model.names
    short_names = tuple(apart(names, 12))
    training = comparison.folds.training.take(comparison.folds.rows)
    heading = st.container()
    rival = ask_rival(comparison, [*comparison.versions, LOGISTIC])
    rows = disagreements(comparison, rival)
    with heading:
        blocks.answer(*_answer(comparison, rival, rows))
        say_sample(work, comparison)
    if not len(rows):
        blocks.notes(comparison.notes)
        return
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
        titles = ("In use" if comparison.versions else "Naive Bayes", _TITLES.get(rival, rival))
        for title, name in zip(titles, (BAYES, rival), strict=True):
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
        blocks.hint(f"{which_rows} Click a row to see its evidence.")
    with picture:
        row = shown[numbers.index(chosen)]
        first, second = (int(comparison.verdicts[name].decision[row]) for name in (BAYES, rival))
        of_class = f", of the class {listed([names[training.labels[row]]])}"
        called = whatif.row_called(work, chosen)
        blocks.say(f"Row {called}{of_class}", "heading", on_a_slide=f"Row {chosen:,}{of_class}")
        terms = evidence(comparison, row, rival).rename(columns={BAYES: comparison.title(BAYES)})
        average = " The regression's bars compare it with an average row."
        chart(evidence_figure(terms, names, first, second), "evidence", terms)
        blocks.say(
            f"Each bar multiplies the odds of {names[first]} against {names[second]}, in models "
            f"that never saw this row.{average if rival == LOGISTIC else ''}",
            "quiet",
        )
    blocks.notes(comparison.notes)


def _answer(comparison: Comparison, rival: str, rows: Ints) -> tuple[str, str]:
    labels, own = comparison.folds.labels, capitalised(comparison.own)
    if not len(rows):
        both = f"{own} and {rival} agree on all {counted(len(labels), 'row')}"
        return both, "Their probabilities may still differ: see Curves."
    own_right, rival_right = (
        np.count_nonzero(comparison.verdicts[name].decision[rows] == labels[rows])
        for name in (BAYES, rival)
    )
    why = f"{rival}: {comparison.remarks[rival]}" if rival in comparison.versions else _TWICE
    return (
        f"They disagree on {len(rows):,} of {counted(len(labels), 'row')}",
        f"{own} gets {own_right:,} of those right, and {rival} {rival_right:,}. {why}",
    )


def _decision_text(comparison: Comparison, model: str, row: int, names: tuple[str, ...]) -> str:
    verdict = comparison.verdicts[model]
    decided = verdict.decision[row]
    return f"{names[decided]} ({chance(verdict.log_posterior[decided, row])})"
