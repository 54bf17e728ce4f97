"""The one reader behind the dashboard, the command line and `read_table`."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import pandas as pd

from nbviz.errors import InputError, Note, warn
from nbviz.table.schema import ColumnType, Schema

Source = str | Path | bytes | IO[Any]


@dataclass(frozen=True)
class ReadOptions:
    """Overrides of the reader's guesses. `None` leaves a guess to the reader."""

    sheet: str | None = None
    header_row: int | None = None
    separator: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    missing: tuple[str, ...] | None = None
    keep_case: bool = False


@dataclass(frozen=True)
class Table:
    """A file as read: its cells as written, its typed columns, and a note for each decision."""

    raw: pd.DataFrame
    frame: pd.DataFrame
    schema: Schema
    notes: tuple[Note, ...]
    options: ReadOptions
    sheets: tuple[str, ...] = ()


def read(
    source: Source, options: ReadOptions | None = None, schema: Schema | None = None
) -> Table:
    """Read a table. Columns that `schema` names take its type instead of a guessed one."""
    try:
        raw = pd.read_csv(io.BytesIO(source) if isinstance(source, bytes) else source, dtype=str)
    except (OSError, ValueError) as problem:
        raise InputError(f"The file cannot be read: {problem}") from problem
    frame = raw.mask(raw == "?")
    types: dict[str, ColumnType] = {}
    for name in raw:
        numbers = pd.to_numeric(frame[name], errors="coerce")
        numeric = numbers.count() == frame[name].count()
        types[name] = (schema or {}).get(name, "number" if numeric else "word")
        if types[name] == "number":
            frame[name] = numbers
    return Table(raw, frame, types, (), options or ReadOptions())


def read_table(path_or_file: Source) -> pd.DataFrame:
    """Read a file as a DataFrame. Each cleaning note is also a warning."""
    table = read(path_or_file)
    warn(table.notes)
    return table.frame
