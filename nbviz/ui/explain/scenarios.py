"""Rows pinned by name, side by side in one table."""

from itertools import count

import streamlit as st

from nbviz.project import whatif
from nbviz.project.choices import Explain
from nbviz.ui.controls import blocks
from nbviz.ui.explain.scene import Scene
from nbviz.ui.state import session
from nbviz.views.scenarios import scenarios_view

_NAME = "explain.name"


def show(scene: Scene) -> None:
    work, choices = scene.work, scene.work.pages.explain
    pinned = whatif.scenarios(work)
    numbered = (f"Scenario {number}" for number in count(1))
    unnamed = next(name for name in numbered if name not in pinned)

    def pin() -> None:
        # With the columns that are left out now, which another family may use.
        whatif.pin(work, st.session_state[_NAME].strip() or unnamed, scene.row)
        st.session_state[_NAME] = choices.name = ""

    # In clicks.js, Enter in this box presses its button.
    with st.container(horizontal=True, vertical_alignment="bottom", key="pinning"):
        session.kept(
            st.text_input, "Name this row", Explain.name, placeholder=unnamed, max_chars=60
        )
        st.button("Pin", type="primary", on_click=pin)
    if choices.removed:
        last = list(choices.removed)[-1]
        st.button(
            f"Bring back {blocks.literal(last)}", f"bring back.{last}", type="tertiary",
            on_click=whatif.bring_back, args=(work, last), icon=":material/undo:",
        )  # fmt: skip
    if not pinned:
        blocks.hint("Pin this row, change some values, and see the two side by side.", "notice")
        return
    blocks.draw(scenarios_view(work, [*pinned.items(), ("On screen", scene.row)]).blocks)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = session.kept(
            st.selectbox, "Scenario", Explain.scenario, next(iter(pinned)), options=list(pinned)
        )
        st.button("Open", on_click=whatif.start_from, args=(work, pinned[name]))
        st.button("Remove", f"unpin.{name}", on_click=whatif.unpin, args=(work, name))
