"""Making versions, and taking one up."""

from collections import defaultdict

import streamlit as st

from nbviz.analysis.compare.scores import Comparison
from nbviz.project import versions
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.state import session
from nbviz.ui.steps import ask_name
from nbviz.wording import joined, listed


def offer_versions(work: Workspace) -> None:
    """A name for the model in use, and the three families."""
    project = work.project

    def add_families() -> None:
        for refusal in versions.add_families(project):
            session.tell(refusal)

    if not any(versions.is_in_use(project, step) for step in project.history.versions):
        ask_name(project.history.now, "compare.name", "Name this version", "Name this version", 190)
    if versions.lacking_families(work):
        st.button("Add the three families", on_click=session.attempt, args=(add_families,))


def list_versions(work: Workspace, comparison: Comparison) -> None:
    """How each differs from the model in use, beside the button that takes it up."""
    steps = {listed([step.name]): step for step in work.project.history.versions}
    left_out = defaultdict[str, list[str]](list)
    for name, remark in comparison.remarks.items():
        if name not in comparison.versions:
            left_out[remark].append(name)
    for name in comparison.versions:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            blocks.say(f"{name}: {comparison.remarks[name]}")
            st.button(
                f"Use {blocks.literal(name)}", f"use version {steps[name].number}",
                on_click=session.attempt, args=(versions.use, work.project, steps[name]), width=190,
            )  # fmt: skip
    for why, names in left_out.items():
        blocks.say(f"{joined(names)} {'are' if names[1:] else 'is'} not compared. {why}", "quiet")
