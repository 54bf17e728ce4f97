"""Counts by class and name: the statistic of categories, of words and of counted things."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
from scipy import sparse

from nbviz.arrays import Floats, Ints, Mask
from nbviz.likelihoods.base import saved_array, widened
from nbviz.table.names import Vocabulary

_DENSE_CLASSES = 10  # Up to here, dense marks of the rows' classes are quicker, and still small.


@dataclass(frozen=True)
class Tally:
    """`counts` is (K, V). A name with no counts may be listed: folds share one vocabulary."""

    vocabulary: Vocabulary
    counts: Floats
    # Hashes of up to two different documents: enough to know whether a text ever varied.
    # A trimmed model has 0 and 1 in their place.
    prints: tuple[int, ...] = ()
    dropped: float = 0.0  # The sum of the counts whose names trimming left out.
    joined_under: int = 0  # If those are categories: the `min_rows` that made them one.

    @staticmethod
    def ordered(names: Iterable[str]) -> Vocabulary:
        return Vocabulary.ordered(names)

    def merge(self, other: "Tally") -> "Tally":
        prints = tuple(sorted({*self.prints, *other.prints})[:2])
        if self.vocabulary.names == other.vocabulary.names:
            return Tally(self.vocabulary, self.counts + other.counts, prints)
        vocabulary = self.ordered(self.vocabulary.names + other.vocabulary.names)
        counts = np.zeros((len(self.counts), len(vocabulary)))
        for part in (self, other):
            counts[:, vocabulary.locate(part.vocabulary.names)] += part.counts
        return Tally(vocabulary, counts, prints)

    def widen(self, positions: Ints, classes: int) -> "Tally":
        return replace(self, counts=widened(self.counts, positions, classes))

    def only(self, kept: Mask) -> "Tally":
        names = Vocabulary(compress(self.vocabulary.names, kept))
        dropped = self.dropped + float(self.counts[:, ~kept].sum())
        return replace(self, vocabulary=names, counts=self.counts[:, kept], dropped=dropped)

    def without_prints(self) -> "Tally":
        return replace(self, prints=tuple(range(len(self.prints))))

    @property
    def can_grow(self) -> bool:
        """Not if a name that was dropped may come again, or the one document that it knew."""
        return not self.dropped and self.prints != (0,)

    def to_json(self) -> dict[str, Any]:
        names, counts = list(self.vocabulary.names), self.counts.tolist()
        trimming = {"dropped": self.dropped, "joined_under": self.joined_under}
        saved = {"values": names, "counts": counts, "prints": list(self.prints)}
        return saved | {name: amount for name, amount in trimming.items() if amount}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any], classes: int) -> "Tally":
        vocabulary = Vocabulary(map(str, saved["values"]))
        counts = saved_array(saved["counts"], (classes, len(vocabulary.position)))
        dropped, under = saved_array([saved.get("dropped", 0), saved.get("joined_under", 0)], (2,))
        return cls(vocabulary, counts, tuple(map(int, saved["prints"])), float(dropped), int(under))


def count_codes(
    codes: Ints, size: int, labels: Ints, classes: int, weights: Floats | None = None
) -> Floats:
    """Counts (K, size) of codes by class. Code -1 is left out."""
    cells = np.multiply(labels, size + 1, dtype=np.intp)
    cells += codes
    cells += 1
    counts = np.bincount(cells, weights, classes * (size + 1)).reshape(classes, size + 1)
    return counts[:, 1:].astype(np.float64)


def sum_by_class(
    matrix: sparse.csr_array, labels: Ints, classes: int, weights: Floats | None = None
) -> Floats:
    """(K, V): the rows of a sparse (n, V) matrix, added up within each class."""
    if classes <= _DENSE_CLASSES and weights is None:
        return np.ascontiguousarray((matrix.T @ np.eye(classes)[labels]).T)
    rows = np.arange(len(labels))
    times = np.ones(len(rows)) if weights is None else weights
    members = sparse.csr_array((times, (labels, rows)), (classes, len(rows)))
    return np.asarray((members @ matrix).toarray())
