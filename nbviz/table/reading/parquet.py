"""Parquet. Its values are written out as strings, so that one set of rules types every format."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from nbviz.errors import InputError
from nbviz.table.durations import DAY, format_duration
from nbviz.table.reading.grid import TEXT, Cells, Grid, cells
from nbviz.table.reading.limits import check_size, check_width
from nbviz.table.reading.options import ReadOptions
from nbviz.table.reading.source import check_unpacked, damaged
from nbviz.table.schema import ColumnType


def read_parquet(data: bytes, options: ReadOptions) -> Grid:
    with parquet_errors():
        about = pq.read_metadata(pa.BufferReader(data))
        check_width(about.num_columns)
        groups = [about.row_group(at) for at in range(about.num_row_groups)]
        values = (
            group.column(at).num_values for group in groups for at in range(group.num_columns)
        )
        check_size(about.num_rows, sum(values))
        check_unpacked(sum(group.total_byte_size for group in groups))
        # Asking for a dictionary where there is one already would lose its order.
        plain = (f for f in about.schema.to_arrow_schema() if not pa.types.is_dictionary(f.type))
        words = [field.name for field in plain if _declared(field.type) == "word"]
        table = pq.ParquetFile(pa.BufferReader(data), read_dictionary=words).read()
        check_unpacked(sum(map(_spelled_out, table.columns)))
        return _grid(table, options)


def parquet_grids(path: str, options: ReadOptions, rows: int) -> Iterator[tuple[Grid, float]]:
    with parquet_errors(), pq.ParquetFile(path, buffer_size=2**20, pre_buffer=False) as file:
        check_width(file.metadata.num_columns)
        done = 0
        for batch in file.iter_batches(rows):
            done += len(batch)
            yield _grid(pa.Table.from_batches([batch]), options), done / file.metadata.num_rows


@contextmanager
def parquet_errors() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError) as problem:
        raise damaged("Parquet file") from problem


def _grid(table: pa.Table, options: ReadOptions) -> Grid:
    table.validate(full=True)
    names = table.column_names
    # pandas stores an unnamed index as the last column.
    kept = [at for at, name in enumerate(names) if not name.startswith("__index_level_")]
    declared = {field.name: held for field in table.schema if (held := _declared(field.type))}
    columns = list(map(_unpacked, table.schema, table.columns))
    return Grid(
        [names[at] for at in kept],
        [_written(columns[at]) for at in kept],
        replace(options.without_layout(), encoding=None),
        typed_by_hand=False,
        declared=declared,
        decimal=".",
        orders={
            field.name: tuple(map(str, column.chunk(0).dictionary.to_pylist()))
            for field, column in zip(table.schema, table.columns, strict=True)
            if pa.types.is_dictionary(field.type) and field.type.ordered and column.num_chunks
        },
    )


def _unpacked(field: pa.Field, column: Cells) -> Cells:
    """What one of pandas' own types stands for: a period's first moment, or an interval's name.

    pyarrow knows these types only once pandas has used them. Until then they are the field's notes.
    """
    notes = field.metadata or {}
    name = notes.get(b"ARROW:extension:name", b"").decode()
    about = notes.get(b"ARROW:extension:metadata", b"")
    if isinstance(field.type, pa.ExtensionType):
        name, about = field.type.extension_name, field.type.__arrow_ext_serialize__()
        column = column.cast(field.type.storage_type)
    if name == "pandas.period":
        ordinals = column.fill_null(pd.NaT.value).to_numpy()
        periods = pd.PeriodIndex.from_ordinals(ordinals, freq=json.loads(about)["freq"])
        return pa.chunked_array([pa.array(periods.start_time)])
    if name == "pandas.interval":
        closed = json.loads(about)["closed"]
        intervals = column.to_pylist()
        return cells(str(pd.Interval(**ends, closed=closed)) if ends else "" for ends in intervals)
    return column


def _declared(stored: pa.DataType) -> ColumnType | None:
    stored = stored.value_type if pa.types.is_dictionary(stored) else stored
    if pa.types.is_floating(stored) or pa.types.is_decimal(stored):
        return "number"
    if pa.types.is_duration(stored) or pa.types.is_time(stored):
        return "duration"
    return "word" if stored in (pa.string(), pa.large_string(), pa.string_view()) else None


def _spelled_out(column: Cells) -> int:
    """The bytes of a column once each row has its own copy of its string."""
    if not pa.types.is_dictionary(column.type) or _declared(column.type) != "word":
        return int(column.nbytes)
    lengths = (pc.binary_length(chunk.dictionary).take(chunk.indices) for chunk in column.chunks)
    return sum(pc.sum(of_chunk, min_count=0).as_py() for of_chunk in lengths)


def _written(column: Cells) -> Cells:
    if pa.types.is_duration(column.type):
        days = column.to_pandas().dt.total_seconds() / DAY
        return cells(["" if math.isnan(day) else format_duration(day, 6) for day in days])
    if pa.types.is_floating(column.type):
        column = pc.if_else(pc.is_nan(column), pa.scalar(None, column.type), column)
    try:
        return pc.cast(column, TEXT).fill_null("")
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        values = column.to_pylist()
        return cells(
            "" if value is None else json.dumps(value, ensure_ascii=False, default=str)
            for value in values
        )
