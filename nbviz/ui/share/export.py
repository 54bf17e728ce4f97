"""The model on screen as a file to reopen, and as a script that rebuilds it."""

import streamlit as st

from nbviz.model import saving
from nbviz.project import whatif
from nbviz.project.script import script_of
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.wording import counted


def show(work: Workspace) -> None:
    name, pinned = f"{work.project.stem}-model.json", len(whatif.scenarios(work))
    scenarios = counted(pinned, "pinned scenario") if pinned else "any scenarios that you pin"
    blocks.answer(
        "Keep this model as a file, or as code",
        "Either one gives exactly the predictions on screen.",
    )
    file, program = st.columns([2, 3], gap="large")
    with file:
        blocks.say("One JSON file", "heading")
        blocks.say(
            f"It holds the statistics, the settings, the decision rule and {scenarios}. Open it "
            "in the sidebar: λ and the priors still move without the table."
        )
        saved = work.saved
        st.download_button(
            "Download the model", lambda: saving.dumps(saved), name, "application/json",
            type="primary", on_click="ignore",
        )  # fmt: skip
        st.code(f"nbviz {name}\nnbviz predict {name} new.csv", "bash", wrap_lines=True)
        blocks.say(
            "The file holds no rows, but it does reveal training values: every category and word "
            "with its counts, each number's range, and the values of binned and Parzen columns.",
            "quiet",
        )
    with program:
        blocks.say("A Python script", "heading")
        text = script_of(work)
        st.code(text, height="content" if text.count("\n") < 26 else 540)
        st.download_button(
            "Download the script", text, "rebuild_model.py", "text/x-python", on_click="ignore"
        )
