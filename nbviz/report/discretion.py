"""What a report leaves unsaid, though the dashboard shows it: values that may point to a person."""

from dataclasses import replace

import numpy as np
import pandas as pd

from nbviz.analysis.regions.axes import Axis, cell_names
from nbviz.analysis.regions.grid import Grid
from nbviz.likelihoods.trimmed import rounded_outwards
from nbviz.model.scorer import Model
from nbviz.model.trimming import FEWEST_ROWS


def with_round_ends(grid: Grid) -> Grid:
    """The same cells. An outer edge that is a column's least or greatest value moves outwards."""

    def rounded(axis: Axis) -> Axis:
        if axis.edges is None:
            return axis
        values, edges = grid.training.features[axis.feature.column].numbers, axis.edges.copy()
        ends = np.array([np.nanmin(values), np.nanmax(values)])
        edges[[0, -1]] = np.where(edges[[0, -1]] == ends, rounded_outwards(*ends), edges[[0, -1]])
        return replace(axis, edges=edges, labels=cell_names(edges, axis.duration))

    return replace(grid, across=rounded(grid.across), up=rounded(grid.up))


def without_rare_names(slices: pd.DataFrame) -> pd.DataFrame:
    return slices.assign(value=slices["value"].mask(slices["rows"] < FEWEST_ROWS, "a rare value"))


def without_unused_names(slices: pd.DataFrame, model: Model) -> pd.DataFrame:
    """For slices that nobody asked for. A stretch of time is named, even if no feature."""
    dates = [name for name, held in model.statistics.schema.items() if held == "date"]
    named = slices["feature"].isin([*model.used, *model.inputs, *dates])
    return slices.assign(value=slices["value"].where(named, "a certain value"))
