"""How a number was spread over the training rows, whatever its kind. Drift is measured against it.

A saved model has only the cells. Until then, points stand for the values, so that the spreads of
chunks merge, and a sorted file's first chunk does not fix the edges.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbviz.arrays import Floats, Ints
from nbviz.likelihoods.edges import equal_frequency_cuts, round_edges

MOST_CELLS = 10
SAMPLED_ROWS = 10_000
_MOST_POINTS = 1000
_MIDDLES = (np.arange(_MOST_POINTS) + 0.5) / _MOST_POINTS


@dataclass(frozen=True)
class Spread:
    """`points` ascend, and each stands for so many `rows`."""

    points: Floats
    rows: Floats
    fixed_edges: Floats | None = None

    @classmethod
    def of(cls, values: Floats, weights: Floats | None, worth: float = 1.0) -> "Spread":
        """Of a sample, in which each unit of weight is `worth` so many in the whole."""
        if weights is not None:
            order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
            order = order[weights[order] > 0]
            return cls(*_thinned(values[order], worth * weights[order]))
        values = np.sort(values)  # Several times quicker, and a gap comes last here too.
        values = values[: values.searchsorted(np.nan)]
        if len(values) > _MOST_POINTS:
            worth *= len(values) / _MOST_POINTS
            values = values[(_MIDDLES * len(values)).astype(np.intp)]
        return cls(values, np.full(len(values), worth))

    @classmethod
    def in_cells(cls, edges: Floats, counts: Floats) -> "Spread":
        """Later rows are counted into these same cells."""
        if not len(edges):
            return cls(np.empty(0), np.empty(0))
        return cls(np.append(np.nextafter(edges[0], -np.inf), edges), counts, edges)

    def merge(self, other: "Spread") -> "Spread":
        points, rows = np.append(self.points, other.points), np.append(self.rows, other.rows)
        order = np.argsort(points, kind="stable")
        edges = other.fixed_edges if self.fixed_edges is None else self.fixed_edges
        return Spread(*_thinned(points[order], rows[order]), edges)

    @cached_property
    def edges(self) -> Floats:
        """Round numbers between cells of about equal rows. The outer cells are open-ended."""
        if self.fixed_edges is not None:
            return self.fixed_edges
        values, codes = np.unique(self.points, return_inverse=True)
        if len(values) < 2:  # A constant gets a cell to itself, so that any other value shows.
            return np.append(values, np.nextafter(values, np.inf))
        counts = np.bincount(codes, self.rows).astype(np.float64)
        return np.array(round_edges(values, counts, equal_frequency_cuts(counts, MOST_CELLS)))

    @property
    def counts(self) -> Floats:
        """The rows in each cell."""
        cells = np.searchsorted(self.edges, self.points, side="right")
        return np.bincount(cells, self.rows, len(self.edges) + 1).astype(np.float64)


def sampled(rows: int) -> Ints | slice:
    """All the rows, or a seeded sample of them."""
    if rows <= SAMPLED_ROWS:
        return slice(None)
    return np.sort(np.random.default_rng(0).choice(rows, SAMPLED_ROWS, replace=False))


def _thinned(points: Floats, rows: Floats) -> tuple[Floats, Floats]:
    """Neighbours are joined into runs of about equal rows. Each run keeps its middle point."""
    if len(points) <= _MOST_POINTS:
        return points, rows
    ends = np.cumsum(rows)
    runs = ((ends - rows / 2) / ends[-1] * _MOST_POINTS).astype(np.intp)
    starts = np.flatnonzero(np.diff(runs, prepend=-1))
    sizes = np.add.reduceat(rows, starts)
    middles = ends.searchsorted(ends[starts] - rows[starts] + sizes / 2)
    return points[np.minimum(middles, len(points) - 1)], sizes
