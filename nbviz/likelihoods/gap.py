"""Whether a column has a value at all, as one more categorical feature."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nbviz.errors import Note
from nbviz.likelihoods.base import Factor
from nbviz.likelihoods.categorical import Categorical
from nbviz.table.encoded import Codes
from nbviz.table.features import Features
from nbviz.table.names import Vocabulary

GAP = " (gap)"  # After the column's name.
_VALUES = Vocabulary(["missing", "present"])


class Gap(Categorical):
    kind = "gap"

    @classmethod
    def encode(cls, features: Features, columns: Sequence[str]) -> Codes:
        """A column that the table lacks says nothing, even by its gaps."""
        if columns[0] not in features:
            return Codes(np.full(len(features), -1, np.int8), _VALUES)
        return Codes((~features[columns[0]].missing).astype(np.int8), _VALUES)

    def describe(self, row: Codes) -> list[Factor]:
        return [replace(factor, suffix=GAP) for factor in super().describe(row)]

    def mismatches(self, data: Codes) -> list[Note]:
        return []
