"""Each class's colour, symbol and side, the same wherever it is drawn."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from nbviz.arrays import Floats
from nbviz.table.classes import Classes

# Okabe and Ito's palette for colour blindness, then Paul Tol's muted one.
_PALETTE = (
    "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9",
    "#882255", "#999933", "#7B6FD0", "#44AA99", "#CC6677", "#117733",
)  # fmt: skip
_NAMED = {
    "red": "#D62728", "blue": "#0072B2", "green": "#1F9D4D", "yellow": "#E0C200",
    "orange": "#F07F12", "purple": "#8E4EC6", "violet": "#A56BE8", "pink": "#EE7FB8",
    "brown": "#96603A", "grey": "#7F7F7F", "gray": "#7F7F7F",
}  # fmt: skip
_SYMBOLS = ("circle", "diamond", "square", "triangle-up", "cross", "x", "star")
_MOST = 64  # No eye tells more apart, so the colours then repeat.
_ALIKE = 45  # A distance in `_places`, within which a colour could be taken for a named one.


def class_colour(classes: Classes, position: int) -> str:
    return _colours(classes.shown)[classes.place(position)]


def class_symbol(classes: Classes, position: int) -> str:
    return _SYMBOLS[classes.place(position) % len(_SYMBOLS)]


def is_on_the_left(classes: Classes, position: int, other: int) -> bool:
    """Of two classes that face each other, the earlier is on the left, as in lines.js."""
    return classes.place(position) < classes.place(other)


@lru_cache(64)
def _colours(classes: tuple[str, ...]) -> list[str]:
    """A class that is called by a colour has it, and no other class comes close to that."""
    named = [_NAMED.get(name.strip().casefold()) for name in classes]
    free = list(_PALETTE if len(classes) <= len(_PALETTE) and not any(named) else _long_palette())
    for taken in set(filter(None, named)):
        gaps = np.linalg.norm(_places(free) - _places([taken]), axis=1)
        free = [colour for colour, gap in zip(free, gaps, strict=True) if gap > _ALIKE] or free
    unnamed = np.cumsum([colour is None for colour in named]) - 1
    return [colour or free[at % len(free)] for colour, at in zip(named, unnamed, strict=True)]


@cache
def _long_palette() -> tuple[str, ...]:
    """Each further colour is the farthest from those before that shows on white and on black."""
    levels = range(34, 222, 17)  # The brightest would glare beside the rest.
    candidates = [f"#{r:02X}{g:02X}{b:02X}" for r in levels for g in levels for b in levels]
    places, chosen = _places(candidates), list(_PALETTE)
    gaps = np.linalg.norm(places[:, None] - _places(chosen), axis=2).min(axis=1)
    gaps[(places[:, 0] < 70) | (places[:, 0] > 185)] = 0
    while len(chosen) < _MOST:
        at = int(gaps.argmax())
        chosen.append(candidates[at])
        gaps = np.minimum(gaps, np.linalg.norm(places - places[at], axis=1))
    return tuple(chosen)


def _places(colours: Sequence[str]) -> Floats:
    """Luma and the two colour differences of YCbCr, where distance roughly follows the eye."""
    red, green, blue = np.array([list(bytes.fromhex(colour[1:])) for colour in colours]).T
    luma = 0.299 * red + 0.587 * green + 0.114 * blue
    return np.column_stack([luma, 0.564 * (blue - luma), 0.713 * (red - luma)])
