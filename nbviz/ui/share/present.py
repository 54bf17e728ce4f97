"""Present: one prediction step by step, on the page or filling the window."""

import streamlit as st

from nbviz.project import whatif
from nbviz.project.choices import Share
from nbviz.project.workspace import Workspace
from nbviz.report.charting import script
from nbviz.report.present import slides
from nbviz.ui.controls import blocks
from nbviz.ui.state import session

# Streamlit calls this again when the theme changes, which must not restart the steps.
_MOUNT = """
export default function ({ data, parentElement }) {
  const host = parentElement.querySelector(".nb-present-host");
  const slides = JSON.stringify(data);
  if (host.slides !== slides) mountPresent(host, data);
  host.slides = slides;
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
    shown = slides(why)
    with heading:
        blocks.answer(
            f"From the prior to {why.names[why.decision]} in {len(shown['steps'])} steps",
            "The arrow keys step through. Present fills the window and hides the controls.",
        )
    stage = st.components.v2.component(
        "nbviz_present",
        html='<div class="nb-present-host"></div>',
        js=script("present") + _MOUNT,
        isolate_styles=False,
    )
    stage(data=shown, key="present")
