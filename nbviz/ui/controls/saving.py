"""Save project: the way to send work to someone."""

import streamlit as st
from msgspec.structs import replace

from nbviz.project.project import Project
from nbviz.storage import archive
from nbviz.ui.state import session


def save_button(project: Project) -> None:
    visit = session.visit()
    key = visit.key

    def content() -> bytes:
        return archive.dumps(replace(project, talk=visit.slides_of(key)))

    # A click must start no run: Streamlit would drop the file that is on its way to the browser.
    st.download_button(
        "Save project", content, project.stem + archive.SUFFIX,
        "application/zip", key="save", on_click="ignore", width="stretch",
        help="One file to send or put away, with every choice and step, and this table's slides of "
        "the talk. It holds the table's rows.",
    )  # fmt: skip
