"""A model's columns as the matrix of numbers that a regression or a tree takes.

Nothing here is learnt from the labels or scaled to the rows, so one encoding serves every fold: a
category or word that a training part lacks is a column of zeros there, and gets no coefficient.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from nbviz.arrays import Floats, Ints
from nbviz.model.kinds import CodesByColumn
from nbviz.model.terms import terms_of
from nbviz.table.encoded import Bag, Codes, Selection
from nbviz.table.features import Features
from nbviz.table.names import Vocabulary

_MOSTLY_ZEROS = 0.25  # Counts with more of their cells filled than this are scaled like numbers.


@dataclass(frozen=True)
class Design:
    numbers: Floats  # (n, p), with NaN where missing: to be imputed and scaled
    marks: sparse.csr_array  # (n, q): gaps in the numbers, one-hot categories, and words

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: Selection) -> "Design":
        return Design(self.numbers[rows], self.marks[rows])


class Encoding:
    """Fixes the design's columns on the training rows, so that other rows get the same ones."""

    def __init__(
        self, features: Features, kinds: Mapping[str, str], codes: CodesByColumn | None = None
    ) -> None:
        """A code is missing among the numbers, and has a mark of its own."""
        self._numbers: list[str] = []
        self._vocabularies = {}
        own = terms_of(kinds, codes)
        self._codes = dict(coded for term in own for coded in term.codes)
        for term in (term for feature in own for term in feature.with_its_codes):
            data = term.encode(features)
            if isinstance(data, Codes) or (isinstance(data, Bag) and _stays_sparse(data)):
                self._vocabularies[term] = data.vocabulary
            else:
                self._numbers += term.columns
        # Where there are codes, their marks tell the gaps too.
        self._gaps = [
            at
            for at, name in enumerate(self._numbers)
            if name not in self._codes and np.isnan(features[name].numbers).any()
        ]

    def design(self, features: Features) -> Design:
        numbers = np.empty((len(features), len(self._numbers)))
        for at, name in enumerate(self._numbers):
            numbers[:, at] = features[name].without(self._codes.get(name, ())).numbers
        blocks = [sparse.csr_array(np.isnan(numbers[:, self._gaps]), dtype=np.float64)]
        for term, vocabulary in self._vocabularies.items():
            data = term.encode(features)
            encode = _one_hot if isinstance(data, Codes) else _words
            blocks.append(encode(data, vocabulary))
        return Design(numbers, sparse.hstack(blocks, format="csr"))

    def sources(self) -> list[tuple[str, str | None]]:
        """For each column of the design, numbers first: its feature, and its word if it is one."""
        names = [*self._numbers, *(self._numbers[at] for at in self._gaps)]
        sources: list[tuple[str, str | None]] = [(name, None) for name in names]
        for term, vocabulary in self._vocabularies.items():
            column = term.columns[0]
            if term.likelihood.pooled:
                sources += [(name, None) for name in vocabulary.names]
            elif term.likelihood.text:
                sources += [(column, word) for word in vocabulary.names]
            else:
                sources += [(column, None)] * (len(vocabulary) + 1)
        return sources


def filled_columns(matrix: Any, rows: int) -> Selection:
    """Of a sparse matrix, those with a value in so many rows, or else the fullest."""
    if not sparse.issparse(matrix):
        return slice(None)
    filled = np.bincount(matrix.indices, minlength=matrix.shape[1])
    return np.flatnonzero(filled >= min(rows, filled.max()))


def fewer_columns(matrix: Any) -> tuple[Any, Ints, Floats]:
    """A narrower matrix that gives the same ridge regression, and for each old column, which new
    one's coefficient it gets, and what share of it.

    Most of a text's columns are words that one row has, or none. The words that a row has to itself
    get coefficients in proportion to their values, so one column can stand for them all.
    """
    rows, width = matrix.shape
    if not sparse.issparse(matrix) or not matrix.data.any():
        return matrix, np.arange(width), np.ones(width)
    shared = np.bincount(matrix.indices, minlength=width) > 1
    alone = np.flatnonzero(~shared[matrix.indices] & (matrix.data != 0))
    words, values = matrix.indices[alone], matrix.data[alone]
    owners, owner = np.unique(matrix.indptr.searchsorted(alone, "right"), return_inverse=True)
    places, shares = (np.cumsum(shared) - 1) * shared, shared.astype(float)
    places[words] = shared.sum() + owner
    shares[words] = values / np.sqrt(np.bincount(owner, values**2))[owner]
    cells = (matrix.data * shares[matrix.indices], places[matrix.indices], matrix.indptr.copy())
    narrow = sparse.csr_array(cells, (rows, shared.sum() + len(owners)))
    narrow.sum_duplicates()
    return narrow, places, shares


def _stays_sparse(bag: Bag) -> bool:
    rows, columns = bag.matrix.shape
    return bag.prints is not None or bool(bag.matrix.nnz < _MOSTLY_ZEROS * rows * columns)


def _one_hot(data: Codes, vocabulary: Vocabulary) -> sparse.csr_array:
    """Missing is a category of its own, the last. A value that training never saw marks nothing."""
    positions = np.append(vocabulary.match(data.vocabulary), len(vocabulary))
    return _picking(positions[data.codes], len(vocabulary) + 1)


def _words(data: Bag, vocabulary: Vocabulary) -> sparse.csr_array:
    """log₂(1 + count): one occurrence is 1, and a long document does not swamp the rest."""
    matrix = data.matrix.astype(np.float64)
    matrix.data = np.log2(1 + matrix.data)
    if data.vocabulary is vocabulary:
        return matrix
    return matrix @ _picking(vocabulary.locate(data.vocabulary.names), len(vocabulary))


def _picking(positions: Ints, size: int) -> sparse.csr_array:
    """A row for each position, with a 1 there. A position of -1 gives a row of zeros."""
    known = positions >= 0
    starts = np.append(0, np.cumsum(known))
    return sparse.csr_array((np.ones(starts[-1]), positions[known], starts), (len(positions), size))
