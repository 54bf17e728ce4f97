"""A column of any length, in little memory: enough to guess its kind and codes as the whole would.

Up to `MOST_VALUES` different values are all counted. Of more, a share is drawn by their hashes, so
that every chunk draws the same ones and their counts stay exact (Gibbons 2001).
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nbviz.arrays import Floats, Mask
from nbviz.table.columns import Column
from nbviz.table.schema import BaseType

MOST_VALUES = 4000
_NOTABLE = 10  # So many of the commonest, the least and the greatest values stay, drawn or not.
_ROWS_A_VALUE = 8  # In a likeness: enough to show that the values repeat.


@dataclass(frozen=True)
class Census:
    values: Any  # Numbers, in order, or else objects. Dates and durations are days.
    counts: Floats
    lots: Floats  # For each value, from 0 to 1. Those up to `share` are drawn.
    share: float
    rows: float  # With those that have no value.
    type: BaseType
    is_duration: bool

    @classmethod
    def of(cls, column: Column, weights: Floats | None, room: int) -> "Census":
        """Whole weights stand for repeated rows."""
        if column.type == "word":
            codes, values = column.distinct
            counts = np.bincount(codes.astype(np.intp) + 1, weights, len(values) + 1)[1:]
        elif weights is None:
            values, counts = np.unique(column.numbers, return_counts=True)
        else:
            values, codes = np.unique(column.numbers, return_inverse=True)
            counts = np.bincount(codes, weights)
        there = pd.notna(values)
        values, counts = values[there], counts[there].astype(np.float64)
        rows = len(column) if weights is None else float(weights.sum())
        whole = cls(values, counts, _lots(values), 1.0, rows, column.type, column.is_duration)
        return whole._thinned(room)

    def merge(self, other: "Census", room: int) -> "Census":
        filled = [each for each in (self, other) if len(each.values)] or [self]
        held = filled[0].type if filled[0].type == filled[-1].type else "word"
        joined = np.concatenate([each.values for each in filled])
        codes, values = pd.factorize(joined, sort=held != "word")
        counts = np.bincount(codes, np.concatenate([each.counts for each in filled]))
        share, rows = min(self.share, other.share), self.rows + other.rows
        is_duration = all(each.is_duration for each in filled)
        merged = Census(values, counts * 1.0, _lots(values), share, rows, held, is_duration)
        return merged._thinned(room)

    def likeness(self) -> Any:
        """A short column whose values repeat as the whole's do, and reach as far."""
        if self._counts_the_rows():
            return np.arange(min(self.rows, MOST_VALUES)) + self.values[0]
        drawn = (self.lots <= self.share) & ~_commonest(self.counts)
        times = np.where(drawn, self.counts, self.counts * self.share)
        times *= min(_ROWS_A_VALUE * MOST_VALUES / max(times.sum(), 1), 1)
        times = np.maximum(np.round(times), np.minimum(self.counts, 2))  # A code must repeat.
        values = np.repeat(self.values, times.astype(np.intp))
        if self.counts.sum() < self.rows or not len(values):
            values = np.append(values, np.nan)
        if self.type == "date":
            return pd.Series(pd.to_datetime(np.round(values * 86_400_000), unit="ms"))
        as_time = self.is_duration and self.type == "number" and values.dtype.kind == "f"
        return pd.Series(pd.to_timedelta(values, unit="D")) if as_time else values

    def _counts_the_rows(self) -> bool:
        if self.type != "number" or self.is_duration or self.values.dtype.kind != "f":
            return False
        spans = len(self.values) > 0 and self.values[-1] - self.values[0] + 1 == self.rows
        return bool(spans and (self.counts == 1).all() and not (self.values % 1).any())

    def _thinned(self, room: int) -> "Census":
        if len(self.values) <= room:
            return self
        share = min(self.share, float(np.partition(self.lots, room)[room]))
        kept = (self.lots <= share) | _commonest(self.counts)
        kept[:_NOTABLE] = kept[-_NOTABLE:] = True
        values, counts, lots = self.values[kept], self.counts[kept], self.lots[kept]
        return Census(values, counts, lots, share, self.rows, self.type, self.is_duration)


def _lots(values: Any) -> Floats:
    hashable = values + 0.0 if values.dtype.kind == "f" else values.astype(object)
    return np.asarray(pd.util.hash_array(hashable, categorize=False) / 2.0**64)


def _commonest(counts: Floats) -> Mask:
    """Those that have more rows than all but a few."""
    if len(counts) <= _NOTABLE:
        return np.ones(len(counts), bool)
    return np.asarray(counts > np.sort(counts)[-_NOTABLE - 1])
