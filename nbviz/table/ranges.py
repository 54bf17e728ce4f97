"""Names for the edges at which numbers are cut, and for the ranges between them."""

from itertools import pairwise

import numpy as np

from nbviz.arrays import Floats
from nbviz.wording import number


def edge_names(edges: Floats) -> list[str]:
    """With enough digits to tell ascending edges apart, and to place a value among them."""
    slack = np.diff(edges).min(initial=np.inf) / 100

    def close(digits: int) -> bool:
        return all(abs(float(f"{edge:.{digits}g}") - edge) <= slack for edge in edges)

    digits = next(filter(close, range(4, 17)), 17)
    return [number(edge, digits) for edge in edges]


def range_names(edges: Floats) -> list[str]:
    """The ranges [a, b) that inner edges make. The outer two are open-ended."""
    if not len(edges):
        return ["any value"]
    shown = edge_names(edges)
    return [f"< {shown[0]}", *(f"[{a}, {b})" for a, b in pairwise(shown)), f"≥ {shown[-1]}"]
