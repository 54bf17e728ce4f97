"""Categories that count as one. It is arithmetic on their counts, and equals an edited file."""

import math
from bisect import insort
from collections.abc import Mapping
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from nbviz.arrays import Floats, Ints, Mask
from nbviz.table.encoded import Codes, narrow
from nbviz.table.names import Vocabulary, natural

Pools = Mapping[str, tuple[str, ...]]  # Of one column: by each pool's name, its values.
OTHER = "(any other)"  # The cell of rare values, and of unseen ones.


@dataclass(frozen=True)
class Pooling:
    """Which cell each value falls in. A value that is in no pool has a cell to itself."""

    values: Vocabulary  # Those that were counted, and then those that only a pool names.
    cells: Vocabulary
    cell_of: Ints  # For each of the values.
    counted: tuple[str, ...]  # The names that `values` start with.

    @classmethod
    def of(cls, counted: Vocabulary, seen: Mask, pools: Pools | None) -> "Pooling":
        """`seen` marks the counted values that have rows."""
        if not pools:
            return cls(counted, counted, np.arange(len(counted)), counted.names)
        listing = _LISTINGS.get(counted)
        if listing is None or listing.pools is not pools:
            listing = _LISTINGS[counted] = _Listing(counted, pools)
        return listing.pooling(counted, seen)

    def joining(self, rare: Mask) -> "Pooling":
        """With the cells that are marked `rare` as one, which comes last."""
        names = [
            OTHER if joins else name for name, joins in zip(self.cells.names, rare, strict=True)
        ]
        cells = Vocabulary([*(name for name in names if name != OTHER), OTHER])
        return Pooling(self.values, cells, cells.locate(names)[self.cell_of], self.counted)

    def summed(self, counts: Floats, axis: int = 1) -> Floats:
        """Counts by cell, from counts by counted value along that axis."""
        if self.cells is self.values:
            return counts
        by_value = np.moveaxis(counts, axis, 0)
        size, shape = len(by_value), (len(self.cells), len(by_value))
        joins = sparse.csc_array((np.ones(size), self.cell_of[:size], np.arange(size + 1)), shape)
        by_cell = joins @ by_value.reshape(size, math.prod(by_value.shape[1:]))
        return np.moveaxis(np.reshape(by_cell, (len(self.cells), *by_value.shape[1:])), 0, axis)

    def match(self, wanted: Vocabulary, seen: Mask) -> Ints:
        """The cell of each wanted value, or -1 unless `seen` marks it as one that has rows."""
        exact = np.arange(len(wanted)) if wanted.names is self.counted else None
        places = self.values.match(wanted, seen[self.cell_of], exact)
        return np.asarray(np.append(self.cell_of, -1)[places])


class _Listing:
    """What the folds of a column share, though each has seen other values of it."""

    def __init__(self, counted: Vocabulary, pools: Pools) -> None:
        self.pools = pools
        self._pool_of = {value: name for name, values in pools.items() for value in values}
        self._typed = Vocabulary(self._pool_of)
        self._exact = counted.locate(self._typed.names)
        self._poolings: dict[tuple[tuple[str, str], ...], Pooling] = {}

    def pooling(self, counted: Vocabulary, seen: Mask) -> Pooling:
        """A listed value that has no rows stands for one that is spelled nearly so."""
        places = counted.match(self._typed, seen, self._exact)
        others = tuple(
            (counted.names[places[at]], self._pool_of[self._typed.names[at]])
            for at in np.flatnonzero((places >= 0) & (places != self._exact))
        )
        if others not in self._poolings:
            pool_of = dict(reversed(others)) | self._pool_of
            values = Vocabulary(dict.fromkeys([*counted.names, *pool_of, *self.pools]))
            renamed = [pool_of.get(value, value) for value in values.names]
            cells = Vocabulary(self._in_order(counted, pool_of))
            self._poolings[others] = Pooling(values, cells, cells.locate(renamed), counted.names)
        return self._poolings[others]

    def _in_order(self, counted: Vocabulary, pool_of: Mapping[str, str]) -> list[str]:
        """The cells' names. The counted values are in order already, and sorting many is slow."""
        names = [name for name in counted.names if name not in pool_of and name not in self.pools]
        for pool in self.pools:
            insort(names, pool, key=natural)
        return names


_LISTINGS: WeakKeyDictionary[Vocabulary, _Listing] = WeakKeyDictionary()  # The last of each.


def pooled(column: Codes, pools: Pools | None) -> Codes:
    """A column as it would be if each pool's values were replaced by its name."""
    if not pools:
        return column
    pooling = Pooling.of(column.vocabulary, np.ones(len(column.vocabulary), bool), pools)
    used, cell_of = np.unique(pooling.cell_of[: len(column.vocabulary)], return_inverse=True)
    cells = Vocabulary(pooling.cells.names[at] for at in used)
    return Codes(narrow(np.append(cell_of, -1), len(cells)).take(column.codes), cells)
