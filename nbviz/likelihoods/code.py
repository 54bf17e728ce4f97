"""Which of its codes a column of numbers holds, if any, as one more categorical feature."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nbviz.arrays import Ints
from nbviz.errors import Note
from nbviz.likelihoods.base import Factor
from nbviz.likelihoods.categorical import Categorical
from nbviz.table.encoded import Codes, narrow
from nbviz.table.features import Features
from nbviz.table.names import Vocabulary, spell

CODE = " (code)"  # After the column's name.
A_NUMBER = "a number"
NO_AMOUNT = "a code, not an amount"  # Why the column's own factor is silent.


class Code(Categorical):
    kind = "code"

    @staticmethod
    def categories(codes: Sequence[float]) -> Vocabulary:
        return Vocabulary([*map(spell, codes), A_NUMBER])

    @classmethod
    def encode(
        cls, features: Features, columns: Sequence[str], codes: Sequence[float] = ()
    ) -> Codes:
        """A missing value is neither a code nor a number."""
        column = features[columns[0]]
        places = narrow(np.where(np.isnan(column.numbers), -1, len(codes)), len(codes) + 1)
        for at, code in enumerate(codes):
            places[column.holds(code)] = at
        return Codes(places, cls.categories(codes))

    def positions(self, data: Codes) -> Ints:
        """All rows have the same categories, so none needs matching."""
        return np.where(self.seen, np.arange(len(self.seen)), -1)

    def describe(self, row: Codes) -> list[Factor]:
        return [replace(factor, suffix=CODE) for factor in super().describe(row)]

    def mismatches(self, data: Codes) -> list[Note]:
        return []
