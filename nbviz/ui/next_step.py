"""One quiet line beside the menu: the next useful step, and its button."""

import streamlit as st

from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.controls.offers import take_offer
from nbviz.ui.state import browser, session
from nbviz.ui.tune.running import begin
from nbviz.views import guiding
from nbviz.views.guiding import NextStep


def show(work: Workspace, page_title: str) -> None:
    """Comes last of all, so that neither the page nor its score waits for it."""
    space = session.visit().space
    step = guiding.next_step(work, _give_way) if space.wants_tips else None
    if step is None or step.page == page_title.lower():
        return

    with st.container(
        key="next-line", horizontal=True, vertical_alignment="center", wrap=False, width="content"
    ):
        blocks.say(step.reason)
        taken = st.button(step.action, f"next.take.{step.name}")
        st.button(
            "Skip", f"next.skip.{step.name}", type="tertiary",
            on_click=guiding.pass_step, args=(work, step),
        )  # fmt: skip
        st.button("No more tips", "next.dismiss", type="tertiary", on_click=space.stop_tips)
    if taken:
        _take(work, step)


def _give_way(_: float) -> None:
    """Streamlit drops a run that a newer one has replaced when it next reads the session."""
    session.visit()


def _take(work: Workspace, step: NextStep) -> None:
    if step.offer:
        take_offer(step.offer)
        st.rerun()
    guiding.pass_step(work, step)
    if step.name == guiding.TUNE:
        begin()
    work.project.views[step.page] = step.view
    browser.go_to(step.page)
