"""Numbers cut into bins, and then treated as categories."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from nbviz.arrays import Floats, Ints
from nbviz.likelihoods.base import Factor
from nbviz.likelihoods.edges import inner_edges
from nbviz.likelihoods.histogram import Histogram
from nbviz.likelihoods.numeric import Numeric
from nbviz.likelihoods.smoothed import Lookup
from nbviz.table.ranges import range_names
from nbviz.wording import exact


class Binned(Numeric[Histogram], Lookup[Floats, Histogram]):
    kind = "binned"
    statistic_type = Histogram

    @classmethod
    def count(cls, data: Floats, labels: Ints, classes: int) -> Histogram:
        return Histogram.of(data, labels, classes)

    @cached_property
    def edges(self) -> Floats:
        """The inner edges: one fewer than there are bins."""
        return inner_edges(self.statistic, self.estimation.bins)

    @cached_property
    def counts(self) -> Floats:
        bins, size = self.bins_of(self.statistic.values), len(self.edges) + 1
        return np.array([np.bincount(bins, row, size) for row in self.statistic.counts], float)

    @cached_property
    def names(self) -> Sequence[str]:
        return range_names(self.edges)

    def bins_of(self, values: Floats) -> Ints:
        """Each value's bin, or -1 where it is missing."""
        bins = np.searchsorted(self.edges, values, side="right")
        bins[np.isnan(values)] = -1
        return bins

    def lookup(self, data: Floats) -> tuple[Floats, Ints]:
        return self.log_table, self.bins_of(data)

    def describe(self, row: Floats) -> list[Factor]:
        at = self.bins_of(row)[0]
        if at < 0:
            return [self._factor(None, at)]
        return [replace(self._factor(exact(row[0]), at), within=f"bin {self.names[at]}")]
