"""What to do for a list: pick its rows, name the levers, and see which would turn them."""

from codecs import BOM_UTF8
from pathlib import PurePath

import streamlit as st

from nbviz.arrays import Ints
from nbviz.errors import InputError
from nbviz.project.choices import Decide
from nbviz.project.workspace import Workspace
from nbviz.table.writer import csv_bytes
from nbviz.ui.controls import blocks
from nbviz.ui.controls.levers import ask_levers
from nbviz.ui.decide.acting import HELD_OUT, show_list
from nbviz.ui.explain.observed import offer_calibration
from nbviz.ui.state import session
from nbviz.views import levers, moving
from nbviz.views.moving import Source
from nbviz.wording import counted, shortened

SHOWN_ROWS, SHOWN_COLUMNS = 200, 60
TABLE = "The table"


def show(work: Workspace) -> None:
    top = st.container()
    where = _ask(work)
    try:
        source = moving.source_of(work)
        ranks = moving.ranks_meant(work, source, where)
        ranked = moving.ranking(work, source, ranks)
    except InputError as problem:
        with top:
            blocks.say(problem.worded("page"), "notice")
        return
    with top:
        blocks.answer(*moving.answer(work, source, ranked))
        if doubt := moving.doubt(source, ranks):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                blocks.say(doubt, "notice")
                offer_calibration(work)
    if ranked.tried:
        blocks.table(*moving.table(work, ranked))
        blocks.notes(ranked.notes)
    _rows(work, source, ranks)


def _ask(work: Workspace) -> str:
    """Returns what picks the rows."""
    choices, file, names = work.pages.decide, work.project.new, work.model.names
    line = st.container(horizontal=True, vertical_alignment="bottom")
    with line:
        if file and work.rows is not None:
            labels = {False: shortened(file.name, 22), True: TABLE}
            session.control(
                st.selectbox, "Rows of", "decide.on_table", choices.on_table,
                lambda on_table: setattr(choices, "on_table", on_table), options=list(labels),
                format_func=labels.__getitem__, width=150,
            )  # fmt: skip
        where: str = session.kept(
            st.text_input, "Which rows", Decide.where, placeholder="Those that the list acts on",
            help="Such as: top 200, chance above 70%, age < 30, or all. Put a semicolon between "
            "conditions.", width=200,
        )  # fmt: skip
        session.kept(
            st.selectbox, "Turn them to", Decide.towards,
            names[levers.towards(work, work.interest)], options=names.shown, width=130,
        )  # fmt: skip
    ask_levers(work, "Pick features", line)
    return where


def _rows(work: Workspace, source: Source, ranks: Ints) -> None:
    on_the_file = moving.on_the_file(work)
    stem = PurePath(source.name).stem if on_the_file else work.project.stem
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.download_button(
            "Download these rows", lambda: BOM_UTF8 + csv_bytes(moving.with_moves(source, ranks)),
            f"{stem}-moves.csv", "text/csv", type="primary", on_click="ignore",
            disabled=bool(levers.refusals(work)),
        )  # fmt: skip
        first = f"The first {SHOWN_ROWS} of " if len(ranks) > SHOWN_ROWS else ""
        origin = "" if on_the_file else f" {HELD_OUT}"
        listed = f"{first}{counted(len(ranks), 'row')}: tick one to explain it."
        blocks.say(listed + origin, "quiet", on_a_slide=origin.strip())
    page = ranks[:SHOWN_ROWS]
    shown = moving.with_moves(source, page, SHOWN_COLUMNS)
    show_list(work, shown, source.listing, page, source.row)
