"""Streaming a large CSV or Parquet file as tables that are all read alike."""

import gzip
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from nbviz.errors import Note
from nbviz.table.reading.arff import is_arff
from nbviz.table.reading.casting import Caster
from nbviz.table.reading.delimited import find_dialect, grid_of
from nbviz.table.reading.distinct import Distinct
from nbviz.table.reading.encoding import BLOCK, encoding_notes, guess_encoding, undecodable
from nbviz.table.reading.fields import ends_inside_quotes
from nbviz.table.reading.footer import TAIL_ROWS
from nbviz.table.reading.grid import Grid
from nbviz.table.reading.header import HEAD_ROWS
from nbviz.table.reading.json_records import is_json
from nbviz.table.reading.options import ReadOptions
from nbviz.table.reading.overview import Overview
from nbviz.table.reading.parquet import parquet_grids
from nbviz.table.reading.shape import is_empty, without_extra_rows
from nbviz.table.reading.source import GZIP, format_of, read_errors
from nbviz.table.reading.table import Table, TableBuilder
from nbviz.table.schema import Schema

Grids = Callable[[], Iterator[tuple[Grid, float]]]

_MOST_CHARACTERS = 2**26
_LINES_AT_ONCE = 500
_LONGEST_QUOTE = 10_000


def streamed_grids(path: Path, options: ReadOptions, schema: Schema, rows: int) -> Grids | None:
    """A way to go through the file in pieces, or None if it must be read whole."""
    with read_errors(path):
        if not path.is_file():  # A pipe can be read only once.
            return None
        with _opened(path) as (file, stream):
            start, packed = stream.read(BLOCK), stream is not file
            kind = format_of(start)
            if kind == "parquet" and not packed:
                return partial(parquet_grids, str(path), options, rows)
            if kind != "text" or (len(start) < BLOCK and len(start.splitlines()) <= rows + 1):
                return None
            rest = iter(partial(stream.read, BLOCK), b"")
            encoding = options.encoding or guess_encoding(start, rest)
    text = start.decode(encoding, "ignore").lstrip("\ufeff").encode()
    if is_json(text) or is_arff(text):
        return None
    return partial(_text_grids, path, replace(options, encoding=encoding), schema, rows)


def tables(
    grids: Grids, schema: Schema, overview: Overview | None
) -> Iterator[tuple[Table, float]]:
    builder = None
    reported: set[Note] = set()
    for grid, share in grids():
        if not len(grid) and (builder or share < 1):
            continue
        if builder is None:
            builder = TableBuilder(grid, schema)
            dropped = set(range(len(grid.columns))) - set(builder.places.values())
            unnamed = [at for at in dropped if is_empty(grid.columns[at])]
            if share == 1:
                overview = None
            else:
                builder.caster.whole_column = partial(_whole_column, grids, builder.places)
                untouched = deepcopy(builder.caster)
                if overview and overview.complete:
                    builder.follow(overview.columns)
                    overview.misled = False
                _type_late_columns(builder, grids)
        table = builder.build(grid, whole=share == 1)
        if overview and not overview.complete:
            fractional = {name for name in table.frame if table.frame[name].dtype.kind == "f"}
            overview.add(builder.cells(grid), fractional)
        late = [
            Note(None, f"Column {at + 1} has no name and starts empty, so it is left out. Name it.")
            for at in unnamed
            if not is_empty(grid.columns[at])
        ]
        # What is counted comes with every chunk, to be added up. All else is said once.
        fresh = tuple(note for note in (*table.notes, *late) if note.count or note not in reported)
        reported.update(fresh)
        yield replace(table, notes=fresh), share
    if builder and overview and not overview.complete:
        untouched.cast(overview.columns)
        overview.complete, overview.misled = True, not builder.caster.reads_like(untouched)


def _type_late_columns(builder: TableBuilder, grids: Grids) -> None:
    """Look ahead for the first values of columns that start empty, which tell their type."""
    waiting = {name for name in builder.empty if name not in builder.caster.types}
    for grid, _ in grids() if waiting else ():
        columns = {name: grid.columns[builder.places[name]] for name in waiting}
        filled = {name: cells for name, cells in columns.items() if not is_empty(cells)}
        scout = Caster(grid.options, dict(grid.declared), builder.caster.decimal or grid.decimal)
        scout.cast(filled)
        builder.caster.types.update({name: scout.types[name] for name in filled})
        waiting -= set(filled)
        if not waiting:
            return


def _whole_column(grids: Grids, places: dict[str, int], name: str) -> Iterator[pa.Array]:
    """Another pass over the file, for what one chunk of a column leaves open."""
    return (Distinct(grid.columns[places[name]], ()).texts for grid, _ in grids())


@contextmanager
def _opened(path: Path) -> Iterator[tuple[IO[bytes], Any]]:
    """The file on disk, which tells the progress, and its unpacked contents."""
    with path.open("rb") as file:
        yield file, gzip.GzipFile(fileobj=file) if file.peek(2).startswith(GZIP) else file


def _text_grids(
    path: Path, options: ReadOptions, schema: Schema, rows: int
) -> Iterator[tuple[Grid, float]]:
    encoding = options.encoding or "utf-8"
    with read_errors(path), _opened(path) as (file, stream):
        size = path.stat().st_size
        try:
            with io.TextIOWrapper(stream, encoding, newline="") as text:
                for grid, last in _split_lines(text, options, schema, rows):
                    grid = replace(grid, notes=encoding_notes(encoding) + grid.notes)
                    share = 1.0 if last else min(file.tell() / size, 0.999)
                    yield without_extra_rows(grid, last=last), share
        except UnicodeError as problem:
            raise undecodable(encoding) from problem


def _split_lines(
    text: Iterator[str], options: ReadOptions, schema: Schema, rows: int
) -> Iterator[tuple[Grid, bool]]:
    ahead = list(islice(text, HEAD_ROWS + (options.header_row or 0)))
    ahead[:1] = [line.lstrip("\ufeff") for line in ahead[:1]]
    dialect = find_dialect("".join(ahead).encode(), options, schema)
    body = "".join(ahead).encode()[dialect.start :]
    ahead = [line.decode() for line in body.splitlines(keepends=True)]
    line = dialect.line
    while True:
        waiting = iter(ahead)
        lines = chain(waiting, text)
        block, count = _block(lines, rows, dialect.separator)
        ahead = list(waiting)
        # A chunk never ends near the end of the file, where totals and footers stand.
        ahead += islice(text, max(TAIL_ROWS - len(ahead), 0))
        last = len(ahead) < TAIL_ROWS
        if last:
            block = (block + "".join(ahead).encode()).rstrip(b"\x1a\0")
        yield grid_of(block, replace(dialect, start=0, line=line), last=last), last
        if last:
            return
        line += count


def _block(lines: Iterator[str], rows: int, separator: str) -> tuple[bytes, int]:
    """About `rows` lines, fewer if they are long, that end where a record does."""
    parts, count, size = [], 0, 0
    while size < _MOST_CHARACTERS:
        batch = list(islice(lines, min(_LINES_AT_ONCE, rows - count)))
        if not batch:
            break
        parts.append("".join(batch).encode())
        count, size = count + len(batch), size + len(parts[-1])
    if ends_inside_quotes(b"".join(parts), separator):
        for line in islice(lines, _LONGEST_QUOTE):
            parts.append(line.encode())
            count += 1
            if not ends_inside_quotes(b'"' + parts[-1], separator):
                break
    return b"".join(parts), count
