"""Explain: why does this row get its class, and what if it were different?"""

import streamlit as st

from nbviz.plots.explain.waterfall import waterfall
from nbviz.project.choices import Explain
from nbviz.report.arithmetic import arithmetic_table
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.ui.explain import flips, intervals, nomogram, scenarios
from nbviz.ui.explain.inputs import ask_values
from nbviz.ui.explain.rows import pick_row
from nbviz.ui.explain.scene import Scene, announce, ask_contrast, lesson, vetoes
from nbviz.ui.state import session
from nbviz.ui.state.session import current

BREAKDOWN, NOMOGRAM, SURENESS = "Breakdown", "Nomogram", "How sure"


def breakdown(scene: Scene) -> None:
    chart(waterfall(scene.evidence), "breakdown", scene.evidence.numbers())
    lesson(scene)


VIEWS = {
    BREAKDOWN: breakdown,
    NOMOGRAM: nomogram.show,
    "What would flip it": flips.show,
    SURENESS: intervals.show,
    "Scenarios": scenarios.show,
}

scene = Scene.of(current())
announce(scene)
with st.container(key="messages-of-row"):
    vetoes(scene)

# Parts are sent quickest first, whatever their place: the numbers never wait for a picture.
values, picture = st.columns([1, 2], gap="medium")
with picture, st.container(horizontal=True, horizontal_alignment="distribute"):
    view = session.view("explain", VIEWS)
    ask_contrast(scene)

if view != SURENESS:
    with st.container(horizontal=True, vertical_alignment="center"):
        blocks.say("The arithmetic", "heading")
        logs = session.kept(st.toggle, "In logs", Explain.logs)
    st.html(arithmetic_table(scene.why, logs))

with values:
    pick_row(scene)
    ask_values(scene)
with picture, st.container(key=f"view-{list(VIEWS).index(view)}"):
    VIEWS[view](scene)

if view == SURENESS:
    intervals.details(scene)
