"""Parquet. Its values are written out as strings, so that one set of rules types every format."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from nbviz.errors import InputError
from nbviz.table.reading.grid import TEXT, Cells, Grid, cells, check_width
from nbviz.table.reading.options import ReadOptions
from nbviz.table.reading.source import check_unpacked, damaged
from nbviz.table.schema import ColumnType

_BYTES_A_CELL = 8


def read_parquet(data: bytes, options: ReadOptions) -> Grid:
    with parquet_errors():
        file = pq.ParquetFile(pa.BufferReader(data))
        about = file.metadata
        check_width(about.num_columns)
        stored = sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups))
        check_unpacked(max(stored, about.num_rows * about.num_columns * _BYTES_A_CELL))
        return _grid(file.read(), options)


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
    declared: dict[str, ColumnType] = {
        field.name: "number" for field in table.schema if pa.types.is_floating(field.type)
    }
    return Grid(
        [names[at] for at in kept],
        [_written(table.column(at)) for at in kept],
        ReadOptions(missing=options.missing, keep_case=options.keep_case),
        typed_by_hand=False,
        declared=declared,
        decimal=".",
    )


def _written(column: Cells) -> Cells:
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
