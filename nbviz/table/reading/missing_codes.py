"""Numbers such as -999 that seem to stand for "missing". They get a note, and stay as they are."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from nbviz.errors import Note, remedy
from nbviz.table.reading.notes import ColumnNotes
from nbviz.wording import listed

_CODE = re.compile(r"-[789]|-10*|-?(9+[6-9]|77+|88+)|-?9+\.9+")
_FAR = 2  # In ranges of the other values.
_MANY_VALUES = 10
_MAKE_MISSING = remedy("If it is a code for missing, make it missing", "missing_in")


@dataclass(frozen=True)
class CodeNote(Note):
    """`codes` are the (column, code) pairs that the note is about, as `missing_in` takes them."""

    codes: tuple[tuple[str, str], ...] = ()


def find_codes(column: Any) -> list[str]:
    """Repeated codes that lie far from the other values, or below 0 where none of those does."""
    values = column if isinstance(column, np.ndarray) else column.dropna().to_numpy()
    if not len(values) or not any(_is_code(end.reduce(values)) for end in (np.fmin, np.fmax)):
        return []
    distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    ends = {at for at in range(-_MANY_VALUES, _MANY_VALUES) if -len(distinct) <= at < len(distinct)}
    suspects = sorted({at % len(distinct) for at in ends if _is_code(distinct[at])})
    others = np.delete(distinct, suspects).astype(float)
    if len(others) < 2:
        return []
    low, high = others[0], others[-1]
    # Beside a few values from 0, -1 is one more step of a scale.
    positive = (low > 0 and len(others) > 2) or (low == 0 and len(others) > _MANY_VALUES)
    return [
        _written(code)
        for code, count in zip(distinct[suspects], counts[suspects], strict=True)
        if count > 1
        and (max(low - code, code - high) / _FAR > high - low or (code < 0 and positive))
    ]


def code_notes(by_column: Mapping[str, list[str]]) -> list[Note]:
    alike = ColumnNotes()
    for name, codes in by_column.items():
        where = f"{listed(codes)} lies far from the other values, and is read as a number."
        alike.add("code", name, where, _MAKE_MISSING)
    notes = alike.notes()
    groups = [[name] for name in by_column] if len(notes) == len(by_column) else [list(by_column)]
    return [
        CodeNote(
            note.column,
            note.message,
            remedy=note.remedy,
            codes=tuple((name, code) for name in names for code in by_column[name]),
        )
        for note, names in zip(notes, groups, strict=True)
    ]


def _is_code(value: float) -> bool:
    return _CODE.fullmatch(_written(value)) is not None


def _written(value: float) -> str:
    return f"{value:.15g}"
