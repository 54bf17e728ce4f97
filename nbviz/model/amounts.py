"""Numbers that a user gives as arguments, checked."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from nbviz.arrays import Floats
from nbviz.errors import InputError
from nbviz.wording import exact

MAX_SETTING = 1e100
MAX_CODES = 50  # In one column.
MAX_BINS = 1000
MAX_WEIGHT = 1e6


def amount(value: Any, what: str, *, positive: bool = False) -> float:
    """A number that is not negative, or an error."""
    if not isinstance(value, Real) or not 0 <= float(value) <= MAX_SETTING:
        raise InputError(f"{what} must be a finite number, 0 or more, not {value!r}.")
    if positive and value == 0:
        raise InputError(f"{what} must be more than 0.")
    return float(value)


def distribution(values: Sequence[Any], what: str) -> Floats:
    """Probabilities that sum to 1, or an error."""
    shares = np.array([amount(value, f"Each of {what}") for value in values])
    if not math.isclose(shares.sum(), 1, abs_tol=1e-6):
        total = exact(round(shares.sum(), 6))
        raise InputError(f"{what[0].upper()}{what[1:]} sum to {total}. They must sum to 1.")
    return shares


def inner_edges(argument: Any) -> tuple[float, ...] | None:
    """Edges that increase, or None. The outer bins are open, so infinite edges are dropped."""
    edges = np.asarray(argument, dtype=object)
    if edges.ndim != 1 or not all(isinstance(edge, Real) for edge in edges):
        return None
    finite = [float(edge) for edge in edges if not math.isinf(edge)]
    rising = finite and not np.isnan(finite).any() and (np.diff(finite) > 0).all()
    return tuple(finite) if rising else None
