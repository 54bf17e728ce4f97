"""An uploader that hands each file over exactly once."""

from collections.abc import Callable

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from nbviz.project.files import File


def uploader(
    label: str, name: str, on_file: Callable[[File], object], help: str | None = None
) -> None:
    # A new key empties it. One that kept its file would offer it again after `st.switch_page`.
    count = st.session_state.get(f"{name} uploads", 0)
    key = f"{name}.{count}"

    def take() -> None:
        if upload := st.session_state[key]:
            st.session_state[f"{name} uploads"] = count + 1
            _release(upload.file_id)
            on_file(File(upload.name, upload.getvalue()))

    st.file_uploader(label, key=key, on_change=take, help=help)


def _release(file_id: str) -> None:
    """Streamlit would hold the file of an uploader that is gone for as long as the tab is open."""
    context = get_script_run_ctx()
    if context and isinstance(files := context.uploaded_file_mgr, MemoryUploadedFileManager):
        files.remove_file(context.session_id, file_id)
