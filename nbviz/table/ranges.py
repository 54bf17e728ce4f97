"""The edges at which numbers are cut, as they are shown and typed, and the ranges between."""

import re
from itertools import pairwise

import numpy as np

from nbviz.arrays import Floats
from nbviz.errors import InputError
from nbviz.table.durations import format_duration, is_duration, parse_duration
from nbviz.wording import exact, listed, number

_PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹，；", "--0123456789,;")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([, ]\d{3})+(\.\d*)?")
_NUMBER = re.compile(r"[-+]?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][-+]?\d{1,3})?")


def written(value: float, duration: bool, digits: int | None = None) -> str:
    """A column's value as people write it: in full, or to so many digits."""
    if duration:
        return format_duration(value)
    return exact(value) if digits is None else number(value, digits)


def edge_names(edges: Floats, duration: bool = False) -> list[str]:
    """With enough digits to tell ascending edges apart, and to place a value among them."""
    if duration and len(set(times := [format_duration(edge) for edge in edges])) == len(edges):
        return times
    slack = np.diff(edges).min(initial=np.inf) / 100

    def close(digits: int) -> bool:
        return all(abs(float(f"{edge:.{digits}g}") - edge) <= slack for edge in edges)

    digits = next(filter(close, range(4, 17)), 17)
    return [number(edge, digits) for edge in edges]


def range_names(edges: Floats, duration: bool = False) -> list[str]:
    """The ranges [a, b) that inner edges make. The outer two are open-ended."""
    if not len(edges):
        return ["any value"]
    shown = edge_names(edges, duration)
    return [f"< {shown[0]}", *(f"[{a}, {b})" for a, b in pairwise(shown)), f"≥ {shown[-1]}"]


def typed_edges(text: str) -> tuple[float, ...]:
    """Numbers in the order typed: "1,000, 2,500", "1 2.5 4", "0,10,20". A blank gives none.

    Only the strongest separator in the text parts them, so a weaker one can mark thousands.
    """
    plain = " ".join(re.sub(r"\s*×\s*10", "e", text).translate(_PLAIN).split()).strip(",; ")
    separator = next((mark for mark in (";", ", ", " ") if mark in plain), ",")
    parts = [part.strip() for part in plain.split(separator)] if plain else []
    if separator == "," and _GROUPED.fullmatch(plain):
        if not all(map(_NUMBER.fullmatch, parts)):  # "000" is no number on its own.
            parts = [plain]
        elif len(parts) == 2:
            raise InputError(
                f"{listed([text])} can be one edge or two. Type {''.join(parts)} or "
                f"{', '.join(parts)}."
            )
    if parts and all(map(is_duration, parts)):
        return tuple(map(parse_duration, parts))
    if not re.search(r"\d,\d|\d \d{3}", plain):  # No mark can be one within a number.
        parts = re.findall(r"[^ ,;]+", plain)
    parts = [re.sub("[, ]", "", part) if _GROUPED.fullmatch(part) else part for part in parts]
    if not all(_NUMBER.fullmatch(part) and np.isfinite(float(part)) for part in parts):
        raise InputError(
            "Edges must be numbers with a comma and a space between them, such as "
            f"0.5, 10, 2,500, not {listed([text])}."
        )
    return tuple(map(float, parts))
