"""What surrounds every page: the styles, the sidebar, and messages in place of tracebacks."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nbviz.errors import InputError
from nbviz.markup.fragments import stylesheet
from nbviz.project.workspace import NotApplicable
from nbviz.ui import keeping, sidebar
from nbviz.ui.controls import blocks, recording
from nbviz.ui.state import browser, opening, session
from nbviz.ui.state.echoes import echoes
from nbviz.ui.tune import running

_ASSETS = Path(__file__).with_name("assets")


@cache
def _styles() -> str:
    return f"<style>{stylesheet()}{stylesheet(_ASSETS)}</style>"


def _say_problems(start: int = 0) -> int:
    """From this one on. It gives how many there are."""
    problems = session.visit().told
    for message in dict.fromkeys(problems[start:]):
        blocks.say(message, "problem")
    return len(problems)


def _say_notice() -> None:
    visit = session.visit()
    if visit.notice:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            blocks.say(visit.notice, "notice")
            st.button("OK", "notice", on_click=setattr, args=(visit, "notice", ""))


def _say_if_not_kept() -> None:
    folder = session.visit().space.folder
    if folder.problem:
        blocks.say(
            f"Your work cannot be written to {folder.path}: {folder.problem}. It goes on in "
            "memory, and nbviz tries again with each change. Save the project before it stops.",
            "problem",
        )


def show(page: Callable[[], object], title: str = "") -> None:
    st.html(_styles())
    st.logo(_ASSETS / "logo.svg")
    echoes().begin_run()
    hidden = st.container(key="hidden")
    with hidden:
        if not browser.connect():
            return
    visit = session.visit()
    if visit.lost:
        blocks.say(visit.lost, "problem")
        _say_problems()
        visit.told.clear()
        opening.show_refusal()
        opening.ask_again()
        return
    before = (visit.key, visit.space.folder.problem)
    try:
        _show_work(page, title, hidden)
    finally:
        visit.keep()  # What the page itself has changed, even if a newer run cuts it off.
    if (visit.key, visit.space.folder.problem) != before:
        st.rerun()


def _show_work(page: Callable[[], object], title: str, hidden: DeltaGenerator) -> None:
    opened = session.current()
    with st.sidebar, st.container(key="controls"):
        sidebar.controls(opened)
    with hidden:
        echoes().stamp("sidebar sent")
    # One container whether or not it holds anything, so that a message does not redraw the page.
    messages = st.container(key="messages")
    with messages:
        _say_if_not_kept()
        _say_notice()
        said = _say_problems()
        opening.show_refusal()
        progress = st.container() if opened.project.tuning else None
    foot = st.container(key="next-step")
    handle = st.container(key="this-view")
    try:
        with recording.recorded() as drawn:
            page()
        with handle:
            keeping.offer(drawn.view(), title)
    except InputError as problem:
        blocks.say(
            problem.worded("page"), "notice" if isinstance(problem, NotApplicable) else "problem"
        )
    with messages:
        said = _say_problems(said)  # Those of the page's own boxes.
    with hidden:
        echoes().stamp("page sent")
    del session.visit().told[:said]  # Only now, since a run that is cut off may never be seen.
    session.visit().keep()
    from nbviz.ui import next_step, score  # They load the checks, which the page does not wait for.

    with st.sidebar, st.container(key="judged"):
        score.show(opened)
    running.follow(progress)
    with foot:
        next_step.show(opened, title)
