"""Counts by value and class: the statistic that Parzen windows and bins share."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from nbviz.arrays import Floats, Ints
from nbviz.likelihoods.base import saved_array, widened
from nbviz.likelihoods.numeric import present, range_from_json, range_to_json
from nbviz.likelihoods.tally import count_codes

MAX_VALUES = 5000
_BLOCK_ROWS = 131_072


@dataclass(frozen=True)
class Histogram:
    """`values` (V,) ascend and `counts` is (K, V).

    Where there would be too many values, they are rounded down to multiples of `step`; else that
    is 0. It is a power of two, so rounding twice equals rounding once, in any order of merging.
    """

    values: Floats
    counts: Floats
    step: float
    low: float
    high: float

    @classmethod
    def of(
        cls, data: Floats, labels: Ints, classes: int, weights: Floats | None = None
    ) -> "Histogram":
        """By blocks that stay in the processor's cache. Each starts from the step so far."""

        def block(start: int, step: float) -> Histogram:
            rows = slice(start, start + _BLOCK_ROWS)
            values, their_labels, low, high = present(data[rows], labels[rows])
            step = _step_for(np.unique(_rounded(values, step)), step)
            codes, distinct = pd.factorize(_rounded(values, step) + 0.0, sort=True)
            times = None if weights is None else weights[rows][~np.isnan(data[rows])]
            counts = count_codes(codes, len(distinct), their_labels, classes, times)
            return cls(distinct, counts, step, low, high)

        whole = block(0, 0.0)
        for start in range(_BLOCK_ROWS, len(data), _BLOCK_ROWS):
            whole = whole.merge(block(start, whole.step))
        return whole

    def merge(self, other: "Histogram") -> "Histogram":
        step = max(self.step, other.step)
        both = _rounded(np.concatenate([self.values, other.values]), step)
        step = _step_for(np.unique(both), step)
        values, codes = np.unique(_rounded(both, step), return_inverse=True)
        side_by_side = np.hstack([self.counts, other.counts])
        counts = np.array([np.bincount(codes, row, len(values)) for row in side_by_side], float)
        return Histogram(values, counts, step, min(self.low, other.low), max(self.high, other.high))

    def widen(self, positions: Ints, classes: int) -> Self:
        return replace(self, counts=widened(self.counts, positions, classes))

    def to_json(self) -> dict[str, Any]:
        values, counts = self.values.tolist(), self.counts.tolist()
        return {"values": values, "counts": counts, "step": self.step, "range": range_to_json(self)}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any], classes: int) -> "Histogram":
        values = saved_array(saved["values"], (len(saved["values"]),), signed=True)
        counts = saved_array(saved["counts"], (classes, len(values)))
        low, high = range_from_json(saved["range"])
        if (np.diff(values) <= 0).any() or (low <= high) != counts.any():
            raise ValueError("a histogram's values are out of order or out of range")
        return cls(values, counts, float(saved_array(saved["step"], ())), low, high)


def _rounded(values: Floats, step: float) -> Floats:
    if not step:
        return values
    with np.errstate(over="ignore"):
        multiples = np.floor(values / step)
    # A value that overflows the division is a multiple of the step already.
    return np.where(np.isinf(multiples), values, multiples * step)


def _step_for(distinct: Floats, step: float) -> float:
    """`step`, if few enough sorted values remain; else the smallest power of two that does it."""
    if len(distinct) <= MAX_VALUES:
        return step

    def fits(exponent: int) -> bool:
        rounded = _rounded(distinct, 2.0**exponent)
        return bool(np.count_nonzero(rounded[1:] != rounded[:-1]) < MAX_VALUES)

    # A step within the smallest gap between every m-th value keeps all of those apart.
    spaced = distinct[:: len(distinct) // (MAX_VALUES + 1)]
    finest = int(np.floor(np.log2(np.diff(spaced).min())))
    coarsest = int(np.ceil(np.log2(np.ptp(distinct) / (MAX_VALUES - 2))))
    return 2.0 ** (finest + bisect_left(range(finest, coarsest), True, key=fits))
