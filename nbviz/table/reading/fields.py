"""Splitting delimited text into cells: by pyarrow where it is regular, else line by line."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from nbviz.errors import InputError, Note, remedy
from nbviz.table.reading.grid import TEXT, Cells, columns_of
from nbviz.wording import counted

LINE = re.compile(rb"[^\r\n]*(?:\r{0,2}\n|\r)|[^\r\n]+")
# Stands for the separator of a file with one column, whose commas are part of its values.
NO_SEPARATOR = "\x1f"
_BATCH = 20_000
_LONGEST_CELL = 2**30
_LONGEST_LINE = 2**26
_QUOTED = '"(?:[^"]|"")*"'


@dataclass(frozen=True, slots=True)
class Record:
    """The cells on lines `start` up to `end`, counted from 0."""

    cells: list[str]
    start: int
    end: int
    stray_quote: bool = False


def records(lines: Sequence[str], separator: str) -> Iterator[Record]:
    """Each record. A quote that never closes properly spoils only its own line."""
    if csv.field_size_limit() < _LONGEST_CELL:  # The default is shorter than some documents.
        csv.field_size_limit(_LONGEST_CELL)
    if max(map(len, lines), default=0) > _LONGEST_LINE:  # Its cells alone could fill the memory.
        raise InputError(
            f"A line is longer than the limit of {_LONGEST_LINE:,} characters. "
            "Check that each row is on a line of its own."
        )
    at = 0
    while at < len(lines):
        origin = at
        rest = (lines[number] for number in range(origin, len(lines)))
        if separator == " ":
            rest = (line.strip() + "\n" for line in rest)
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for row in reader:
                yield Record(row, at, origin + reader.line_num)
                at = origin + reader.line_num
        except csv.Error:
            yield _lone_line(lines[at].rstrip("\r\n"), separator, at)
            at += 1


def _lone_line(line: str, separator: str, at: int) -> Record:
    if line.count('"') % 2:
        return Record(line.split(separator), at, at + 1, stray_quote=True)
    return Record(next(csv.reader([line], delimiter=separator, skipinitialspace=True)), at, at + 1)


def split(
    data: bytes, start: int, separator: str, width: int, first_line: int
) -> tuple[list[Cells], list[Note]]:
    """The `width` columns in `data[start:]`, which begins on line `first_line` of the file."""
    body = pa.py_buffer(data).slice(start)
    quoted = data.find(b'"', start) >= 0
    if separator != " " and (not quoted or _quotes_regular(body, separator)):
        try:
            return _split_regular(body, separator, width, quoted), []
        except pa.ArrowInvalid:
            pass
    lines = [line.decode() for line in LINE.findall(data, start)]
    return _split_ragged(lines, separator, width, first_line)


def ends_inside_quotes(data: bytes, separator: str) -> bool:
    mark = f"\\x{ord(separator):02x}"
    rest = f'(?:[^"{mark}\r\n][^{mark}\r\n]*)?'
    pattern = f'^(?:(?:{_QUOTED})?{rest}[{mark}\r\n])*"(?:[^"]|"")*$'
    return b'"' in data and _matches(pa.py_buffer(data), pattern)


def _quotes_regular(body: pa.Buffer, separator: str) -> bool:
    """pyarrow lets a stray quote swallow the rows after it without a word."""
    mark = f"\\x{ord(separator):02x}"
    cell = f'(?:{_QUOTED}| *(?:[^ "{mark}\r\n][^{mark}\r\n]*)?)'
    return _matches(body, f"^(?:{cell}[{mark}\r\n])*{cell}$")


def _matches(text: pa.Buffer, pattern: str) -> bool:
    ends = pa.array([0, text.size], pa.int64()).buffers()[1]
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, ends, text])
    return bool(pc.match_substring_regex(whole, pattern)[0].as_py())


def _split_regular(body: pa.Buffer, separator: str, width: int, quoted: bool) -> list[Cells]:
    names = [str(at) for at in range(width)]
    # Each block costs an array a column, and only large arrays give their memory back one by one.
    block = min(max(2**22, min(body.size // 8, 2**24), width * 2**14), 2**26)
    table = pyarrow.csv.read_csv(
        pa.BufferReader(body),
        pyarrow.csv.ReadOptions(column_names=names, block_size=block),
        pyarrow.csv.ParseOptions(
            delimiter=separator, newlines_in_values=quoted, ignore_empty_lines=width > 1
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT), check_utf8=False),
    )
    return list(table.columns)


def _split_ragged(
    lines: list[str], separator: str, width: int, first_line: int
) -> tuple[list[Cells], list[Note]]:
    batches, rows = [], []
    short, stray, comments = [], [], []
    for record in records(lines, separator):
        row, line = record.cells, first_line + record.start
        filled = any(map(str.strip, row))
        if width > 1 and not filled:
            continue
        if len(row) != width > 1 and row[0].startswith(("# ", "//", "```")):
            comments.append(line)
            continue
        if record.stray_quote:
            if not lines[record.start].endswith(("\r", "\n")):
                raise InputError(
                    f"The file ends inside quotes, on line {line:,}, so it seems cut short. "
                    "Save or download it again, or close the quote."
                )
            stray.append(line)
        if any(map(str.strip, row[width:])):
            raise InputError(
                f"Line {line:,} has {len(row):,} cells, but the table has "
                f"{counted(width, 'column')}.",
                remedy(
                    "Put quotes round any value that holds the separator, "
                    "or set the separator or the header row",
                    "separator",
                    "header_row",
                ),
            )
        if filled and len(row) < width:
            short.append(line)
        rows.append(row)
        if len(rows) == _BATCH:
            batches.append(columns_of(rows, width))
            rows = []
    batches.append(columns_of(rows, width))
    columns = [pa.chunked_array([batch[at].chunk(0) for batch in batches]) for at in range(width)]
    findings = {
        "Too few cells on {}; the rest count as missing. Is the file cut short?": short,
        "A quote never closes on {}, and is kept as text.": stray,
        "Skipped a comment on {}.": comments,
    }
    return columns, [Note(None, text.format(_lines(at))) for text, at in findings.items() if at]


def _lines(numbers: list[int]) -> str:
    more = f" and {len(numbers) - 1:,} more" if len(numbers) > 1 else ""
    return f"line {numbers[0]:,}{more}"
