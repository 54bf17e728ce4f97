"""Statistics that have lost what predictions do not need. `model/trimming.py` makes them."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from itertools import compress
from typing import Any

import msgspec
import numpy as np

from nbviz.arrays import Floats, Mask
from nbviz.errors import InputError, remedy
from nbviz.likelihoods.base import Bins, Estimation, Likelihood, Statistic, saved_array
from nbviz.likelihoods.histogram import Histogram
from nbviz.likelihoods.numeric import range_from_json, range_to_json
from nbviz.likelihoods.pooling import OTHER
from nbviz.likelihoods.tally import Tally
from nbviz.table.matching import Respeller
from nbviz.table.names import Vocabulary
from nbviz.wording import listed

_KEEP_EVERYTHING = remedy("Use its table, or save the model with everything", "everything")


def left_out(what: str) -> InputError:
    return InputError(f"This needs {what}, which the saved model leaves out.", _KEEP_EVERYTHING)


@dataclass(frozen=True, kw_only=True)
class BinCounts(Histogram):
    """A histogram in which one value stands for each bin that has rows."""

    edges: Floats
    asked: Bins | None  # The setting that gave those edges, until more rows would move them.

    @classmethod
    def cut(cls, histogram: Histogram, edges: Floats, asked: Bins | None) -> "BinCounts":
        counts = _by_bin(histogram, edges)
        return cls._of_bins(edges, counts, asked, histogram.low, histogram.high)

    @classmethod
    def _of_bins(
        cls, edges: Floats, counts: Floats, asked: Bins | None, low: float, high: float
    ) -> "BinCounts":
        first = min(low, np.nextafter(edges[0], -np.inf)) if len(edges) else low
        filled = counts.any(axis=0)
        values = np.append(first, edges)[filled]
        return cls(values, counts[:, filled], 0.0, low, high, edges=edges, asked=asked)

    def serves(self, bins: Bins) -> bool:
        """Whether these bins are its own, or some of them joined."""
        if isinstance(bins, tuple):
            return bool(np.isin(bins, self.edges).all())
        return bins == self.asked

    def merge(self, other: Histogram) -> "BinCounts":
        counts = _by_bin(self, self.edges) + _by_bin(other, self.edges)
        low, high = min(self.low, other.low), max(self.high, other.high)
        return self._of_bins(self.edges, counts, None, low, high)

    def in_range(self, low: float, high: float) -> "BinCounts":
        return self._of_bins(self.edges, _by_bin(self, self.edges), self.asked, low, high)

    def to_json(self) -> dict[str, Any]:
        return {
            "bin_edges": self.edges.tolist(),
            "bins": None if isinstance(self.asked, tuple) else self.asked,
            "counts": _by_bin(self, self.edges).tolist(),
            "range": range_to_json(self),
        }

    @classmethod
    def from_json(cls, saved: Mapping[str, Any], classes: int) -> "BinCounts":
        edges = saved_array(saved["bin_edges"], (len(saved["bin_edges"]),), signed=True)
        counts = saved_array(saved["counts"], (classes, len(edges) + 1))
        low, high = range_from_json(saved["range"])
        if (np.diff(edges) <= 0).any() or (low <= high) != counts.any():
            raise ValueError("the edges of its bins are out of order, or their range is wrong")
        return cls._of_bins(edges, counts, msgspec.convert(saved["bins"], Bins | None), low, high)


def _by_bin(histogram: Histogram, edges: Floats) -> Floats:
    bins = np.searchsorted(edges, histogram.values, side="right")
    return np.array([np.bincount(bins, row, len(edges) + 1) for row in histogram.counts], float)


def with_rare_as_one(tally: Tally, rare: Mask, estimation: Estimation) -> Tally:
    """Without the names of the `rare` categories, which count as unseen ones do.

    One that a pool lists stays. So does another spelling of one that stays, or it would be taken
    for that. What a pool lists in vain is added, so that it is known to have no rows.
    """
    names, pools = tally.vocabulary, estimation.pools[0] or {}
    pooled = Vocabulary(dict.fromkeys(value for pool in pools.values() for value in pool))
    staying = [*compress(names.names, ~rare), *pooled.names, *pools]
    respelled = Respeller(staying).match(names)
    goes = rare & (Vocabulary(staying).match(names) < 0)
    goes[names.locate([*respelled.certain, *respelled.unclear])] = False
    if not goes.any():
        return tally
    goes |= np.array(names.names, object) == OTHER
    kept = tally.only(~goes)
    unseen = list(compress(pooled.names, kept.vocabulary.match(pooled) < 0))
    others = tally.counts[:, goes].sum(axis=1)
    counts = np.column_stack([kept.counts, np.zeros((len(others), len(unseen))), others])
    vocabulary = Vocabulary([*kept.vocabulary.names, *unseen, OTHER])
    return Tally(vocabulary, counts, dropped=float(others.sum()), joined_under=estimation.min_rows)


def require_kept(
    likelihood: type[Likelihood[Any, Any]], column: str, statistic: Statistic, wanted: Estimation
) -> None:
    """Raises if an estimate would need what was trimmed from its statistic."""
    if isinstance(statistic, BinCounts) and (
        likelihood.density or not statistic.serves(wanted.bins)
    ):
        raise left_out(f"every value of {listed([column])}")
    if isinstance(statistic, Tally) and statistic.joined_under:
        pooled = Vocabulary(value for pool in (wanted.pools[0] or {}).values() for value in pool)
        is_named = np.array(statistic.vocabulary.names, object) != OTHER
        unknown = statistic.vocabulary.match(pooled, is_named) < 0
        if wanted.min_rows < statistic.joined_under or unknown.any():
            raise left_out(f"the rare categories of {listed([column])}")


def rounded_outwards(low: float, high: float) -> tuple[float, float]:
    """To the power of ten that parts the range into 10 to 100 steps. Neither end becomes 0."""
    if not 0 < high - low < np.inf:
        return low, high
    least, greatest = Decimal(repr(float(low))), Decimal(repr(float(high)))
    step = (greatest - least).adjusted() - 1

    def rounded(end: Decimal, way: str) -> float:
        return float(end.quantize(Decimal(1).scaleb(min(step, end.adjusted())), way))

    return rounded(least, ROUND_FLOOR), rounded(greatest, ROUND_CEILING)
