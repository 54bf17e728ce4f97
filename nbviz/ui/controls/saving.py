"""Save project, marked while there is work that would be lost with the server."""

import streamlit as st

from nbviz.project.project import Project
from nbviz.storage import archive
from nbviz.ui.state import session

_ABOUT = "One file with every choice, step and scenario. It holds the table's rows."


def save_button(project: Project) -> None:
    visit = session.visit()
    unsaved = visit.unsaved

    def saved() -> bytes:
        content = archive.dumps(project)
        visit.mark_saved()
        return content

    # A click must start no run: Streamlit would drop the file that is on its way to the browser.
    # `clicks.js` asks for the run that clears the mark, once the file has come.
    st.download_button(
        "Save project", saved, project.stem + archive.SUFFIX, "application/zip", key="save",
        on_click="ignore", width="stretch",
        type="primary" if unsaved else "secondary",
        help=f"You have changes that are not saved. {_ABOUT}" if unsaved else _ABOUT,
    )  # fmt: skip
