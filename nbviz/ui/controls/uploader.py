"""An uploader that hands each file over exactly once."""

from collections.abc import Callable

import streamlit as st

from nbviz.project.files import File


def uploader(
    label: str, name: str, on_file: Callable[[File], object], help: str | None = None
) -> None:
    # A new key empties it. One that kept its file would offer it again after `st.switch_page`.
    count = st.session_state.get(f"{name} uploads", 0)
    key = f"{name}.{count}"

    def take() -> None:
        if given := st.session_state[key]:
            st.session_state[f"{name} uploads"] = count + 1
            on_file(File(given.name, given.getvalue()))

    st.file_uploader(label, key=key, on_change=take, help=help)
