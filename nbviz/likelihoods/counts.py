"""Columns that count things. Together they form one multinomial."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from nbviz.arrays import Floats, Ints, Mask
from nbviz.errors import InputError
from nbviz.likelihoods.base import Factor, Span, saved_array
from nbviz.likelihoods.multinomial import Multinomial
from nbviz.likelihoods.tally import Tally
from nbviz.table.encoded import Bag
from nbviz.table.features import Features
from nbviz.table.names import Vocabulary
from nbviz.wording import exact, listed

_FIRST_ROWS = 100


@dataclass(frozen=True, kw_only=True)
class Totals(Tally):
    """Also each column's least and greatest value (V,). A missing count is 0."""

    low: Floats
    high: Floats

    def merge(self, other: Tally) -> "Totals":
        assert isinstance(other, Totals)
        both = super().merge(other)
        mine, theirs = (part.vocabulary.locate(both.vocabulary.names) for part in (self, other))
        low = np.minimum(self.low[mine], other.low[theirs])
        high = np.maximum(self.high[mine], other.high[theirs])
        return Totals(both.vocabulary, both.counts, low=low, high=high)

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"ranges": np.column_stack([self.low, self.high]).tolist()}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any], classes: int) -> "Totals":
        tally = Tally.from_json(saved, classes)
        low, high = saved_array(saved["ranges"], (len(tally.vocabulary), 2)).T
        if (low > high).any():
            raise ValueError("the range of a column of counts is out of order")
        return cls(tally.vocabulary, tally.counts, low=low, high=high)


class Counts(Multinomial):
    kind = "counts"
    numeric = True
    pooled = True
    statistic_type = Totals
    statistic: Totals

    @classmethod
    def encode(cls, features: Features, columns: Sequence[str]) -> Bag:
        matrix = features.numbers(columns)
        if len(negative := np.unique(matrix.indices[matrix.data < 0])):
            raise InputError(
                f"Counts cannot be negative, but there are negative values in "
                f"{listed(columns[at] for at in negative)}. Use the kind gaussian or binned there."
            )
        return Bag(matrix, Vocabulary(columns))

    @classmethod
    def count(cls, data: Bag, labels: Ints, classes: int, weights: Floats | None = None) -> Totals:
        matrix, size = data.matrix, len(data.vocabulary)
        low, high = np.full(size, np.inf), np.zeros(size)
        np.maximum.at(high, matrix.indices, matrix.data)
        # Zeros are not stored, and nearly every column meets one within a few rows.
        if len(labels):
            low = matrix[:_FIRST_ROWS].min(axis=0).toarray().ravel()
            if len(filled := np.flatnonzero(low)):
                low[filled] = matrix[:, filled].min(axis=0).toarray().ravel()
        counts = super().count(data, labels, classes, weights).counts
        return Totals(data.vocabulary, counts, low=low, high=high)

    def span(self, column: str) -> Span:
        at = self.statistic.vocabulary.position[column]
        low, high = float(self.statistic.low[at]), float(self.statistic.high[at])
        whole = all(value % 1 == 0 for value in (low, high, *self.counts[:, at]))
        return Span(low, high, whole, signed=False)

    @cached_property
    def seen(self) -> Mask:
        """Every column in use, all zeros or not. The statistic may hold some that are off."""
        used = np.zeros(len(self.names), dtype=bool)
        used[self.statistic.vocabulary.locate(self.columns)] = True
        return used

    @cached_property
    def counts(self) -> Floats:
        return self.statistic.counts * self.seen

    def describe(self, row: Bag) -> list[Factor]:
        """Columns that count 0 multiply by 1, and are not listed."""
        positions = self.positions(row)[row.matrix.indices]
        return [
            Factor(self.names[at], exact(times), *self._repeated(at, times), times=float(times))
            for at, times in zip(positions, row.matrix.data, strict=True)
            if at >= 0
        ]
