"""Scoring an uploaded file: what did not match, then the rows, then the downloads."""

from codecs import BOM_UTF8
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from nbviz.analysis.compare.overlap import seen_rows
from nbviz.analysis.decide.rules import decision_rule
from nbviz.analysis.decide.scoring import Marks, Scoring, reading_new_rows, score_table
from nbviz.errors import READING, InputError
from nbviz.markup.fragments import chip
from nbviz.project.caches import read_options
from nbviz.project.choices import Share
from nbviz.project.deciding import positive
from nbviz.project.files import File
from nbviz.project.workspace import Workspace
from nbviz.table.reader import Table, read
from nbviz.table.writer import EXCEL_CHARACTERS, EXCEL_COLUMNS, EXCEL_ROWS, csv_bytes, xlsx_bytes
from nbviz.ui.controls import blocks
from nbviz.ui.controls.read_options import ask_read_options
from nbviz.ui.controls.uploader import uploader
from nbviz.ui.state import session
from nbviz.ui.state.opening import open_in_explain
from nbviz.wording import counted, listed, number, percent, shortened

PAGE_ROWS, SHOWN_COLUMNS, MAX_CONFUSED = 200, 60, 12
_EXCEL = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def show(work: Workspace) -> None:
    file = work.project.new
    if file is None:
        st.session_state.pop("scored", None)
        blocks.answer(
            "Score new rows with this model",
            f"Upload a table with the columns {listed(work.model.inputs, 6)}, in any order. Its "
            "cells come back as written, with the prediction and each class's probability.",
        )
        _uploader(work)
        return
    try:
        scoring = _score(work, file, work.pages.share.read)
    except InputError as problem:
        blocks.say(f"{file.name} was not scored. {problem.worded('page')}", "problem")
        _another_file(work, None)
        return
    _summary(work, scoring, file)
    reasons = _downloads(scoring, file, positive(work))
    _rows(work, scoring, reasons)
    if scoring.marks and len(work.model.names) <= MAX_CONFUSED:
        with st.expander("Which classes were mistaken for which"):
            _confusion(work, scoring.marks)
    _another_file(work, scoring.table)


def _score(work: Workspace, file: File, given: dict[str, Any]) -> Scoring:
    reading = work.reading
    chosen = read_options({"missing": reading.missing, "missing_in": reading.missing_in} | given)
    options, schema = reading_new_rows(work.model, chosen)
    # Only the latest result is kept: these rows may be far more than the shared cache allows for.
    key = (file.digest, options, tuple(schema.items()))
    last_key, last = st.session_state.get("scored", (None, None))
    if key != last_key or last.model is not work.model:
        with st.spinner(f"Scoring {blocks.literal(file.name)}", show_time=True):
            table = last.table if key == last_key else read(file.content, options, schema)
            last = score_table(work.model, table, reading)
        st.session_state["scored"] = (key, last)
    scoring: Scoring = last
    return scoring


def _uploader(work: Workspace) -> None:
    def keep(file: File) -> None:
        if earlier := work.project.new:
            try:
                _score(work, file, {})
            except InputError as problem:
                why = problem.worded("page")
                session.tell(f"{file.name} was not scored. {why} {earlier.name} is still here.")
                return
        work.project.new, work.pages.share.read = file, {}

    uploader("Rows to score", "rows to score", keep)


def _another_file(work: Workspace, table: Table | None) -> None:
    def reread(read: dict[str, Any]) -> None:
        work.pages.share.read = read

    def forget() -> None:
        work.project.new = None

    with st.expander(f"{READING}, or score another", expanded=table is None):
        ask_read_options("share.read", table, work.pages.share.read, reread)
        _uploader(work)
        st.button("Forget this file", on_click=forget)


def _summary(work: Workspace, scoring: Scoring, file: File) -> None:
    names, rows = scoring.model.names, len(scoring.features)
    counts = np.bincount(scoring.verdict.decision, minlength=len(names))
    order = [at for at in np.argsort(-counts, kind="stable") if counts[at]]
    parts = [
        f"{counts[at]:,} {shortened(names[at], 40)} ({percent(counts[at] / rows)})"
        for at in order[:4]
    ]
    if order[4:]:
        parts.append(f"{counts[order[4:]].sum():,} in other classes")
    detail = f"Predicted: {', '.join(parts)}."
    if scoring.marks and (costs := scoring.model.settings.costs):
        detail += f" A row costs {number(scoring.marks.cost(costs))}."
    if scoring.marks:
        detail += f" Accuracy against the file's own target: {scoring.marks}."
    blocks.answer(f"{counted(rows, 'row')} of {file.name} scored", detail)
    if seen := work.of_model(("seen", file.digest), lambda: _seen(work, scoring)):
        blocks.say(
            f"The model was fitted on {seen:,} of these rows, so that score flatters it. The "
            "sidebar's is held out.",
            "problem",
        )
    if scoring.model.settings.costs or scoring.model.settings.threshold:
        blocks.say(decision_rule(scoring.model))
    if scoring.notes:
        blocks.say("Check these before you trust the result.", "notice")
        with st.container(height="content" if len(scoring.notes) <= 7 else 170, border=False):
            blocks.notes(scoring.notes)
    else:
        blocks.say("Everything matched: no absent column, unseen value or value out of range.")


def _seen(work: Workspace, scoring: Scoring) -> int:
    if work.rows is None or work.other_table_caveat or (labelled := scoring.labelled) is None:
        return 0
    return seen_rows(work.rows, labelled, work.model.used)


def _downloads(scoring: Scoring, file: File, wanted: int) -> bool:
    name, raw = f"{PurePath(file.name).stem}-scored", scoring.table.raw
    fits = len(raw) < EXCEL_ROWS and raw.shape[1] + len(scoring.model.names) + 5 <= EXCEL_COLUMNS
    if fits and len(file.content) > EXCEL_CHARACTERS:
        fits = scoring.longest_cell <= EXCEL_CHARACTERS
    with st.container(horizontal=True, vertical_alignment="center"):
        # The mark at the start keeps Excel from taking UTF-8 for a local code page.
        st.download_button(
            "Download CSV", lambda: BOM_UTF8 + csv_bytes(scoring.output(reasons, rank=rank)[0]),
            f"{name}.csv", "text/csv", type="primary", on_click="ignore",
        )  # fmt: skip
        st.download_button(
            "Download Excel", lambda: xlsx_bytes(scoring.output(reasons, True, rank)[0]),
            f"{name}.xlsx", _EXCEL, on_click="ignore", disabled=not fits,
            help=None if fits else "Excel cannot hold so many rows or columns, or so long a cell.",
        )  # fmt: skip
        reasons: bool = session.kept(st.toggle, "Three strongest reasons", Share.reasons)
        label = blocks.literal(
            f"Download ranked by P({shortened(scoring.model.names[wanted], 24)})"
        )
        ranked = session.kept(st.toggle, label, Share.ranked, help="Decide picks the class.")
        rank = wanted if ranked else None
    return reasons


def _rows(work: Workspace, scoring: Scoring, reasons: bool) -> None:
    total, first = len(scoring.features), 1
    with st.container(horizontal=True, vertical_alignment="center"):
        if total > PAGE_ROWS:
            first = session.kept(
                st.number_input, "From row", Share.first, min_value=1, max_value=total,
                step=PAGE_ROWS, width=150, label_visibility="collapsed",
            )  # fmt: skip
        last = min(first + PAGE_ROWS - 1, total)
        blocks.say(f"Rows {first:,} to {last:,} of {total:,}. Tick one to explain it.", "quiet")
    page = scoring.part(slice(first - 1, last))
    frame, renamed = page.output(reasons)
    width = page.table.raw.shape[1]
    ours, own = frame.iloc[:, width:], frame.iloc[:, : min(width, SHOWN_COLUMNS)]
    shown = pd.concat([ours, own], axis=1).set_axis(range(first, last + 1))
    for name, chances in zip(ours.columns[1:], page.chances(), strict=False):
        shown[name] = chances
    picked = st.dataframe(
        shown, height=min(35 * len(shown) + 38, 400), on_select="rerun", placeholder="",
        selection_mode="single-row", key=f"scored rows {first}",
    ).selection.rows  # fmt: skip
    blocks.notes(renamed)
    if picked and picked[0] < len(shown):
        open_in_explain(work, page.row(picked[0]))


def _confusion(work: Workspace, marks: Marks) -> None:
    chips = [chip(work.model.names, at) for at in range(len(work.model.names))]
    lines = zip(chips, marks.confusion.tolist(), strict=True)
    rows = [[name, *(f"{count:,}" for count in counts)] for name, counts in lines]
    blocks.table(["True ↓, predicted →", *chips], rows)
