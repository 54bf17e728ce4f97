"""Columns that count things. Together they form one multinomial."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from nbviz.arrays import Floats, Mask
from nbviz.errors import InputError
from nbviz.likelihoods.base import Factor
from nbviz.likelihoods.multinomial import Multinomial
from nbviz.table.encoded import Bag
from nbviz.table.features import Features
from nbviz.table.names import Vocabulary
from nbviz.wording import exact, listed


class Counts(Multinomial):
    kind = "counts"
    numeric = True
    pooled = True

    @classmethod
    def encode(cls, features: Features, columns: Sequence[str]) -> Bag:
        matrix = features.numbers(columns)
        if len(negative := np.unique(matrix.indices[matrix.data < 0])):
            raise InputError(
                f"Counts cannot be negative, but there are negative values in "
                f"{listed(columns[at] for at in negative)}. Use the kind gaussian or binned there."
            )
        return Bag(matrix, Vocabulary(columns))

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
