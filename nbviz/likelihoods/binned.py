"""Numbers cut into bins, and then treated as categories."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from nbviz.arrays import Floats, Ints
from nbviz.likelihoods.base import Factor, Span
from nbviz.likelihoods.edges import inner_edges
from nbviz.likelihoods.histogram import Histogram
from nbviz.likelihoods.numeric import Numeric
from nbviz.likelihoods.smoothed import Lookup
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
    def counts(self) -> Floats:
        bins, size = self.cells(self.statistic.values), len(self.edges) + 1
        return np.array([np.bincount(bins, row, size) for row in self.statistic.counts], float)

    @cached_property
    def names(self) -> Sequence[str]:
        return range_names(self.edges, self.estimation.duration)

    def cells(self, data: Floats) -> Ints:
        bins = np.searchsorted(self.edges, data, side="right")
        bins[np.isnan(data)] = -1
        return bins

    def span(self, column: str) -> Span:
        return replace(super().span(column), edges=self.edges.tolist())

    def heights(self, grid: Floats) -> Floats:
        # A bin's probability is spread over its width, as far as the training values reach.
        bounds = np.clip(
            [self.statistic.low, *self.edges, self.statistic.high],
            self.statistic.low,
            self.statistic.high,
        )
        widths, bins = np.maximum(np.diff(bounds), grid[1] - grid[0]), self.cells(grid)
        return np.asarray(super().heights(grid) * self.seen[bins] / widths[bins])

    def describe(self, row: Floats) -> list[Factor]:
        at = self.cells(row)[0]
        if at < 0:
            return [self._factor(None, at)]
        return [replace(self._factor(self.written(row[0]), at), within=f"bin {self.names[at]}")]
