"""The cell that a visitor clicked: its counts, its arithmetic and its rows."""

from itertools import product

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nbviz.analysis.regions.cell_models import CellBayes
from nbviz.analysis.regions.grid import Grid
from nbviz.analysis.regions.heat import Cell, Heat
from nbviz.markup.arithmetic import arithmetic_table
from nbviz.markup.cell import cell_summary
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks, listing
from nbviz.ui.state import session
from nbviz.wording import counted, shortened

CHART = "regions"


def selected(grid: Grid) -> Cell | None:
    match session.project().pages.regions.cell:
        case [across, up] if across in grid.across.labels and up in grid.up.labels:
            return grid.across.labels.index(across), grid.up.labels.index(up)
    return None


def take_click(grid: Grid) -> None:
    for point in st.session_state[f"chart.{CHART}"]["selection"]["points"]:
        if clicked := point.get("customdata"):
            _keep(grid, (int(clicked[0]), int(clicked[1])))


def _keep(grid: Grid, cell: Cell | None) -> None:
    labels = (grid.across.labels[cell[0]], grid.up.labels[cell[1]]) if cell else None
    session.project().pages.regions.cell = labels


def ask(grid: Grid, cell: Cell | None) -> None:
    """The way to a cell without a mouse, and the way out of one."""
    session.control(
        st.selectbox,
        "Cell",
        "regions.cell",
        cell,
        lambda new: _keep(grid, new),
        options=list(product(*map(range, grid.shape))),
        format_func=lambda option: f"{grid.across.labels[option[0]]} × {grid.up.labels[option[1]]}",
        index=None,
        placeholder="Click a cell, or pick one here",
        label_visibility="collapsed",
    )


def describe(bayes: CellBayes, cell: Cell, heat: Heat, below: DeltaGenerator) -> None:
    """The arithmetic goes `below` the grid, where it has the whole width."""
    blocks.words(cell_summary(heat, cell))
    why = bayes.explain(*cell)
    verdict = f"{why.chances()[why.decision]} {shortened(why.names[why.decision], 40)}"
    blocks.say(f"Naive Bayes says {verdict}", "heading")
    blocks.hint("↓ Its arithmetic and the rows are below the grid.", "plain")
    with below:
        blocks.sheet(arithmetic_table(why), "arithmetic")


def list_rows(work: Workspace, grid: Grid, cell: Cell) -> None:
    rows = grid.rows_in(*cell)
    if not len(rows):
        return
    sides = {
        "True class": work.training.labels,
        "Predicted, held out": work.held_out.decided,
    }
    title = f"{counted(len(rows), 'row')} in this cell"
    listing.list_rows(work, title, rows, sides, *(feature.column for feature in grid.pair))
