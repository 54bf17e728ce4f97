"""What surrounds every page: the styles, the sidebar, and messages in place of tracebacks."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import streamlit as st

from nbviz.errors import InputError
from nbviz.report.fragments import stylesheet
from nbviz.ui import blocks, opening, sidebar, state, work


@cache
def _styles() -> str:
    own = (
        sheet.read_text(encoding="utf-8") for sheet in sorted(Path(__file__).parent.glob("*.css"))
    )
    return f"<style>{stylesheet()}{''.join(own)}</style>"


def show(page: Callable[[], object]) -> None:
    st.html(_styles())
    opened = _open()
    state.publish()
    with st.sidebar:
        sidebar.controls(opened)
    # One container whether or not it holds anything, so that a message does not redraw the page.
    with st.container(key="messages"):
        for message in state.take_told():
            blocks.say(message, "problem")
        opening.show_refusal()
    try:
        page()
    except InputError as problem:
        blocks.say(str(problem), "notice" if isinstance(problem, work.NotApplicable) else "problem")
    state.publish()
    with st.sidebar:
        sidebar.score(opened)


def _open() -> work.Work:
    """Choices are checked as they are made, so only those from a link can fail here."""
    try:
        return work.current()
    except InputError as problem:
        state.tell(f"The settings in this link were not used. {problem}")
        example = state.visit().example
        state.begin(state.of_example(example.name if example else None))
        return work.current()
