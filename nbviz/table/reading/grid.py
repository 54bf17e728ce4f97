"""What every format is reduced to: named columns of strings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import TypeAlias

import numpy as np
import pyarrow as pa

from nbviz.arrays import Ints
from nbviz.errors import Note
from nbviz.table.reading.notation import Percent
from nbviz.table.reading.options import ReadOptions
from nbviz.table.scales import Orders
from nbviz.table.schema import Schema

# The type behind pandas' `str`, so that a column becomes a Series without a copy.
TEXT = pa.large_string()
Cells: TypeAlias = pa.ChunkedArray
ALWAYS_MISSING = ("", "?", "？")


@dataclass(frozen=True)
class Grid:
    """Data cells as written, never null, under headers that may still be blank or repeated.

    `typed_by_hand` is false for formats that programs write, which have no totals or footers.
    `declared` holds the column types that the file itself states, and `decimal` the mark with which
    its typed numbers were written out. `blanks` are the cells that are missing in any column.
    `percent` holds the positions of the columns whose numbers a workbook shows as percentages.
    """

    names: list[str]
    columns: list[Cells]
    options: ReadOptions
    notes: list[Note] = field(default_factory=list)
    sheets: tuple[str, ...] = ()
    typed_by_hand: bool = True
    declared: Schema = field(default_factory=dict)
    decimal: str | None = None
    blanks: tuple[str, ...] = ALWAYS_MISSING
    percent: Mapping[int, Percent] = field(default_factory=dict)
    orders: Orders = field(default_factory=dict)  # Those that the file declares.

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0


def cells(values: Iterable[str]) -> Cells:
    return pa.chunked_array([pa.array(values, TEXT)])


def columns_of(rows: Sequence[Sequence[str]], width: int) -> list[Cells]:
    """Rows as `width` columns. Short rows end in blanks."""
    columns = [cells(column) for column in zip_longest(*rows, fillvalue="")][:width]
    return columns + [cells([""] * len(rows))] * (width - len(columns))


def first_bytes(column: Cells) -> tuple[Ints, Ints]:
    """Each cell's first byte (0 if it is blank) and its length: a cheap way to rule cells out."""
    first, lengths = np.zeros(len(column), np.uint8), np.zeros(len(column), np.int32)
    at = 0
    for chunk in filter(len, column.chunks):
        _, offsets, data = chunk.buffers()
        starts = np.frombuffer(offsets, np.int64, len(chunk) + 1, 8 * chunk.offset)
        rows = slice(at, at + len(chunk))
        at += len(chunk)
        lengths[rows] = np.diff(starts)
        if data is not None and data.size:
            first[rows] = np.frombuffer(data, np.uint8).take(starts[:-1], mode="clip")
    first[lengths == 0] = 0
    return first, lengths
