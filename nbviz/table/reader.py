"""The one reader behind the dashboard, the command line and `read_table`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from nbviz.errors import InputError, warn
from nbviz.table.reading.arff import is_arff, read_arff
from nbviz.table.reading.chunks import streamed_grids, tables
from nbviz.table.reading.delimited import read_delimited
from nbviz.table.reading.encoding import encoding_notes, to_utf8
from nbviz.table.reading.grid import Grid
from nbviz.table.reading.json_records import is_json, read_json
from nbviz.table.reading.options import ReadOptions
from nbviz.table.reading.overview import Overview
from nbviz.table.reading.parquet import read_parquet
from nbviz.table.reading.shape import without_extra_rows
from nbviz.table.reading.source import Source, format_of, load
from nbviz.table.reading.table import Table, TableBuilder
from nbviz.table.schema import Schema, base_type
from nbviz.table.target import find_column

__all__ = ["ReadOptions", "Source", "Table", "read", "read_chunks", "read_table"]

_WORTH_SPARING = 1_000_000  # Cells.


def read(source: Source, options: ReadOptions | None = None, schema: Schema | None = None) -> Table:
    """Read a table. Columns that `schema` names take its type instead of a guessed one."""
    grid = without_extra_rows(_grid(load(source), options or ReadOptions(), schema or {}))
    table = TableBuilder(grid, schema or {}).build(grid)
    pa.default_memory_pool().release_unused()  # Or what splitting needed stays with the process.
    return table


def read_to_keep(content: bytes, options: ReadOptions) -> Table:
    """As `read`, but a large CSV file's numbers as written are read again when they are wanted.

    They take twice the memory of the numbers themselves, and only a list of rows shows them.
    """
    table = read(content, options)
    if table.options.separator is None or table.frame.size < _WORTH_SPARING:
        return table
    words = table.raw[[name for name, held in table.schema.items() if base_type(held) == "word"]]
    spared = table.raw.memory_usage().sum() - words.memory_usage().sum()
    if spared < len(content) / 2:  # The content would be held in their place.
        return table
    table = replace(table, written=lambda: _with(words, read(content, options).raw))
    pa.default_memory_pool().release_unused()
    return table


def _with(kept: pd.DataFrame, cells: pd.DataFrame) -> pd.DataFrame:
    """The same cells, sharing the memory of the columns that were kept."""
    return pd.DataFrame({name: kept.get(name, cells[name]) for name in cells}, copy=False)


def read_chunks(
    path: str | Path,
    options: ReadOptions | None = None,
    schema: Schema | None = None,
    overview: Overview | None = None,
    rows: int = 100_000,
) -> Iterator[tuple[Table, float]]:
    """Read a file about `rows` rows at a time, each table with the share of the file done.

    CSV and Parquet are streamed; other formats come whole. Later chunks follow the first one's
    decisions, or those of a complete `overview`, and carry only notes that are new.
    """
    if rows < 1:
        raise InputError(f"A chunk needs at least one row, not {rows}.")
    grids = streamed_grids(Path(path).expanduser(), options or ReadOptions(), schema or {}, rows)
    chunks = tables(grids, schema or {}, overview) if grids else iter(())
    yield next(chunks, None) or (read(path, options, schema), 1.0)
    yield from chunks


def read_table(
    path_or_file: Source,
    *,
    sheet: str | None = None,
    header_row: int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    missing: Sequence[str] | None = None,
    keep_case: bool = False,
    missing_in: Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    """Read CSV, Excel, Parquet, ARFF or JSON as a DataFrame. Each cleaning note is a warning.

    The keywords override the reader's guesses. `header_row` counts from 1, with 0 for no header;
    `missing` lists the words that are missing in every column, besides blank and "?", and
    `missing_in` those of single columns: {"age": [-999]}.
    """
    if isinstance(missing, str):
        missing = [missing]
    pairs: Any = missing_in or ()
    options = ReadOptions(
        sheet=sheet,
        header_row=header_row,
        separator=separator,
        encoding=encoding,
        decimal=decimal,
        missing=None if missing is None else tuple(missing),
        keep_case=keep_case,
        missing_in=pairs,
    )
    table = read(path_or_file, options)
    for column, _ in options.missing_in:
        find_column(table.frame, column)
    warn(table.notes)
    return table.frame


def _grid(data: bytes, options: ReadOptions, schema: Schema) -> Grid:
    kind = format_of(data)
    if kind == "workbook":
        from nbviz.table.reading.workbook import read_workbook  # Its libraries are slow to load.

        return read_workbook(data, options, schema)
    if kind == "parquet":
        return read_parquet(data, options)
    data, encoding = to_utf8(data, options.encoding)
    options = replace(options, encoding=encoding)
    if is_json(data):
        grid = read_json(data, options)
    elif is_arff(data):
        grid = read_arff(data, options)
    else:
        grid = read_delimited(data, options, schema)
    return replace(grid, notes=encoding_notes(encoding) + grid.notes)
