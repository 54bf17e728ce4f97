"""The model on screen, to take away: a file to reopen, a workbook, a Python script and SQL."""

from functools import partial

import streamlit as st

from nbviz.errors import InputError
from nbviz.export.sql.dialects import DIALECTS
from nbviz.export.workbook.book import why_no_workbook
from nbviz.project.choices import Share
from nbviz.project.workspace import Workspace
from nbviz.table.writer import EXCEL_TYPE
from nbviz.ui.controls import blocks
from nbviz.ui.share import model_file
from nbviz.ui.state import session
from nbviz.views import exporting
from nbviz.views.script import script_of
from nbviz.wording import counted

_SHOWN_LINES = 400  # Colouring more would stall the browser.


def show(work: Workspace) -> None:
    blocks.answer(
        "Take this model to where it is used",
        "A file, a workbook, a script or one SQL query: each gives the predictions on screen.",
    )
    files, program = st.columns([2, 3], gap="large")
    with files:
        model_file.show(work)
        _workbook(work)
    with program:
        language = session.kept(
            st.segmented_control, "Code", Share.language,
            options=["Python", "SQL"], required=True, label_visibility="collapsed",
        )  # fmt: skip
        if language == "SQL":
            _sql(work)
        else:
            _script(work)


def _workbook(work: Workspace) -> None:
    blocks.say("An Excel workbook", "heading")
    if cause := why_no_workbook(work.model):
        blocks.say(cause, "notice")
        return
    blocks.say(
        "Fill in a form or paste rows, and it works out the decision, with no macros. It shows "
        "the model's tables, and starts with the row that is open in Explain."
    )
    st.download_button(
        "Download the workbook", partial(exporting.workbook_of, work),
        f"{work.project.stem}-model.xlsx", EXCEL_TYPE, on_click="ignore",
    )  # fmt: skip
    model_file.tell(exporting.row_held(work), exporting.rare_names(work))


def _sql(work: Workspace) -> None:
    database, place, name, kept = st.columns([5, 3, 4, 5])
    with database:
        dialect = session.kept(
            st.selectbox, "Database", Share.dialect, options=[*DIALECTS], format_func=_title
        )
    with place:
        schema = session.kept(st.text_input, "Schema", Share.schema, placeholder="optional")
    with name:
        table = session.kept(st.text_input, "Table", Share.table, placeholder=exporting.TABLE)
    with kept:
        keep = session.kept(
            st.multiselect, "Columns to keep", Share.keep, options=work.model.columns,
            accept_new_options=True, placeholder="such as an ID",
        )  # fmt: skip
    try:
        sql = exporting.sql_of(work, dialect, table.strip(), schema.strip(), keep)
    except InputError as problem:
        blocks.say(problem.worded("page"), "notice")
        return
    lines = sql.split("\n")
    if (hidden := len(lines) - _SHOWN_LINES) > 0:
        lines[_SHOWN_LINES:] = [f"-- The download has {counted(hidden, 'more line')}."]
    st.code("\n".join(lines), "sql", height=310, wrap_lines=True)
    st.download_button(
        "Download the SQL", sql, f"{work.project.stem}-model.sql", "text/plain", on_click="ignore"
    )
    model_file.tell(exporting.rare_names(work))


def _title(name: str) -> str:
    dialect = DIALECTS[name]
    return dialect.title if dialect.tested else f"{dialect.title} (untested)"


def _script(work: Workspace) -> None:
    script = script_of(work)
    st.code(script, height="content" if script.count("\n") < 18 else 400)
    st.download_button(
        "Download the script", script, "rebuild_model.py", "text/x-python", on_click="ignore"
    )
