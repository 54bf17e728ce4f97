"""The round numbers at which an edge can be dropped, and the rows that lie below each.

Shapes: K classes and M stops.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbviz.arrays import Floats, Mask
from nbviz.likelihoods.edges import equal_frequency_cuts, roundest
from nbviz.likelihoods.histogram import Histogram
from nbviz.likelihoods.trimmed import BinCounts

STOPS = 100
_SLACK = 0.15  # The share of a step's rows by which an edge may miss its place, to be round.
_TAILS = (0.001, 0.002, 0.005, 0.995, 0.998, 0.999)  # A thin tail may be the telling part.


@dataclass(frozen=True)
class Ruler:
    """Of a column with at least two values. It counts rows just as the model's bins do."""

    histogram: Histogram
    duration: bool = False

    @cached_property
    def _running(self) -> Floats:
        return np.pad(self.histogram.counts.cumsum(axis=1), ((0, 0), (1, 0)))

    @cached_property
    def stops(self) -> Floats:
        """(M,), ascending. There are rows on both sides of each, and between any two."""
        values, rows = self.histogram.values, self.histogram.counts.sum(axis=0)
        if isinstance(self.histogram, BinCounts):  # It can be cut at its own edges alone.
            return values[1:]
        if len(values) > STOPS:
            tails = np.searchsorted(rows.cumsum() / rows.sum(), _TAILS)
            common = np.flatnonzero(rows * STOPS > rows.sum())  # Each can be a step on its own.
            around = np.concatenate([common - 1, common, common + 1]).clip(0, len(values) - 1)
            kept = [0, *equal_frequency_cuts(rows, STOPS), *tails, *around, len(values) - 1]
            values = values[np.unique(kept)]
        if self.duration:  # A round number of days is no round time of day.
            return values[1:]
        return np.array([*map(roundest, values[:-1], values[1:])])

    def below(self, edges: Floats) -> Floats:
        """(K, edges): the rows under each."""
        return self._running[:, np.searchsorted(self.histogram.values, edges)]

    def between(self, edges: Floats) -> Floats:
        """(K, edges + 1): the rows in each step."""
        return np.diff(self.below(np.array([-np.inf, *edges, np.inf])), axis=1)

    def places(self, values: Floats) -> Floats:
        """From 0 to 1. Crowded ranges get more room, and every stop gets some."""
        share = self._rows_below / self._running[:, -1].sum()
        rank = np.arange(1, len(self.stops) + 1) / (len(self.stops) + 1)
        return np.asarray(np.interp(values, self.stops, (share + rank) / 2))

    def snapped(self, edges: Floats) -> Floats:
        """Each edge moved to a round stop that parts the rows much as it does."""
        slack = _SLACK * self._running[:, -1].sum() / (len(edges) + 1)
        any_stop = np.ones(len(self.stops), dtype=bool)
        rows_below = self.below(edges).sum(axis=0)
        return np.unique([self._near(rows, slack, any_stop) for rows in rows_below])

    def middle_stop(self, low: float, high: float) -> float | None:
        """A round stop that about halves a step's rows, if any leaves some on both sides."""
        first, last = self.below(np.array([low, high])).sum(axis=0)
        inside = (first < self._rows_below) & (self._rows_below < last)
        if not inside.any():
            return None
        return self._near((first + last) / 2, _SLACK * (last - first), inside)

    @cached_property
    def _rows_below(self) -> Floats:
        return np.asarray(self.below(self.stops).sum(axis=0))

    def _near(self, rows: float, slack: float, among: Mask) -> float:
        """The roundest stop with about so many rows below it, or else the nearest."""
        distances = np.where(among, np.abs(self._rows_below - rows), np.inf)
        close = np.flatnonzero(distances <= max(slack, distances.min()))
        best = min(close, key=lambda at: (_digits(float(self.stops[at])), distances[at]))
        return float(self.stops[best])

    def medians(self, edges: Floats) -> Floats:
        """A value in each step: the median of its rows, or if it has none, one at its edge."""
        rows, values = self._running.sum(axis=0), self.histogram.values
        bounds = np.array([-np.inf, *edges, np.inf])
        below = self.below(bounds).sum(axis=0)
        at = np.searchsorted(rows[1:], (below[:-1] + below[1:]) / 2).clip(max=len(values) - 1)
        return np.asarray(values[at].clip(bounds[:-1], np.nextafter(bounds[1:], -np.inf)))


def _digits(value: float) -> float:
    significant = f"{abs(value):.15e}".partition("e")[0].replace(".", "").rstrip("0")
    return len(significant) - (0.5 if significant.endswith("5") else 0)
