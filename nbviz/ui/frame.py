"""What surrounds every page: the styles, the sidebar, and messages in place of tracebacks."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import streamlit as st

from nbviz.errors import InputError
from nbviz.markup.fragments import stylesheet
from nbviz.project.workspace import NotApplicable
from nbviz.ui import sidebar
from nbviz.ui.controls import blocks
from nbviz.ui.state import browser, opening, session
from nbviz.ui.state.echoes import echoes

_ASSETS = Path(__file__).with_name("assets")


@cache
def _styles() -> str:
    return f"<style>{stylesheet()}{stylesheet(_ASSETS)}</style>"


def show(page: Callable[[], object]) -> None:
    st.html(_styles())
    st.logo(_ASSETS / "logo.svg")
    echoes().begin_run()
    hidden = st.container(key="hidden")
    with hidden:
        browser.connect()
    opened, told = session.current(), session.visit().told
    with st.sidebar:
        sidebar.controls(opened)
    with hidden:
        echoes().stamp("sidebar sent")
    # One container whether or not it holds anything, so that a message does not redraw the page.
    with st.container(key="messages"):
        for message in told:
            blocks.say(message, "problem")
        told.clear()
        opening.show_refusal()
    try:
        page()
    except InputError as problem:
        blocks.say(
            problem.worded("page"), "notice" if isinstance(problem, NotApplicable) else "problem"
        )
    with hidden:
        echoes().stamp("page sent")
    browser.keep()
    with st.sidebar:
        sidebar.score(opened)
        sidebar.privacy()
