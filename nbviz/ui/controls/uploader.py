"""An uploader that hands each file over exactly once."""

from collections.abc import Callable
from typing import Literal

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from nbviz.errors import InputError
from nbviz.project.files import File
from nbviz.ui.state import session


def uploader(
    label: str,
    name: str,
    on_file: Callable[[File], object],
    help: str | None = None,
    *,
    labelled: bool = True,
    role: str | None = None,
) -> None:
    """A file with a `role` in the open project must fit in it. Any other starts its own."""
    # A new key empties it. One that kept its file would offer it again after `st.switch_page`.
    count = st.session_state.get(f"{name} uploads", 0)
    key = f"{name}.{count}"

    def take() -> None:
        # A run that was cut off calls this again, so the file is released only once it is taken.
        # What stands for a released file has no content.
        if hasattr(upload := st.session_state[key], "getvalue"):
            st.session_state[f"{name} uploads"] = count + 1
            file = File(upload.name, upload.getvalue())
            if _has_room_for(file, role):
                on_file(file)
            _release(upload.file_id)

    visibility: Literal["visible", "collapsed"] = "visible" if labelled else "collapsed"
    st.file_uploader(label, key=key, on_change=take, help=help, label_visibility=visibility)


def _has_room_for(file: File, role: str | None) -> bool:
    try:
        session.visit().space.require_room([file])
        if role:
            session.visit().project.require_room(**{role: file})
    except InputError as problem:
        session.tell(f"{file.name} was not opened. {problem.worded('page')}")
        return False
    return True


def _release(file_id: str) -> None:
    """Streamlit would hold the file of an uploader that is gone for as long as the tab is open."""
    context = get_script_run_ctx()
    if context and isinstance(files := context.uploaded_file_mgr, MemoryUploadedFileManager):
        files.remove_file(context.session_id, file_id)
