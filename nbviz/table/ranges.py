"""The edges at which numbers are cut, as they are shown and typed, and the ranges between."""

import re
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from nbviz.arrays import Floats
from nbviz.errors import InputError
from nbviz.table.durations import format_duration, is_duration, parse_duration
from nbviz.table.typed import typed_number
from nbviz.wording import exact, listed, number

_PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹，；", "--0123456789,;")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([, ]\d{3})+(\.\d*)?")
_LOOSE_COMMA = re.compile(r"\d,(?!\d{3}(?!\d))\d")  # It marks no thousands.


def written(value: float, duration: bool, digits: int | None = None) -> str:
    """A column's value as people write it: in full, or to so many digits."""
    if duration:
        return format_duration(value)
    return exact(value) if digits is None else number(value, digits)


def edge_names(edges: Floats, duration: bool = False, in_full: bool = False) -> list[str]:
    """With enough digits to tell ascending edges apart, and to place a value among them.

    Beside a value they must be `in_full`, or one that is near an edge would seem to be beyond it.
    """
    if in_full:
        names = [format_duration(edge, 3) if duration else number(edge, 12) for edge in edges]
        may_be_years = bool(np.all(np.abs(edges) < 10_000))
        return [name.replace(",", "") for name in names] if may_be_years else names
    if duration and len(set(times := [format_duration(edge) for edge in edges])) == len(edges):
        return times
    slack = np.diff(edges).min(initial=np.inf) / 100

    def close(digits: int) -> bool:
        return all(abs(float(f"{edge:.{digits}g}") - edge) <= slack for edge in edges)

    digits = next(filter(close, range(4, 17)), 17)
    return [number(edge, digits) for edge in edges]


def range_names(edges: Floats, duration: bool = False, in_full: bool = False) -> list[str]:
    """The ranges [a, b) that inner edges make. The outer two are open-ended."""
    if not len(edges):
        return ["any value"]
    shown = edge_names(edges, duration, in_full)
    return [f"< {shown[0]}", *(f"[{a}, {b})" for a, b in pairwise(shown)), f"≥ {shown[-1]}"]


def edges_as_typed(edges: Iterable[float], duration: bool, decimal: str) -> str:
    """For a box, as `typed_edges` reads them back."""
    texts = (written(edge, duration).replace(".", decimal) for edge in edges)
    return ("; " if decimal == "," else ", ").join(texts)


def typed_edges(text: str, decimal: str = ".") -> tuple[float, ...]:
    """Numbers in the order typed: "1,000, 2,500", "1 2.5 4", "0,10,20". A blank gives none.

    Only the strongest separator in the text parts them, so a weaker one can stand within a number.
    Each is read by `typed_number`, with the file's `decimal` mark.
    """
    plain = " ".join(re.sub(r"\s*×\s*10", "e", text).translate(_PLAIN).split()).strip(",; ")
    separator = next((mark for mark in (";", ", ", " ") if mark in plain), ",")
    parts = [part.strip() for part in plain.split(separator)] if plain else []
    if separator == "," and len(parts) == 2 and decimal == ",":
        parts = [plain]
    elif separator in (",", " ") and any(re.fullmatch(r"0\d+(\.\d*)?", part) for part in parts):
        parts = [plain]  # "000" is no number on its own.
    elif separator == "," and len(parts) == 2 and _GROUPED.fullmatch(plain):
        raise InputError(
            f"{listed([text])} can be one edge or two. Type {''.join(parts)} or {', '.join(parts)}."
        )
    elif separator in (", ", " ") and decimal == "." and any(map(_LOOSE_COMMA.search, parts)):
        raise InputError(
            f"In {listed([text])} a comma can part two edges or be a decimal mark. Put a space "
            "after each comma, and write fractions with a point."
        )
    if parts and all(map(is_duration, parts)):
        return tuple(map(parse_duration, parts))
    if not re.search(r"\d,\d|\d \d{3}", plain):  # No mark can be one within a number.
        parts = re.findall(r"[^ ,;]+", plain)
    try:
        return tuple(typed_number(part, decimal) for part in parts)
    except InputError as problem:
        example = "0,5; 10; 2500" if decimal == "," else "0.5, 10, 2,500"
        raise InputError(
            f"The edges {listed([text])} cannot be read. {problem.message} Edges must be numbers "
            f"that increase, such as {example}."
        ) from problem
