"""The class of interest. Every control that names it changes the one choice."""

from typing import Any

import streamlit as st

from nbviz.project.choices import Overall
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.state import session
from nbviz.wording import apart


def ask_interest(work: Workspace, label: str, **options: Any) -> int:
    """A page's own box for it. `options` are those of `st.selectbox`."""
    names = work.model.names
    session.kept(
        st.selectbox, label, Overall.interest, names[work.interest], options=names.shown, **options
    )
    return work.interest


def interest_menu(work: Workspace) -> None:
    """The sidebar's, which shares a line with the target's label."""
    names = work.model.names
    called = names.renamed(work.called)
    labels = dict(zip(names, map(blocks.literal, apart(called, 40)), strict=True))

    def choose() -> None:
        work.pages.overall.interest = st.session_state["interest"]

    st.menu_button(
        f"Looking for {blocks.literal(apart(called, 16)[work.interest])}", names.shown,
        key="interest", on_click=choose, type="tertiary", format_func=labels.__getitem__,
        help="The class of interest, on every page and in the report",
    )  # fmt: skip
