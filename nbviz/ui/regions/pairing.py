"""Turning the grid on screen into a pair of the model."""

import streamlit as st

from nbviz.analysis.regions.axes import both
from nbviz.analysis.regions.grid import Grid
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.controls.effect import show_effect
from nbviz.ui.state import history


def offer(work: Workspace, grid: Grid) -> None:
    if grid.term is None:
        blocks.say("Words, and features with one cell, cannot be a pair of the model.", "quiet")
        return
    spec = work.recipe.spec
    names = both(grid.pair)
    held = work.model.spec.pair_of(grid.term.columns)
    cells_on_screen = set(zip(grid.term.columns, grid.term.edges, strict=True))
    if held is None or set(zip(held.columns, held.edges, strict=True)) != cells_on_screen:
        label = "Give the model's pair these cells" if held else "Add this pair to the model"
        step_label = f"Added the pair of {names}"
        changed = spec.with_pair(grid.term)
    else:
        label = "Take this pair out of the model"
        step_label = f"Removed the pair of {names}"
        changed = spec.without_pair(held.columns)

    def apply() -> None:
        history.apply(step_label, spec=changed)

    about = "A pair is one more factor: this difference, as a ratio in each class."
    st.button(label, type="secondary" if held else "primary", on_click=apply, help=about)
    show_effect(work)
