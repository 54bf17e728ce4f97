"""Taking a scored file's rows into the table, and old against new afterwards."""

from codecs import BOM_UTF8
from pathlib import PurePath

import streamlit as st

from nbviz.project import refreshing
from nbviz.table.writer import csv_bytes
from nbviz.ui.controls import blocks
from nbviz.ui.state import session
from nbviz.views.new_rows import OtherFile
from nbviz.views.refreshed import Refreshed, place_of
from nbviz.wording import unsure_percent

_SHOWN_ROWS, _SHOWN_COLUMNS = 200, 30


def offer(other: OtherFile) -> None:
    """For a file with outcomes."""
    work = other.work
    if work.model.statistics.stated or place_of(work, other.file) is not None:
        return

    def take(instead: bool) -> None:
        how = (other.file, instead, other.read_fields, other.columns)
        session.attempt(refreshing.begin, session.current(), *how)

    busy = work.project.tuning is not None
    searching = " Auto-tune searches again." if work.model.tuned else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        if work.table is not None:
            st.button("Add these rows", on_click=take, args=(False,), disabled=busy)
        st.button("Use these rows instead", on_click=take, args=(True,), disabled=busy)
        blocks.say(f"Your settings stay, and Undo takes it back.{searching}", "quiet")


def old_against_new(change: Refreshed) -> None:
    blocks.answer(change.headline, " ".join(change.sentences))
    steps, listing = st.columns(2, gap="large")
    title, moved = change.moved()
    with steps:
        if len(moved):
            blocks.say(title, "heading")
            blocks.table(list(moved), moved.to_numpy().tolist())
    sentence, rows = change.turnover
    with listing:
        if sentence:
            blocks.say(sentence, "heading")
        if len(rows):
            shown = rows.iloc[:_SHOWN_ROWS, :_SHOWN_COLUMNS]
            shown = shown.assign(**shown.iloc[:, 4:6].map(unsure_percent))
            st.dataframe(shown, hide_index=True, height=min(35 * len(shown) + 38, 213))
            st.download_button(
                "Download who entered or left", lambda: BOM_UTF8 + csv_bytes(rows),
                f"{PurePath(change.file.name).stem}-changes.csv", "text/csv", on_click="ignore",
            )  # fmt: skip
