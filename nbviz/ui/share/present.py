"""Present: one prediction as a lecture, on the page or filling the window."""

from contextlib import suppress
from typing import Any

import msgspec
import streamlit as st

from nbviz.analysis.explain.panel import panel
from nbviz.analysis.regions.heat import Heat
from nbviz.errors import InputError
from nbviz.markup.panel import dressed, panel_script
from nbviz.markup.present import present_script, slides
from nbviz.markup.present_grid import grid_slides
from nbviz.project import whatif
from nbviz.project.choices import Share
from nbviz.project.regions import choice_of, first_classes
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.state import session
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
    rows = {"The row in Explain": whatif.current_row(work)}
    rows |= {f"Pinned: {name}": row for name, row in whatif.scenarios(work).items()}
    heading, choice = st.columns([3, 1], vertical_alignment="bottom")
    chosen = next(iter(rows))
    if len(rows) > 1:
        with choice:
            chosen = session.kept(st.selectbox, "Row", Share.row, chosen, options=list(rows))
    why = whatif.explained(work, rows[chosen])
    lecture = slides(why)
    lecture |= {"panel": dressed(panel(why), why), "grid": _grid(work)}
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


def _grid(work: Workspace) -> dict[str, Any] | None:
    """That of Regions. A model without rows, or with one feature, has none."""
    with suppress(InputError):
        choice, first = choice_of(work), first_classes(work)
        layout, telling = choice.layout, choice.telling

        def make() -> dict[str, Any]:
            heat = Heat.of(layout.grid(work), first)
            return grid_slides(heat, layout.bayes(work), layout.ladder(work), telling=telling)

        return work.of_model(("grid slides", layout, *first), make, "Counting the grid")
    return None
