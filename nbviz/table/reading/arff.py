"""Weka's ARFF, dense or sparse. scipy's reader takes neither strings nor sparse rows."""

import re

from nbviz.errors import InputError
from nbviz.table.reading.grid import Grid, check_width, columns_of
from nbviz.table.reading.options import ReadOptions
from nbviz.table.reading.source import check_unpacked
from nbviz.table.schema import ColumnType

_START = re.compile(rb"(?:\s|%[^\r\n]*[\r\n])*@(?:relation|attribute)\s", re.IGNORECASE)
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_VALUE = re.compile(rf"(?:^|[,\t]) *({_QUOTED}|[^,\t]*)")
_ENTRY = re.compile(rf"(\d{{1,9}})\s+({_QUOTED}|[^,}}]*)")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_BYTES_A_CELL = 8


def is_arff(data: bytes) -> bool:
    return _START.match(data) is not None


def read_arff(data: bytes, options: ReadOptions) -> Grid:
    stripped = (line.decode().strip() for line in data.splitlines())
    lines = [(at, line) for at, line in enumerate(stripped, 1) if line and line[0] != "%"]
    start = next((at for at, (_, line) in enumerate(lines) if line[:5].lower() == "@data"), None)
    attributes = [found for _, line in lines[:start] if (found := _ATTRIBUTE.match(line))]
    if start is None or not attributes:
        raise InputError("The ARFF file lacks @attribute or @data lines. Save it again.")
    check_width(len(attributes))
    check_unpacked(len(attributes) * len(lines) * _BYTES_A_CELL)
    names, zeros = [], []
    declared: dict[str, ColumnType] = {}
    for found in attributes:
        name, kind = _unquoted(found[1]), found[2]
        if kind.lower().startswith("relational"):
            raise InputError(f"The ARFF attribute '{name}' is relational. Flatten it first.")
        numeric = kind.lower().startswith(("numeric", "real", "integer"))
        if not kind.lower().startswith("date"):
            declared[name] = "number" if numeric else "word"
        names.append(name)
        # A sparse row leaves out zeros, and the first value of a nominal attribute.
        zeros.append(_values(kind.strip("{} "))[0] if kind[0] == "{" else "0" if numeric else "")
    rows = [_row(line, zeros, at) for at, line in lines[start + 1 :]]
    decided = ReadOptions(
        encoding=options.encoding, missing=options.missing, keep_case=options.keep_case
    )
    columns = columns_of(rows, len(names))
    return Grid(names, columns, decided, typed_by_hand=False, declared=declared, decimal=".")


def _row(line: str, zeros: list[str], number: int) -> list[str]:
    if line.startswith("{"):
        entries = {int(at): _unquoted(value) for at, value in _ENTRY.findall(line)}
        row = [entries.pop(at, zero) for at, zero in enumerate(zeros)] + list(entries.values())
    else:
        row = _values(re.sub(r",\s+(?=[^']*$)", ",", line) if "\t" in line else line)
    if len(row) == len(zeros) + 1 and not row[-1]:
        row.pop()
    if len(row) != len(zeros):
        raise InputError(
            f"Line {number:,} has {len(row):,} values for {len(zeros):,} attributes. "
            "Mend that line; weights on rows are not supported."
        )
    return row


def _values(line: str) -> list[str]:
    return [_unquoted(value) for value in _VALUE.findall(line)]


def _unquoted(value: str) -> str:
    value = value.strip()
    if len(value) < 2 or value[0] not in "'\"" or value[-1] != value[0]:
        return value
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), value[1:-1])
