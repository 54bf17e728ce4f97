"""The decision tree that is set against naive Bayes, in a comparison and on a grid."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.tree import DecisionTreeClassifier

from nbviz.analysis.compare.design import filled_columns
from nbviz.arrays import Floats, Ints

_LEAF_PRIOR_ROWS = 2
# A small, tall matrix that is filled this well is split in half the time if it is dense.
_DENSE_CELLS, _DENSE_ROWS_A_COLUMN, _DENSE_SHARE = 20_000_000, 10, 0.05


class SmoothedTree:
    """CART with leaves of at least √n / 4 rows. A pure leaf would claim certainty, so each leaf's
    shares are smoothed towards the prior (Provost and Domingos 2003).

    Creating one fits it. `limits` are further arguments of scikit-learn's tree.
    """

    def __init__(self, matrix: Any, labels: Ints, classes: int, **limits: float) -> None:
        shares = np.bincount(labels, minlength=classes) / len(labels)
        # scikit-learn warns when classes outnumber half the rows. Doubled rows give the same tree.
        copies = 2 if 2 * np.count_nonzero(shares) > len(labels) else 1
        leaf = copies * max(round(len(labels) ** 0.5 / 4), 1)
        rows = np.tile(np.arange(len(labels)), copies)
        self._columns = filled_columns(matrix, leaf // copies)  # No other could fill a leaf.
        matrix = matrix[:, self._columns]
        self._tree = DecisionTreeClassifier(min_samples_leaf=leaf, random_state=0, **limits)
        self.nodes = self._tree.fit(_quickest(matrix[rows]), labels[rows]).tree_
        counts = np.zeros((classes, self.nodes.node_count))
        np.add.at(counts, (labels, self._tree.apply(_indexed(matrix))), 1)
        counts += _LEAF_PRIOR_ROWS * shares[:, None]
        self._leaves = counts / counts.sum(axis=0)

    def posterior(self, matrix: Any) -> Floats:
        """(K, n)"""
        return np.asarray(self._leaves[:, self._tree.apply(_indexed(matrix[:, self._columns]))])


def _quickest(matrix: Any) -> Any:
    rows, columns = matrix.shape
    small_and_tall = rows * columns <= _DENSE_CELLS and rows >= _DENSE_ROWS_A_COLUMN * columns
    if small_and_tall and sparse.issparse(matrix) and matrix.nnz >= _DENSE_SHARE * rows * columns:
        return matrix.astype(np.float32).toarray()
    return _indexed(matrix)


def _indexed(matrix: Any) -> Any:
    """The tree takes a sparse matrix only with 32-bit indices."""
    if not sparse.issparse(matrix):
        return matrix
    indices, starts = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    return sparse.csr_array((matrix.data, indices, starts), matrix.shape)
