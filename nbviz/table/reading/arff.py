"""Weka's ARFF, dense or sparse. scipy's reader takes neither strings nor sparse rows."""

import re

import pandas as pd

from nbviz.errors import InputError
from nbviz.table.reading.grid import Cells, Grid, cells, columns_of
from nbviz.table.reading.limits import check_size, check_width, count_lines
from nbviz.table.reading.options import ReadOptions
from nbviz.table.schema import ColumnType

_START = re.compile(rb"(?:\s|%[^\r\n]*[\r\n])*@(?:relation|attribute)\s", re.IGNORECASE)
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_COMMENT = re.compile(rf"(?<![^\s,{{])({_QUOTED})|%.*")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_VALUE = re.compile(rf"{_QUOTED}|[^\s,]+")
_LOOSE_VALUE = re.compile(rf"(?:^|,)\s*({_QUOTED}|[^,]*)")
_ENTRY = re.compile(rf"(\d{{1,9}})\s+({_QUOTED}|[^\s,}}]*)")
_WEIGHT = re.compile(r"(?<=[\s,}])\{\s*([-+.\deE]+)\s*\}$")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_TYPES: dict[str, ColumnType] = {
    "numeric": "number", "real": "number", "integer": "number", "date": "date",
}  # fmt: skip
# Java's date patterns as strptime's.
_DATE_PARTS = {
    "yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d",
    "d": "%d", "HH": "%H", "H": "%H", "hh": "%I", "h": "%I", "mm": "%M", "ss": "%S", "SSS": "%f",
    "a": "%p", "EEEE": "%A", "EEE": "%a", "Z": "%z", "X": "%z", "XXX": "%z", "z": "%Z",
}  # fmt: skip


def is_arff(data: bytes) -> bool:
    return _START.match(data) is not None


def read_arff(data: bytes, options: ReadOptions) -> Grid:
    check_size(count_lines(data), max(map(data.count, b", \t")), costly=True)
    stripped = (_without_comment(line.decode()).strip() for line in data.splitlines())
    lines = [(at, line) for at, line in enumerate(stripped, 1) if line]
    start = next((at for at, (_, line) in enumerate(lines) if line[:5].lower() == "@data"), None)
    attributes = [attribute for _, line in lines[:start] if (attribute := _ATTRIBUTE.match(line))]
    if start is None or not attributes:
        raise InputError("The ARFF file lacks @attribute or @data lines. Save it again.")
    body = lines[start + 1 :]
    check_width(len(attributes))
    check_size(len(body), len(body) * len(attributes))
    names, zeros, patterns = [], [], []
    declared: dict[str, ColumnType] = {}
    for attribute in attributes:
        name = _unquoted(attribute[1])
        kind, *rest = attribute[2].split(maxsplit=1)
        if kind.lower() == "relational":
            raise InputError(f"The ARFF attribute '{name}' is relational. Flatten it first.")
        starts = (held for word, held in _TYPES.items() if kind.lower().startswith(word))
        declared[name] = next(starts, "word")
        names.append(name)
        patterns.append(_unquoted(rest[0]) if rest and declared[name] == "date" else "")
        # A sparse row leaves out zeros, and the first value of a nominal attribute.
        values = _VALUE.findall(attribute[2].strip("{}")) if kind[0] == "{" else []
        if values:
            zeros.append(_unquoted(values[0]))
        else:
            zeros.append("0" if declared[name] == "number" else "")
    columns = columns_of([_row(line, zeros, at) for at, line in body], len(names))
    return Grid(
        names,
        [
            _iso(column, how) if how else column
            for column, how in zip(columns, patterns, strict=True)
        ],
        options.without_layout(),
        typed_by_hand=False,
        declared=declared,
        decimal=".",
        blanks=("",),
    )


def _without_comment(line: str) -> str:
    return _COMMENT.sub(r"\1", line) if "%" in line else line


def _row(line: str, zeros: list[str], number: int) -> list[str]:
    if line.endswith("}") and (weight := _WEIGHT.search(line)):
        if not re.fullmatch(r"1(\.0*)?", weight[1]):
            raise InputError(
                f"Line {number:,} gives its row the weight {weight[1]}, and weights on rows are "
                "not supported. Remove them, or repeat each row as often as it should count."
            )
        line = line[: weight.start()].rstrip(", \t")
    if line.startswith("{"):
        entries = {int(at): _cell(value) for at, value in _ENTRY.findall(line)}
        row = [entries.pop(at, zero) for at, zero in enumerate(zeros)] + list(entries.values())
    else:
        row = [_cell(value) for value in _VALUE.findall(line)]
        # Files made by hand leave cells blank, and values with spaces unquoted.
        if len(row) != len(zeros) == len(loose := _LOOSE_VALUE.findall(line)):
            row = [_cell(value.strip()) for value in loose]
    if len(row) != len(zeros):
        raise InputError(
            f"Line {number:,} has {len(row):,} values for {len(zeros):,} attributes. "
            "Mend that line, with quotes round any value that holds a space, a comma or a %."
        )
    return row


def _cell(value: str) -> str:
    return "" if value == "?" else _unquoted(value)


def _unquoted(value: str) -> str:
    if len(value) < 2 or value[0] not in "'\"" or value[-1] != value[0]:
        return value
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), value[1:-1])


def _iso(column: Cells, pattern: str) -> Cells:
    """Dates in the declared pattern, rewritten so that nothing is left to guess."""

    def translated(part: re.Match[str]) -> str:
        return part[1] if part[2] is None else _DATE_PARTS[part[0]]

    written = column.to_pandas()
    try:
        how = re.sub(r"'([^']*)'|([A-Za-z])\2*", translated, pattern)
        moments = pd.to_datetime(written, format=how, errors="coerce", utc=True)
    except (KeyError, ValueError, re.error) as problem:
        raise InputError(
            f"The ARFF date format '{pattern}' is not supported. Use yyyy-MM-dd HH:mm:ss."
        ) from problem
    return cells(
        moments.dt.tz_localize(None).astype("str").where(moments.notna(), written).tolist()
    )
