"""Categories that count as one. It is arithmetic on their counts, and equals an edited file."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from nbviz.arrays import Floats, Ints, Mask
from nbviz.table.encoded import Codes, narrow
from nbviz.table.names import Vocabulary

Pools = Mapping[str, tuple[str, ...]]  # Of one column: by each pool's name, its values.
OTHER = "(any other)"  # The cell of rare values, and of unseen ones.


@dataclass(frozen=True)
class Pooling:
    """Which cell each value falls in. A value that is in no pool has a cell to itself."""

    values: Vocabulary  # Those that were counted, and then those that only a pool names.
    cells: Vocabulary
    cell_of: Ints  # For each of the values.

    @classmethod
    def of(cls, counted: Vocabulary, seen: Mask, pools: Pools | None) -> "Pooling":
        """`seen` marks the counted values that have rows."""
        if not pools:
            return cls(counted, counted, np.arange(len(counted)))
        pool_of = {value: name for name, values in pools.items() for value in values}
        typed = Vocabulary(pool_of)
        for value, at in zip(typed.names, counted.match(typed, seen).tolist(), strict=True):
            if at >= 0:
                pool_of.setdefault(counted.names[at], pool_of[value])
        values = Vocabulary(dict.fromkeys([*counted.names, *pool_of, *pools]))
        renamed = [pool_of.get(value, value) for value in values.names]
        cells = Vocabulary.ordered(renamed)
        return cls(values, cells, cells.locate(renamed))

    def joining(self, rare: Mask) -> "Pooling":
        """With the cells that are marked `rare` as one, which comes last."""
        names = [
            OTHER if joins else name for name, joins in zip(self.cells.names, rare, strict=True)
        ]
        cells = Vocabulary([*(name for name in names if name != OTHER), OTHER])
        return Pooling(self.values, cells, cells.locate(names)[self.cell_of])

    def summed(self, counts: Floats, axis: int = 1) -> Floats:
        """Counts by cell, from counts by counted value along that axis."""
        if self.cells is self.values:
            return counts
        by_value = np.moveaxis(counts, axis, 0)
        by_cell = np.zeros((len(self.cells), *by_value.shape[1:]))
        np.add.at(by_cell, self.cell_of[: len(by_value)], by_value)
        return np.moveaxis(by_cell, 0, axis)

    def match(self, wanted: Vocabulary, seen: Mask) -> Ints:
        """The cell of each wanted value, or -1 unless `seen` marks it as one that has rows."""
        return np.asarray(
            np.append(self.cell_of, -1)[self.values.match(wanted, seen[self.cell_of])]
        )


def pooled(column: Codes, pools: Pools | None) -> Codes:
    """A column as it would be if each pool's values were replaced by its name."""
    if not pools:
        return column
    pooling = Pooling.of(column.vocabulary, np.ones(len(column.vocabulary), bool), pools)
    used, cell_of = np.unique(pooling.cell_of[: len(column.vocabulary)], return_inverse=True)
    cells = Vocabulary(pooling.cells.names[at] for at in used)
    return Codes(narrow(np.append(cell_of, -1), len(cells)).take(column.codes), cells)
