"""Three classifiers on a grid's two features, which see the numbers themselves and not the cells.

A place is a position on the grid, on which every cell is 1 wide and 1 high.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from nbviz.analysis.compare.names import LOGISTIC
from nbviz.analysis.compare.rivals import fit_rival
from nbviz.analysis.compare.tree import SmoothedTree
from nbviz.analysis.heldout.sampling import sample_rows
from nbviz.analysis.regions.axes import Axis
from nbviz.analysis.regions.grid import Grid
from nbviz.arrays import Floats, Ints
from nbviz.likelihoods import KINDS
from nbviz.model.scorer import Model
from nbviz.model.statistics import Statistics
from nbviz.model.training import Training
from nbviz.table.features import Features

MOST_ROWS = 20_000
LEAVES = 10
_LATTICE = 120  # Points a side. It has many divisors, so most grids' lines fall between points.
# A cut is pruned unless it removes so many rows' impurity, or with few rows this share of it all.
_PRUNING_ROWS, _PRUNING_SHARE = 8, 0.04

Segment = tuple[float, float, float, float]  # From (x, y) to (x, y), in places.


@dataclass(frozen=True)
class Surface:
    """A classifier as a function from places (n, 2) to probabilities (K, n)."""

    sample: "Sample"
    at: Callable[[Floats], Floats]
    cuts: tuple[Segment, ...] = ()

    @cached_property
    def by_cell(self) -> Floats:
        """(A, U, K): the mean over each cell's rows, or where it has none, the centre's."""
        grid, places, cells = self.sample.grid, self.sample.places, self.sample.cells
        sizes = np.bincount(cells, minlength=grid.sizes.size)
        sums = np.array([np.bincount(cells, shares, len(sizes)) for shares in self.at(places)])
        centres = self.at(np.indices(grid.shape).reshape(2, -1).T + 0.5)
        means = np.where(sizes > 0, sums / np.maximum(sizes, 1), centres)
        return means.T.reshape(grid.counts.shape)

    @cached_property
    def lattice(self) -> tuple[Floats, Floats, Floats]:
        """Places across and up, and the probabilities (K, up, across) where they meet."""
        x, y = ((np.arange(_LATTICE) + 0.5) * side / _LATTICE for side in self.sample.grid.shape)
        places = np.column_stack([mesh.ravel() for mesh in np.meshgrid(x, y)])
        return x, y, self.at(places).reshape(-1, _LATTICE, _LATTICE)


@dataclass(frozen=True)
class Sample:
    """The rows of a grid that the classifiers learn from: all, unless they are very many."""

    grid: Grid
    model: Model

    @cached_property
    def _chosen(self) -> Ints:
        return sample_rows(self.grid.training.labels[self.grid.placed], MOST_ROWS)

    @property
    def cells(self) -> Ints:
        return self.grid.cell_of[self._chosen]

    @property
    def _axes(self) -> tuple[Axis, Axis]:
        return self.grid.across, self.grid.up

    @cached_property
    def _values(self) -> Floats:
        """(n, 2): numbers as they are, and categories by their cell."""
        rows, training = self.grid.placed[self._chosen], self.grid.training
        return np.column_stack(
            [
                axis.codes[rows]
                if axis.edges is None
                else training.features[axis.feature.column].numbers[rows]
                for axis in self._axes
            ]
        ).astype(np.float64)

    @cached_property
    def places(self) -> Floats:
        sides = [
            values + 0.5 if axis.edges is None else axis.places(values)
            for axis, values in zip(self._axes, self._values.T, strict=True)
        ]
        return np.column_stack(sides)

    def _table(self, values: Any) -> Features:
        names = [axis.feature.name for axis in self._axes]
        return Features.of(pd.DataFrame(dict(zip(names, values, strict=True))))

    def _table_at(self, places: Floats) -> Features:
        sides = zip(self._axes, places.T, strict=True)
        return self._table(axis.values_at(along) for axis, along in sides)

    @cached_property
    def _training(self) -> Training:
        labels = self.grid.training.labels[self.grid.placed[self._chosen]]
        return Training(self._table(self._values.T), labels, self.grid.classes)

    @cached_property
    def kinds(self) -> dict[str, str]:
        """The model's own for numbers. Two counts make no sense as a bag, so they get curves."""
        kinds = {}
        for axis in self._axes:
            in_model = self.model.kinds[axis.feature.column]
            numeric = "gaussian" if KINDS[in_model].pooled else in_model
            kinds[axis.feature.name] = "categorical" if axis.edges is None else numeric
        return kinds

    @cached_property
    def bayes(self) -> Surface:
        settings = self.model.settings.plain(self.kinds)
        model = Model.of(Statistics.count(self._training, settings), settings)
        return Surface(self, lambda places: model.score(self._table_at(places))[0].posterior)

    @cached_property
    def logistic(self) -> Surface:
        model = fit_rival(LOGISTIC, self._training, self.kinds)
        return Surface(self, lambda places: model.score(self._table_at(places)).posterior)

    @cached_property
    def tree(self) -> Surface:
        """It takes categories in the order drawn, so that each of its cuts is a straight line."""
        labels, classes = self._training.labels, len(self.grid.classes)
        overall = np.bincount(labels, minlength=classes) / len(labels)
        impurity = float(1 - overall @ overall)
        least_gain = impurity * min(_PRUNING_ROWS / len(labels), _PRUNING_SHARE)
        tree = SmoothedTree(
            self.places, labels, classes, max_leaf_nodes=LEAVES, ccp_alpha=least_gain
        )
        cuts = tuple(self._cuts(tree.nodes, 0, [0.0, 0.0], list(self.grid.shape)))
        return Surface(self, lambda places: tree.posterior(self._snapped(places)), cuts)

    def _snapped(self, places: Floats) -> Floats:
        categories = [axis.edges is None for axis in self._axes]
        return np.where(categories, np.floor(places) + 0.5, places)

    def _cuts(self, tree: Any, node: int, low: list[float], high: list[float]) -> Iterator[Segment]:
        if tree.children_left[node] < 0:
            return
        side, cut = tree.feature[node], float(tree.threshold[node])
        start, end = list(low), list(high)
        start[side] = end[side] = cut if self._axes[side].edges is not None else int(cut + 0.5)
        yield start[0], start[1], end[0], end[1]
        yield from self._cuts(tree, tree.children_left[node], low, end)
        yield from self._cuts(tree, tree.children_right[node], start, high)
