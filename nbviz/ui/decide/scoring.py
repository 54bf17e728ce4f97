"""Scoring an uploaded file: match its columns, see what has drifted, and get one list."""

from codecs import BOM_UTF8
from pathlib import PurePath

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nbviz.analysis.decide.action_list import ActionList
from nbviz.analysis.decide.rules import decision_rule
from nbviz.analysis.decide.scoring import Marks, Scoring
from nbviz.errors import READING, InputError
from nbviz.markup.fragments import chip
from nbviz.plots.decide.drift import drift_figure, drift_numbers
from nbviz.project.choices import NewRows
from nbviz.project.files import File
from nbviz.project.workspace import Workspace
from nbviz.table.writer import (
    EXCEL_CHARACTERS,
    EXCEL_COLUMNS,
    EXCEL_ROWS,
    EXCEL_TYPE,
    csv_bytes,
    xlsx_bytes,
)
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.ui.controls.other_file import ask_columns, ask_reading, lacks_features
from nbviz.ui.controls.uploader import uploader
from nbviz.ui.decide import refreshing
from nbviz.ui.decide.acting import REFUSED, ask_budget, show_list
from nbviz.ui.state import session
from nbviz.views import new_rows
from nbviz.views.new_rows import OtherFile, Scored
from nbviz.views.refreshed import refreshed
from nbviz.wording import counted, listed, number, unsure_percent

PAGE_ROWS, SHOWN_COLUMNS, MAX_CONFUSED, UNSCROLLED_NOTES = 200, 60, 12, 4


def show(work: Workspace) -> None:
    file, choices = work.project.new, work.pages.new
    if file is None:
        blocks.answer(
            "Score new rows with this model",
            f"Upload a table with the columns {listed(work.model.inputs, 6)}, in any order. You "
            "will see what has changed since training, and get its rows ranked, with reasons.",
        )
        _uploader(work)
        return
    other = OtherFile.of(work, file, choices)
    try:
        scored = other.scored()
    except InputError as problem:
        blocks.say(f"{file.name} was not scored. {problem.worded('page')}", "problem")
        ask_columns("new", other, choices)
        _another_file(other, None)
        return
    scoring = scored.scoring
    if change := refreshed(work, file):
        refreshing.old_against_new(change)
        _rows(work, scoring, _list_and_downloads(work, scoring, file))
        _another_file(other, scoring)
        return
    blocks.answer(*new_rows.answer(work, scored, file.name))
    _outcome(work, scored)
    if scoring.marks:
        refreshing.offer(other)
    if lacks_features(other):
        ask_columns("new", other, choices)
    with _then_and_now(work, scored) if scored.changed else st.container():
        _mismatches(scoring)
    listing = _list_and_downloads(work, scoring, file)
    _rows(work, scoring, listing)
    if scoring.marks:
        _bands(work, scoring, scoring.marks, listing.wanted)
    if scored.changes and not scored.changed:
        with st.expander("Each feature, then and now"):
            _then_and_now(work, scored)
    _another_file(other, scoring)


def _uploader(work: Workspace) -> None:
    def keep(file: File) -> None:
        choices = work.pages.new
        if earlier := work.project.new:
            try:
                OtherFile(work, file, {}, choices.columns).scored()
            except InputError as problem:
                session.tell(
                    f"{file.name} was not scored. {problem.message} {earlier.name} is still here: "
                    "forget it first, to read the new file another way."
                )
                return
        new_rows.take_file(work, file)

    uploader("Rows to score", "rows to score", keep, role="new")


def _another_file(other: OtherFile, scoring: Scoring | None) -> None:
    work = other.work

    def forget() -> None:
        work.project.new = None

    with st.expander(f"{READING}, or score another", expanded=scoring is None):
        ask_reading("new", other, work.pages.new)
        if scoring and not lacks_features(other):
            ask_columns("new", other, work.pages.new)
        if scoring and scoring.rows.usual_notes:
            blocks.say("As in the training file:", "quiet")
            blocks.notes(scoring.rows.usual_notes)
        _uploader(work)
        st.button("Forget this file", on_click=forget)


def _outcome(work: Workspace, scored: Scored) -> None:
    if scored.scoring.marks:
        blocks.say(new_rows.outcome(work, scored))
    if scored.seen:
        blocks.say(
            f"The model was fitted on {scored.seen:,} of these rows, so that score flatters it. "
            "The sidebar's is held out.",
            "problem",
        )


def _mismatches(scoring: Scoring) -> None:
    if not scoring.notes:
        blocks.say("Everything matched: no absent column, unseen value or value out of range.")
        return
    blocks.say("Check these before you trust the result.", "notice")
    few = len(scoring.notes) <= UNSCROLLED_NOTES
    with st.container(height="content" if few else 150, border=False):
        blocks.notes(scoring.notes)


def _then_and_now(work: Workspace, scored: Scored) -> DeltaGenerator:
    """Returns the column beside the picture, which has room for more."""
    by_name = {change.feature: change for change in scored.changes}
    words, picture = st.columns([1, 1], gap="large")
    with words:
        name = session.kept(
            st.selectbox, "Feature, the most changed first", NewRows.feature, next(iter(by_name)),
            options=list(by_name),
        )  # fmt: skip
        change = by_name[name]
        verdict = "It has changed" if change.changed else "It has not clearly changed"
        blocks.say(f"{verdict}: {change.comparison.largest_change}.")
        blocks.say(
            f"Its stability index (PSI) is {number(change.psi, 2)}. A feature counts as changed "
            "from 0.1, if that is beyond chance.",
            "quiet",
        )
    with picture:
        comparison = change.comparison
        is_date = work.model.statistics.schema[change.term.columns[0]] == "date"
        chart(drift_figure(comparison, is_date), "then-and-now", drift_numbers(comparison))
    return words


def _list_and_downloads(work: Workspace, scoring: Scoring, file: File) -> ActionList:
    name, raw = f"{PurePath(file.name).stem}-list", scoring.cells()
    listing = new_rows.list_of(work, scoring)
    fits = len(raw) < EXCEL_ROWS and raw.shape[1] + len(scoring.model.names) + 8 <= EXCEL_COLUMNS
    if fits and len(file.content) > EXCEL_CHARACTERS:
        fits = scoring.longest_cell <= EXCEL_CHARACTERS
    with st.container(horizontal=True, vertical_alignment="bottom"):
        refusal = None if ask_budget(work, work.pages.new, len(raw)) else REFUSED
        # The mark at the start keeps Excel from taking UTF-8 for a local code page.
        st.download_button(
            "Download CSV", lambda: BOM_UTF8 + csv_bytes(listing.with_cells(raw)[0]),
            f"{name}.csv", "text/csv", type="primary", on_click="ignore", disabled=bool(refusal),
            help=refusal,
        )  # fmt: skip
        if not fits:
            refusal = "Excel cannot hold so many rows or columns, or so long a cell."
        st.download_button(
            "Download Excel", lambda: xlsx_bytes(listing.with_cells(scoring.cells(typed=True))[0]),
            f"{name}.xlsx", EXCEL_TYPE, on_click="ignore", disabled=bool(refusal), help=refusal,
        )  # fmt: skip
    return listing


def _rows(work: Workspace, scoring: Scoring, listing: ActionList) -> None:
    total, first = len(listing.order), 1
    with st.container(horizontal=True, vertical_alignment="center"):
        if total > PAGE_ROWS:
            first = session.kept(
                st.number_input, "From rank", NewRows.first, min_value=1, max_value=total,
                step=PAGE_ROWS, width=150, label_visibility="collapsed",
            )  # fmt: skip
        last = min(first + PAGE_ROWS - 1, total)
        acting = f"Act on {listing.acts.sum():,} of {counted(total, 'row')}."
        settings = scoring.model.settings
        rule = f" {decision_rule(scoring.model)}" if settings.costs or settings.threshold else ""
        ranks = f"Ranks {first:,} to {last:,}: tick one to explain it."
        blocks.say(f"{acting}{rule} {ranks}", "quiet", on_a_slide=acting + rule)
    page = slice(first - 1, last)
    shown, renamed = listing.with_cells(scoring.cells().iloc[:, :SHOWN_COLUMNS], page)
    show_list(work, shown, listing, page, scoring.row)
    blocks.notes(renamed)


def _bands(work: Workspace, scoring: Scoring, marks: Marks, wanted: int) -> None:
    name = work.model.names[wanted]
    blocks.say(f"Expected against actual {listed([name])}, by band of score", "heading")
    blocks.table(
        [f"P({name})", "Rows", "Expected", "Actual"],
        (
            [
                " to ".join(dict.fromkeys(map(unsure_percent, (band.least, band.most)))),
                f"{band.rows:,}",
                f"{band.expected:,.1f}",
                f"{band.actual:,}",
            ]
            for band in scoring.bands(wanted).itertuples()
        ),
    )
    if len(work.model.names) <= MAX_CONFUSED:
        with st.expander("Which classes were mistaken for which"):
            _confusion(work, marks)


def _confusion(work: Workspace, marks: Marks) -> None:
    names = work.model.names
    chips = [chip(names, at) for at in names.order]
    lines = zip(chips, marks.confusion[np.ix_(names.order, names.order)].tolist(), strict=True)
    rows = [[name, *(f"{count:,}" for count in counts)] for name, counts in lines]
    blocks.table(["True ↓, predicted →", *chips], rows)
