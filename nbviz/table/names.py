"""How values are spelled, ordered and matched, for categories, classes and column names alike."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime
from functools import cached_property

import numpy as np

from nbviz.arrays import Ints, Mask

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip

_CALENDAR = {name: f" {at:02}" for at, name in enumerate((*WEEKDAYS, *MONTHS))}
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_WHOLE = re.compile(r"(?<![\d.])\d+")
_BOUND = re.compile(r"^[<>≤≥=\[( ]+(?=\d)")
_POINT_ZERO = re.compile(r"(?<=\d)\.0+$")


def spell(value: object) -> str:
    """A value as a category's or a class's name. Whole floats lose their point: 1.0 is "1"."""
    if isinstance(value, float | np.floating) and (whole := float(value)).is_integer():
        return str(int(whole) if abs(whole) < 1e16 else whole)
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def loosely(name: str) -> str:
    """What is left of a name without spaces, letter case and a final ".0"."""
    if name.isascii() and name.isalnum():
        return name.lower()
    folded = "".join(unicodedata.normalize("NFKC", name).casefold().split())
    return _POINT_ZERO.sub("", folded) if "." in folded else folded


def natural(name: str) -> tuple[float, str, str]:
    """Sorts as people read: "2" before "10", alone, within a name, or at the start of a range.

    Weekdays and months keep the calendar's order, before other words.
    """
    if name.isalpha():
        return (np.inf, _CALENDAR.get(name, name), "")
    padded = _WHOLE.sub(lambda digits: digits[0].zfill(20), _BOUND.sub("", name))
    return (float(name) if _NUMBER.fullmatch(name) else np.inf, padded, name)


class Vocabulary:
    """Distinct names in a fixed order."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = tuple(names)

    @classmethod
    def ordered(cls, names: Iterable[str]) -> "Vocabulary":
        """Numbers by size, then words, so that the order of the rows leaves no trace."""
        return cls(sorted(set(names), key=natural))

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def position(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self.names)}

    @cached_property
    def _alike(self) -> tuple[dict[str, int], list[int]]:
        """The first position of each loose spelling, and for each name the next like it, or -1."""
        first: dict[str, int] = {}
        following = [-1] * len(self)
        for at in reversed(range(len(self))):
            following[at] = first.get(key := loosely(self.names[at]), -1)
            first[key] = at
        return first, following

    def locate(self, names: Iterable[str]) -> Ints:
        """The position of each name spelled exactly so, or -1."""
        return np.array([self.position.get(name, -1) for name in names], dtype=np.intp)

    def match(
        self, wanted: "Vocabulary", among: Mask | None = None, exact: Ints | None = None
    ) -> Ints:
        """The position of each wanted name, exactly or else loosely, or -1.

        Only the names that `among` marks can be matched. `exact` is what `locate` would give.
        """
        if exact is None:
            exact = np.arange(len(self)) if wanted is self else self.locate(wanted.names)
        places = exact.copy()
        if among is not None:
            places = np.where(np.append(among, False)[places], places, -1)
        for at in np.flatnonzero(places < 0):
            first, following = self._alike
            place = first.get(loosely(wanted.names[at]), -1)
            while place >= 0 and among is not None and not among[place]:
                place = following[place]
            places[at] = place
        return places
