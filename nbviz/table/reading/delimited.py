"""CSV, TSV and other delimited text."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice

from nbviz.errors import Note
from nbviz.table.reading.fields import (
    LINE,
    NO_SEPARATOR,
    Record,
    ends_inside_quotes,
    records,
    split,
)
from nbviz.table.reading.footer import TAIL_ROWS, footer_notes, footer_start
from nbviz.table.reading.grid import Grid
from nbviz.table.reading.header import HEAD_ROWS, find_header
from nbviz.table.reading.limits import check_size, check_width, count_lines
from nbviz.table.reading.options import SEPARATOR_NAMES, ReadOptions
from nbviz.table.reading.separator import guess_separator
from nbviz.table.schema import Schema

_HEAD_BYTES = 2**18
_TAIL_BYTES = 2**16
_FEWEST_LINES = 12
_DECLARATION = re.compile(r'"?sep=([^\w\r\n"])"?[,;\t]*\s*', re.IGNORECASE)


@dataclass(frozen=True)
class Dialect:
    """How a file is laid out. Its data starts at byte `start`, on line `line`."""

    names: list[str]
    separator: str
    start: int
    line: int
    options: ReadOptions
    notes: list[Note]


def read_delimited(data: bytes, options: ReadOptions, schema: Schema) -> Grid:
    dialect = find_dialect(data, options, schema)
    rows = count_lines(data, dialect.start)
    check_size(rows, rows * len(dialect.names))
    return grid_of(data, dialect)


def grid_of(data: bytes, dialect: Dialect, *, last: bool = True) -> Grid:
    width = len(dialect.names)
    if width == 1 and last and data.endswith((b"\n", b"\r")):
        data = data.rstrip() + b"\n"  # Blank lines are rows here, but not those at the end.
    start, skipped = min(dialect.start, len(data)), list[Note]()
    if last:
        data, skipped = _without_footer(data, start, dialect.separator, width)
    columns, notes = split(data, start, dialect.separator, width, dialect.line)
    return Grid(dialect.names, columns, dialect.options, dialect.notes + notes + skipped)


def _without_footer(
    data: bytes, start: int, separator: str, width: int
) -> tuple[bytes, list[Note]]:
    """Before the lines are split, while it still shows which were blank or short."""
    tail = data[max(start, len(data) - _TAIL_BYTES) :]
    lines = [line.decode(errors="ignore") for line in tail.splitlines(keepends=True)[-TAIL_ROWS:]]
    found = list(records(lines, separator))
    rows = [[cell.strip() for cell in record.cells] for record in found]
    if separator == "," and not any(", " in line for line in lines[:2]):
        rows = [
            [line.strip()] if _is_sentence(line := lines[record.start]) else row
            for record, row in zip(found, rows, strict=True)
        ]
    at = footer_start(rows, width)
    if at == len(rows):
        return data, []
    table = data[: -len("".join(lines[found[at].start :]).encode())]
    return (
        (data, [])
        if ends_inside_quotes(table[start:], separator)
        else (table, footer_notes(rows[at:]))
    )


def _is_sentence(line: str) -> bool:
    """Whether its commas are those of prose, as in "Example Ltd, all rights reserved"."""
    spaced = 0 < line.count(",") == line.count(", ")
    return spaced and " " in line.partition(",")[0].strip() and '"' not in line


def find_dialect(data: bytes, options: ReadOptions, schema: Schema) -> Dialect:
    skipped = min(max((options.header_row or 0) - 1, 0), len(data))
    lines, offsets = _head(data, skipped)
    separator, notes = options.separator, []
    declared = _DECLARATION.fullmatch(lines[0]) if lines and not options.header_row else None
    if declared:
        separator, lines[0] = separator or declared[1], "\n"
        notes.append(Note(None, "Skipped the first line, which names the separator."))
    separator = separator or guess_separator(lines, schema)
    if separator not in (",", NO_SEPARATOR):
        name = SEPARATOR_NAMES.get(separator, f"'{separator}'")
        notes.append(Note(None, f"The separator is a {name}."))
    head = [
        Record(record.cells, record.start + skipped, record.end + skipped)
        for record in records(lines, separator)
    ]
    header = find_header(head, options.header_row, schema)
    rows = [record.cells for record in head if record.start >= header.body and record.cells]
    names = _covering(header.names, rows)
    check_width(len(names))
    shown = "," if separator == NO_SEPARATOR else separator
    decided = replace(options, sheet=None, header_row=header.row, separator=shown)
    start = offsets[header.body - skipped]
    return Dialect(
        names=names,
        separator=separator,
        start=start,
        line=header.body + 1,
        options=decided,
        notes=notes + header.notes,
    )


def _head(data: bytes, skipped: int) -> tuple[list[str], list[int]]:
    """The first lines, and the byte at which each starts (and the last one ends)."""
    lines: list[str] = []
    offsets: list[int] = []
    for line in islice(LINE.finditer(data), skipped, skipped + HEAD_ROWS):
        offsets = offsets or [line.start()]
        lines.append(line[0].decode())
        offsets.append(line.end())
        size = offsets[-1] - offsets[0]
        if size > _HEAD_BYTES and (len(lines) >= _FEWEST_LINES or size > 32 * _HEAD_BYTES):
            break
    return lines, offsets


def _covering(names: list[str], rows: list[list[str]]) -> list[str]:
    """The header, with blank names added where every row is longer than it."""
    widths = Counter(map(len, rows))
    if not rows or min(widths) <= len(names):
        return names
    width = widths.most_common(1)[0][0]
    if not any(cell.strip() for row in rows for cell in row[len(names) :]):
        return names + [""] * (width - len(names))
    # R writes row names without a header above them.
    labelled = len({row[0] for row in rows}) == len(rows) > 1
    if set(widths) == {len(names) + 1} and labelled and _row_names(rows):
        return ["", *names]
    return names


def _row_names(rows: list[list[str]]) -> bool:
    """Anything but unordered whole numbers, which may be the halves of split decimals."""
    if not all(row[0].isdecimal() and len(row[0]) < 16 for row in rows):
        return True
    numbers = [int(row[0]) for row in rows]
    return numbers == sorted(numbers)
