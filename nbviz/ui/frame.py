"""What surrounds every page: the styles, the sidebar, and messages in place of tracebacks."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import streamlit as st

from nbviz.errors import InputError
from nbviz.report.fragments import stylesheet
from nbviz.ui import sidebar
from nbviz.ui.controls import blocks
from nbviz.ui.state import opening, session, workspace


@cache
def _styles() -> str:
    return f"<style>{stylesheet()}{stylesheet(Path(__file__).with_name('assets'))}</style>"


def show(page: Callable[[], object]) -> None:
    st.html(_styles())
    opened = _open()
    session.publish()
    with st.sidebar:
        sidebar.controls(opened)
    # One container whether or not it holds anything, so that a message does not redraw the page.
    with st.container(key="messages"):
        for message in session.take_told():
            blocks.say(message, "problem")
        opening.show_refusal()
    try:
        page()
    except InputError as problem:
        blocks.say(
            str(problem), "notice" if isinstance(problem, workspace.NotApplicable) else "problem"
        )
    session.publish()
    with st.sidebar:
        sidebar.score(opened)


def _open() -> workspace.Workspace:
    """Choices are checked as they are made, so only those from a link can fail here."""
    try:
        return workspace.current()
    except InputError as problem:
        session.tell(f"The settings in this link were not used. {problem}")
        example = session.visit().example
        session.begin(session.of_example(example.name if example else None))
        return workspace.current()
