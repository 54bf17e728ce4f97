"""Rows from all over a streamed file, which say how its columns are to be read."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbviz.arrays import Floats, Ints
from nbviz.table.reading.grid import Cells, first_bytes
from nbviz.table.reading.shape import is_empty

_MOST_ROWS, _FEWEST_ROWS, _MOST_CELLS = 20_000, 1000, 2_000_000


class Overview:
    """A first pass over the file fills it, and finds out whether the first chunk `misled`.

    Passes after that read every chunk as they would these rows.
    """

    def __init__(self) -> None:
        self.complete = self.misled = False
        self._rows: pa.Table | None = None
        self._lots: Floats = np.empty(0)  # Each row draws one, and the lowest stay.
        self._room = 0
        self._with_zeros: set[str] = set()
        self._random = np.random.default_rng(0)

    @property
    def columns(self) -> dict[str, Cells]:
        """Those that have a value here."""
        assert self._rows is not None
        named = zip(self._rows.column_names, self._rows.columns, strict=True)
        return {name: cells for name, cells in named if not is_empty(cells)}

    def add(self, columns: dict[str, Cells], fractional: set[str]) -> None:
        chunk = pa.table(columns)
        # Chunks of long texts are short, and then so is this.
        most = min(_MOST_ROWS, _MOST_CELLS // len(columns), max(len(chunk), _FEWEST_ROWS))
        self._room = self._room or most
        lots = self._random.random(len(chunk))
        for name in columns.keys() - fractional - self._with_zeros:
            if len(rows := _with_leading_zeros(columns[name])):  # One makes the column words.
                lots[rows[0]] = 0
                self._with_zeros.add(name)
        lots = np.append(self._lots, lots)
        kept = np.sort(np.argpartition(lots, min(self._room, len(lots)) - 1)[: self._room])
        joined = chunk if self._rows is None else pa.concat_tables([self._rows, chunk])
        self._rows, self._lots = joined.take(kept), lots[kept]


def _with_leading_zeros(column: Cells) -> Ints:
    first, lengths = first_bytes(column)
    rows = np.flatnonzero((first == ord("0")) & (lengths > 1))
    return rows[np.asarray(pc.utf8_is_decimal(column.take(rows)))] if len(rows) else rows
