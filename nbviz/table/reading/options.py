"""The overrides of the reader's guesses, checked as they are made."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from nbviz.errors import InputError
from nbviz.table.names import loosely
from nbviz.table.reading.notation import Known
from nbviz.wording import listed

SEPARATOR_NAMES = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space"}
_SEPARATORS = {name: mark for mark, name in SEPARATOR_NAMES.items()} | {"\\t": "\t", "pipe": "|"}
_DECIMALS = {".": ".", ",": ",", "point": ".", "dot": ".", "comma": ","}


@dataclass(frozen=True)
class ReadOptions:
    """Overrides of the reader's guesses. `None` leaves a guess to the reader.

    `header_row` counts lines or sheet rows from 1, and 0 means no header. `missing` lists the
    words that are missing in every column, besides blank and "?". `missing_in` adds
    (column, word or number) pairs that are missing in one column only.
    """

    sheet: str | None = None
    header_row: int | None = None
    separator: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    missing: tuple[str, ...] | None = None
    keep_case: bool = False
    missing_in: tuple[tuple[str, str], ...] = ()
    known: Known | None = None  # If the file is read for a model.

    def __post_init__(self) -> None:
        checks: dict[str, Callable[[Any], object]] = {
            "sheet": str,
            "header_row": _header_row,
            "separator": _separator,
            "encoding": _encoding,
            "decimal": _decimal,
            "missing": _missing,
            "missing_in": _missing_in,
        }
        for name, check in checks.items():
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, check(value))

    def without_layout(self) -> "ReadOptions":
        """For a format that has no sheets, and states its own header and numbers."""
        return replace(self, sheet=None, header_row=None, separator=None, decimal=None)

    def missing_from(self, column: str) -> tuple[str, ...]:
        """All that the user calls missing in this column."""
        words = (word for name, word in self.missing_in if loosely(name) == loosely(column))
        return (*(self.missing or ()), *words)


def _header_row(value: object) -> int:
    if not str(value).isdecimal():
        raise InputError(
            f"The header row cannot be {listed([value])}. Count from 1, or give 0 for no header."
        )
    return int(str(value))


def _separator(value: object) -> str:
    mark = _SEPARATORS.get(str(value).lower(), str(value))
    if len(mark) != 1 or not mark.isascii() or mark.isalnum() or mark in '"\r\n\0':
        raise InputError(
            f"The separator cannot be {listed([value])}. Give one punctuation mark, "
            "or comma, semicolon, tab, bar or space."
        )
    return mark


def _encoding(value: object) -> str:
    try:
        "a".encode(str(value))
    except (LookupError, ValueError) as problem:
        raise InputError(
            f"There is no text encoding {listed([value])}. Try utf-8, utf-16, gbk or cp1252."
        ) from problem
    return str(value)


def _decimal(value: object) -> str:
    if str(value).lower() not in _DECIMALS:
        raise InputError(f"The decimal mark cannot be {listed([value])}. Give '.' or ','.")
    return _DECIMALS[str(value).lower()]


def _missing(value: object) -> tuple[str, ...]:
    words = value if isinstance(value, list | tuple | set | frozenset) else [value]
    return tuple(str(word).strip() for word in words)


def _missing_in(value: Any) -> tuple[tuple[str, str], ...]:
    try:
        pairs = value.items() if isinstance(value, Mapping) else value
        return tuple(
            sorted({(str(name), word) for name, words in pairs for word in _missing(words)})
        )
    except (TypeError, ValueError) as problem:
        raise InputError("Give what is missing in one column as {column: words}.") from problem
