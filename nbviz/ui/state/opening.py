"""Opening a visitor's file. One that fails leaves what was open, and can be read another way."""

from dataclasses import replace
from typing import Any

import streamlit as st

from nbviz.errors import InputError
from nbviz.model import saving
from nbviz.table.target import guess_target, looks_continuous
from nbviz.ui.controls import blocks
from nbviz.ui.controls.read_options import ask_read_options
from nbviz.ui.state import session, workspace
from nbviz.ui.state.uploads import File, Upload

SCENARIOS = "explain.scenarios"  # Where a saved model's named rows are remembered.
DEFAULT_CUT = 2
_REFUSED = "refused"


def upload_of(file: File, target: str | None = None) -> Upload:
    """A table, or a saved model with its settings."""
    if not saving.is_saved_model(file.content[:4096]):
        return Upload(table=file, values={"target": target} if target else {})
    saved = saving.loads(file.content)
    missing, keep_case = saved.reading.missing, saved.reading.keep_case
    read: dict[str, Any] = {"missing": missing and list(missing), "keep_case": keep_case}
    read["missing_in"] = list(map(list, saved.reading.missing_in))
    values = {
        **saved.arguments.as_json(),
        SCENARIOS: saved.scenarios or None,
        "cut": saved.reading.cut,
    }
    values["tuned"] = saved.model.tuned and saved.model.tuned.to_json()
    values["read"] = {option: value for option, value in read.items() if value} or None
    return Upload(model=file, values={k: v for k, v in values.items() if v is not None})


def open_file(uploaded: Any) -> None:
    """The callback of the sidebar's uploader."""
    if uploaded is not None:
        try:
            upload = upload_of(File(uploaded.name, uploaded.getvalue()))
        except InputError as problem:
            session.tell(f"{uploaded.name} was not opened. {problem}")
        else:
            try_opening(upload)


def add_table(uploaded: Any) -> None:
    """The callback of the uploader that gives a saved model its rows."""
    if uploaded is not None:
        try_opening(replace(session.visit().upload, table=File(uploaded.name, uploaded.getvalue())))


def try_opening(upload: Upload) -> None:
    visit = session.of_upload(upload)
    try:
        workspace.build(visit)
    except InputError as problem:
        st.session_state[_REFUSED] = (upload, str(problem))
    else:
        dismiss()
        session.begin(visit)


def dismiss() -> None:
    st.session_state.pop(_REFUSED, None)


def show_refusal() -> None:
    """Why the last upload did not open, and the controls that may mend it."""
    if _REFUSED not in st.session_state:
        return
    upload, why = st.session_state[_REFUSED]
    file = upload.table or upload.model

    def retry(**choices: Any) -> None:
        values = {k: v for k, v in (upload.values | choices).items() if v is not None}
        try_opening(replace(upload, values=values))

    blocks.say(f"{file.name} was not opened. {why} What you had open is still here.", "problem")
    try:
        table = workspace.parse(session.of_upload(upload)).table
    except InputError:
        table = None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if table is not None and len(table.frame.columns) > 1:
            target = upload.values.get("target") or guess_target(table.frame)
            session.control(
                st.selectbox, "Its target", "refused.target", target,
                lambda name: retry(target=name), options=list(table.frame.columns), width=260,
            )  # fmt: skip
            if looks_continuous(table.frame[target]):
                st.button("Cut the target into classes", on_click=lambda: retry(cut=DEFAULT_CUT))
        if upload.table:
            with st.popover("Read it another way"):
                given = upload.values.get("read", {})
                ask_read_options("refused", table, given, lambda new: retry(read=new, target=None))
        st.button("Dismiss", on_click=dismiss)
