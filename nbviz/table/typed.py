"""The one rule for a number that someone types: it is read as a cell of the open file would be."""

import math
import re

import numpy as np
import pyarrow as pa

from nbviz.errors import InputError
from nbviz.table.reading.grid import TEXT
from nbviz.table.reading.numbers import is_number, parse_numbers
from nbviz.wording import exact, listed

_SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_POWER_OF_TEN = re.compile(r"\s*×\s*10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)")


def typed_number(text: str, decimal: str = ".", percent: float | None = None) -> float:
    """Such as 12,000, 0,25, 1e-3, $5 or 1/3. The file's `decimal` mark settles what is open.

    `percent` is what 1% stands for: 0.01 among probabilities, 1 among percentages. Without it, a
    percentage is refused.
    """
    top, slash, bottom = text.partition("/")
    if not (slash and is_number(bottom.strip())):
        return _one_number(text, decimal, percent)
    if not (divisor := _one_number(bottom, decimal, None)):
        raise InputError(f"{listed([text])} divides by zero.")
    return _one_number(top, decimal, None) / divisor


def as_typed(value: float, decimal: str = ".") -> str:
    """A number for a box, as `typed_number` reads it back."""
    return f"{value + 0.0:.12g}".replace(".", decimal)


def percent_among(low: float, high: float) -> float:
    """What 1% stands for in a column with this range, as when a file has 0.25 beside 30%."""
    return 0.01 if low >= -1 and high <= 1 else 1.0


def _one_number(text: str, decimal: str, percent: float | None) -> float:
    cell = _POWER_OF_TEN.sub(lambda power: "e" + power[1].translate(_SUPERSCRIPTS), text.strip())
    # With a count of no rows, a word such as "thousand" cannot pass for the column's unit.
    read = parse_numbers(pa.array([cell], TEXT), np.zeros(1), decimal, forced=False)
    value = float(read.values[0])
    if read.bounds[0] or not math.isfinite(value) or "‰" in cell:
        raise InputError(f"{listed([text])} is not a number.")
    if read.ambiguous and decimal == "," and "." in cell:
        # The file would mean thousands, but the screens write every fraction with a point.
        fraction = as_typed(_one_number(text, ".", 1), ",")
        raise InputError(
            f"{listed([text])} can be read in two ways, since the file has decimal commas. "
            f"Type {fraction} or {exact(value)}."
        )
    if not re.search("[%％]", cell):
        return value
    if percent is None:
        raise InputError(f"{listed([text])} is a percentage. Type a plain number here.")
    return float(f"{value * percent:.15g}")
