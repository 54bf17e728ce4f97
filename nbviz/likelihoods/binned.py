"""Numbers cut into bins, and then treated as categories.

Each bin is a cell of the table, unless a direction joins some neighbours into one.
"""

import copy
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from nbviz.arrays import Floats, Ints
from nbviz.likelihoods.base import Factor, Members, Span
from nbviz.likelihoods.edges import inner_edges
from nbviz.likelihoods.histogram import Histogram
from nbviz.likelihoods.monotone import first_bins
from nbviz.likelihoods.numeric import Numeric
from nbviz.likelihoods.smoothed import Lookup, added_to
from nbviz.table.ranges import range_names


class Binned(Numeric[Histogram], Lookup[Floats, Histogram]):
    kind = "binned"
    statistic_type = Histogram
    uses = ("smoothing", "bins")

    @classmethod
    def count(
        cls, data: Floats, labels: Ints, classes: int, weights: Floats | None = None
    ) -> Histogram:
        return Histogram.of(data, labels, classes, weights)

    @cached_property
    def edges(self) -> Floats:
        """The inner edges: one fewer than there are bins."""
        return inner_edges(self.statistic, self.estimation.bins)

    @cached_property
    def _bin_counts(self) -> Floats:
        bins, size = self._bins(self.statistic.values), len(self.edges) + 1
        return np.array([np.bincount(bins, row, size) for row in self.statistic.counts], float)

    @cached_property
    def _first_bins(self) -> Ints:
        """Of each cell."""
        counts, rising = self._bin_counts, self.estimation.rising
        if rising is None:
            return np.arange(len(self.edges) + 1)
        (added,) = added_to(counts.sum(axis=1), [self.estimation.smoothing])
        return first_bins(counts, added, rising)

    @cached_property
    def _cell_of(self) -> Ints:
        """For each bin, and then -1 for a missing value."""
        cells = np.searchsorted(self._first_bins, np.arange(len(self.edges) + 1), side="right")
        return np.append(cells - 1, -1)

    @property
    def _cell_edges(self) -> Floats:
        return self.edges[self._first_bins[1:] - 1]

    @cached_property
    def counts(self) -> Floats:
        return np.add.reduceat(self._bin_counts, self._first_bins, axis=1)

    @cached_property
    def portions(self) -> Ints:
        return np.add.reduceat(self._bin_counts.any(axis=0), self._first_bins, dtype=np.intp)

    @cached_property
    def names(self) -> Sequence[str]:
        return range_names(self._cell_edges, self.estimation.duration)

    @cached_property
    def _full_names(self) -> Sequence[str]:
        return range_names(self._cell_edges, self.estimation.duration, in_full=True)

    @cached_property
    def members(self) -> Members:
        names, cells = range_names(self.edges, self.estimation.duration), self._cell_of[:-1]
        return Members(names, self._bin_counts, self._places(cells), tuple(self.edges.tolist()))

    def _bins(self, data: Floats) -> Ints:
        bins = np.searchsorted(self.edges, data, side="right")
        bins[np.isnan(data)] = -1
        return bins

    def cells(self, data: Floats) -> Ints:
        return self._cell_of[self._bins(data)]

    @cached_property
    def _logs_by_bin(self) -> Floats:
        return self.log_table[:, self._cell_of]

    def lookup(self, data: Floats) -> tuple[Floats, Ints]:
        """By bin, because another λ may join other bins."""
        return self._logs_by_bin, self._bins(data)

    def sweep(self, smoothings: Sequence[float]) -> Self:
        swept = copy.copy(self)
        if self.estimation.rising is None:
            swept._logs_by_bin = self._log_tables(smoothings)
        else:
            swept._logs_by_bin = np.vstack([self.at(value)._logs_by_bin for value in smoothings])
        return swept

    def span(self, column: str) -> Span:
        return replace(super().span(column), edges=self.edges.tolist())

    def heights(self, grid: Floats) -> Floats:
        # A bin's probability is spread over its width, as far as the training values reach.
        bounds = np.clip(
            [self.statistic.low, *self._cell_edges, self.statistic.high],
            self.statistic.low,
            self.statistic.high,
        )
        widths, bins = np.maximum(np.diff(bounds), grid[1] - grid[0]), self.cells(grid)
        return np.asarray(super().heights(grid) * self.seen[bins] / widths[bins])

    def describe(self, row: Floats) -> list[Factor]:
        at = self.cells(row)[0]
        if at < 0:
            return [self._factor(None, at)]
        joined, name = self.portions[at], self._full_names[at]
        within = f"{joined} bins pooled: {name}" if joined > 1 else f"bin {name}"
        return [replace(self._factor(self.written(row[0]), at), within=within)]
