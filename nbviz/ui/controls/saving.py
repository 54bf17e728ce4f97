"""Save project: the way to send work to someone."""

import streamlit as st

from nbviz.project.project import Project
from nbviz.storage import archive


def save_button(project: Project) -> None:
    # A click must start no run: Streamlit would drop the file that is on its way to the browser.
    st.download_button(
        "Save project", lambda: archive.dumps(project), project.stem + archive.SUFFIX,
        "application/zip", key="save", on_click="ignore", width="stretch",
        help="One file to send or put away, with every choice and step. It holds the table's rows.",
    )  # fmt: skip
