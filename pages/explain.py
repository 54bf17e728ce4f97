"""Explain: why does this row get its class, and what if it were different?"""

import streamlit as st

from nbviz.ui.explain import flips, intervals, observed, panel, scenarios, welcome
from nbviz.ui.explain.rows import pick_row, say_origin
from nbviz.ui.explain.scene import Scene, ask_contrast, lesson, list_changes, offer_chart
from nbviz.ui.state import session
from nbviz.ui.state.session import current

WHY, SURENESS = "Why", "How sure"
BESIDE = {"What would flip it": flips.show, SURENESS: intervals.show, "Scenarios": scenarios.show}

scene = Scene.of(current())
with st.container(horizontal=True, horizontal_alignment="distribute", gap="xsmall"):
    view = session.view("explain", [WHY, *BESIDE])
    with st.container(horizontal=True, gap="xsmall", width="content", key="picker"):
        pick_row(scene)
        ask_contrast(scene)
if view == WHY:
    welcome.show(scene.work)
say_origin(scene)
panel.ask_features(scene)

if view == WHY:
    panel.show(scene)
    observed.reserve(scene)
    list_changes(scene)
    lesson(scene)
    offer_chart(scene)
else:
    values, beside = st.columns([5, 7], gap="medium")
    with values:
        panel.show(scene, brief=True)
        observed.reserve(scene)
        list_changes(scene)
    with beside, st.container(key=f"view-{list(BESIDE).index(view)}"):
        BESIDE[view](scene)
    if view == SURENESS:
        intervals.details(scene)
