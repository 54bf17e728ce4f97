"""Check: where can this model not be trusted, and what would mend it?"""

import streamlit as st

from nbviz.analysis.check.checkup import checkup
from nbviz.ui.check.dependence import show_dependence
from nbviz.ui.check.findings import show_finding
from nbviz.ui.check.slices import show_slices
from nbviz.ui.controls import blocks
from nbviz.ui.controls.effect import show_effect
from nbviz.ui.state import session
from nbviz.ui.state.session import current

CHECKED = "What was checked"

work = current()
held_out, linked = work.held_out, work.project.views.get("check") == CHECKED
view = session.view("check", ["Findings", "Slices", "Dependence"], **{CHECKED: "Findings"})
top = st.container()
if view == "Slices":
    show_slices(work, top)
else:
    found = work.of_model("checkup", lambda: checkup(work.model, held_out), "Running the checks")
    with top:
        blocks.answer(*found.summary)
        show_effect(work)
    if view == "Dependence":
        show_dependence(found.dependence)
    else:
        with st.container(key="findings"):
            for rank, finding in enumerate(found.findings, 1):
                show_finding(work, finding, rank)
        with (
            st.expander(CHECKED, expanded=linked or not found.findings),
            st.container(key="checked"),
        ):
            rows = (
                (own.check, own.measured, len(own.findings) or "none") for own in found.outcomes
            )
            blocks.table(["Check", "What it measured", "Findings"], rows)
    for note in found.notes:
        blocks.say(str(note), "quiet")
