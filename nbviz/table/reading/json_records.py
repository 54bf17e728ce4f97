"""JSON: a list of records, a record a line, or the layouts that pandas and web services write."""

import json
import re
from typing import Any

from nbviz.errors import InputError, Note
from nbviz.table.reading.grid import Grid, cells
from nbviz.table.reading.limits import check_size, check_width
from nbviz.table.reading.options import ReadOptions
from nbviz.wording import listed

_START = re.compile(rb'(?:\s|(?://|```).*\n)*(\{\s*["}]|\[\s*([{\[]|\]\s*$))')
_BETWEEN = re.compile(r"(?:[\s,]|(?://|```).*)*")
# Numbers keep their spelling, so that long identifiers lose no digit.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)


def is_json(data: bytes) -> bool:
    return _START.match(data) is not None


def read_json(data: bytes, options: ReadOptions) -> Grid:
    # Each value follows a comma or an opening bracket.
    check_size(0, sum(map(data.count, b",[{")), costly=True)
    notes: list[Note] = []
    try:
        documents = _documents(data.decode())
        records = _records(documents[0], notes) if len(documents) == 1 else documents
        if not records or not all(isinstance(record, dict) for record in records):
            raise InputError('The JSON holds no records. Write it as [{"name": value, ...}, ...].')
        rows = [_flat(record) for record in records]
        names = list(dict.fromkeys(name for row in rows for name in row))
        check_width(len(names))
        check_size(len(rows), len(rows) * len(names))
        columns = [cells([row.get(name, "") for row in rows]) for name in names]
        names = cells(names).to_pylist()
    except json.JSONDecodeError as problem:
        raise InputError(
            f"The JSON is broken or cut short at line {problem.lineno:,}, column "
            f"{problem.colno:,}: {problem.msg}. Export it again."
        ) from problem
    except (RecursionError, UnicodeError) as problem:
        raise InputError("The JSON is nested too deeply or holds broken text.") from problem
    return Grid(names, columns, options.without_layout(), notes, typed_by_hand=False, decimal=".")


def _documents(text: str) -> list[Any]:
    documents, at = [], 0
    while (gap := _BETWEEN.match(text, at)) and gap.end() < len(text):
        document, at = _DECODER.raw_decode(text, gap.end())
        documents.append(document)
    return documents


def _records(document: Any, notes: list[Note]) -> list[Any]:
    if isinstance(document, list):
        return _under_first(document) if _all(document, list) else document
    values = list(document.values())
    if isinstance(document.get("columns"), list) and _all(document.get("data"), list):
        return _under_first([document["columns"], *document["data"]])
    if lists := [key for key, value in document.items() if _all(value, dict)]:
        key = max(lists, key=lambda key: len(document[key]))
        notes.append(Note(None, f"Read the records under {listed([key])}."))
        return list(document[key])
    if _all(values, list) and len(set(map(len, values))) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if _all(values, dict):
        if not all(key.isdigit() for key in values[0]):
            return values if len(values) > 1 else _records(values[0], notes)
        return [{name: column.get(row) for name, column in document.items()} for row in values[0]]
    return [document]


def _all(values: Any, kind: type) -> bool:
    return isinstance(values, list) and bool(values) and all(isinstance(v, kind) for v in values)


def _under_first(rows: list[list[Any]]) -> list[Any]:
    names = [str(name) for name in rows[0]]
    if len(set(names)) < len(names) or any(len(row) != len(names) for row in rows):
        return []
    return [dict(zip(names, row, strict=True)) for row in rows[1:]]


def _flat(record: dict[str, Any], prefix: str = "") -> dict[str, str]:
    flat = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat.update(_flat(value, f"{prefix}{key}."))
        else:
            flat[prefix + key] = _written(value)
    return flat


def _written(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return ", ".join(map(_written, value))
    return "" if value is None else json.dumps(value, ensure_ascii=False)
