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
    settings, names = work.model.settings, both(grid.pair)
    held = settings.pair_of(grid.term.columns)
    if held is None or {*zip(held.columns, held.edges, strict=True)} != {
        *zip(grid.term.columns, grid.term.edges, strict=True)
    }:
        label = "Give the model's pair these cells" if held else "Add this pair to the model"
        said, changed = f"Added the pair of {names}", settings.with_pair(grid.term)
    else:
        label = "Take this pair out of the model"
        said, changed = f"Removed the pair of {names}", settings.without_pair(held.columns)

    def apply() -> None:
        history.apply(said, **changed.weights_and_pairs())

    about = "A pair is one more factor: this difference, as a ratio in each class."
    st.button(label, type="secondary" if held else "primary", on_click=apply, help=about)
    show_effect(work)
