"""What greets a new table: what is predicted, what else could be, and what tells most."""

import streamlit as st

from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.sidebar import choose_target
from nbviz.ui.state import browser
from nbviz.views import telling
from nbviz.wording import shortened

_NAME = "welcome"  # Among the steps that were passed.


def show(work: Workspace) -> None:
    passed = work.pages.overall.passed
    if _NAME in passed or work.example or work.parsed.saved or work.rows is None:
        return
    with st.container(key="welcome", gap="xsmall"):
        blocks.hint(telling.greeting(work), "plain")
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
            shown = st.button("See what tells most", "welcome.model", type="primary")
            for name in telling.other_targets(work):
                st.button(
                    f"Predict {blocks.literal(shortened(name, 28))} instead",
                    f"welcome.target.{name}", on_click=choose_target, args=(name,),
                )  # fmt: skip
            st.button(
                "Got it", "welcome.done", type="tertiary", on_click=passed.append, args=(_NAME,)
            )
    if shown:
        passed.append(_NAME)
        work.project.views.pop("model", None)
        browser.go_to("model")
