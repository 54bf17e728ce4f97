"""What every format is reduced to: named columns of strings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

import pyarrow as pa

from nbviz.errors import InputError, Note
from nbviz.table.reading.options import ReadOptions
from nbviz.table.schema import MAX_COLUMNS, Schema

# The type behind pandas' `str`, so that a column becomes a Series without a copy.
TEXT = pa.large_string()
Cells = pa.ChunkedArray


@dataclass(frozen=True)
class Grid:
    """Data cells as written, never null, under headers that may still be blank or repeated.

    `typed_by_hand` is false for formats that programs write, which have no totals or footers.
    `declared` holds the column types that the file itself states.
    """

    names: list[str]
    columns: list[Cells]
    options: ReadOptions
    notes: list[Note] = field(default_factory=list)
    sheets: tuple[str, ...] = ()
    typed_by_hand: bool = True
    declared: Schema = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0


def cells(values: Iterable[str]) -> Cells:
    return pa.chunked_array([pa.array(values, TEXT)])


def columns_of(rows: Sequence[Sequence[str]], width: int) -> list[Cells]:
    """Rows as `width` columns. Short rows end in blanks."""
    columns = [cells(column) for column in zip_longest(*rows, fillvalue="")][:width]
    return columns + [cells([""] * len(rows))] * (width - len(columns))


def check_width(width: int) -> None:
    if width > MAX_COLUMNS:
        raise InputError(
            f"The table has {width:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Leave some out, or check that each row is on a line of its own."
        )
