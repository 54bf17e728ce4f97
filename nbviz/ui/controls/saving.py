"""Save project, marked while there is work that would be lost with the server."""

import streamlit as st

from nbviz.project import archive
from nbviz.project.project import Project
from nbviz.ui.state import session

_ABOUT = "One file with every choice, step and scenario. It holds the table's rows."


def save_button(project: Project) -> None:
    visit = session.visit()
    unsaved = visit.unsaved
    st.download_button(
        "Save project", lambda: archive.dumps(project), project.stem + archive.SUFFIX,
        "application/zip", key="save", on_click=visit.mark_saved, width="stretch",
        type="primary" if unsaved else "secondary",
        help=f"You have changes that are not saved. {_ABOUT}" if unsaved else _ABOUT,
    )  # fmt: skip
