"""The three forms in which a likelihood receives a column. Each can be indexed by rows.

Two are here. Numbers are a plain (n,) array, in which NaN is missing.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from nbviz.arrays import Ints
from nbviz.table.names import Vocabulary

Selection = Ints | slice
ALL = slice(None)


@dataclass(frozen=True)
class Codes:
    """Categories. `codes` (n,) are positions in the vocabulary, and -1 is missing."""

    codes: Ints
    vocabulary: Vocabulary

    def __getitem__(self, rows: Selection) -> "Codes":
        return Codes(self.codes[rows], self.vocabulary)


@dataclass(frozen=True)
class Bag:
    """Counts of words, as a sparse (n, V) matrix with no stored zeros.

    For text, `prints` (n,) is a hash of each document, and 0 for a blank one.
    """

    matrix: sparse.csr_array
    vocabulary: Vocabulary
    prints: Ints | None = None

    def __getitem__(self, rows: Selection) -> "Bag":
        prints = None if self.prints is None else self.prints[rows]
        return Bag(self.matrix[rows], self.vocabulary, prints)


def narrow(codes: Any, size: int) -> Ints:
    """Codes from -1 to `size` - 1 in the smallest type that holds them."""
    return np.asarray(codes, dtype=np.min_scalar_type(-size - 1))
