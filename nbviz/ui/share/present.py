"""Present: one prediction as a lecture, on the page or filling the window."""

import msgspec
import streamlit as st

from nbviz.analysis.explain.panel import panel
from nbviz.markup.panel import dressed, panel_script
from nbviz.markup.present import present_script, slides
from nbviz.project import whatif
from nbviz.project.choices import Share
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.state import session
from nbviz.views import explaining
from nbviz.views.regions import slides_of_grid
from nbviz.wording import shortened

# Streamlit calls this again when the theme changes, which must not undo a what-if.
_MOUNT = """
export default function ({ data, parentElement }) {
  const host = parentElement.querySelector(".nb-present-host");
  if (host.lecture !== data.lecture) mountPresent(host, JSON.parse(data.lecture));
  host.lecture = data.lecture;
}
"""


def show(work: Workspace) -> None:
    pinned = {f"Pinned: {name}": name for name in whatif.scenarios(work)}
    heading, choice = st.columns([3, 1], vertical_alignment="bottom")
    chosen = "The row in Explain"
    if pinned:
        with choice:
            chosen = session.kept(st.selectbox, "Row", Share.row, chosen, options=[chosen, *pinned])
    row, row_name = whatif.current_row(work), whatif.described(work)
    if chosen in pinned:
        row = whatif.scenarios(work)[pinned[chosen]]
        row_name = whatif.scenario_described(work, pinned[chosen])
    why = whatif.explained(work, row)
    lecture = slides(why, row_name)
    lecture |= {
        "panel": dressed(panel(why, whole=explaining.whole_columns(work)), why),
        "grid": slides_of_grid(work),
    }
    with heading:
        steps = len(lecture["steps"]["slides"])
        blocks.answer(
            f"From the prior to {shortened(why.names[why.decision], 30)} in {steps} steps",
            "The arrow keys step through every chapter. Present fills the window.",
        )
    stage = st.components.v2.component(
        "nbviz_present",
        html='<div class="nb-present-host"></div>',
        js=panel_script() + present_script() + _MOUNT,
        isolate_styles=False,
    )
    stage(data={"lecture": msgspec.json.encode(lecture).decode()}, key="present")
