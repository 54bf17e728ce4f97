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
    if type(value) is str:
        return value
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
    if name[:1].isalpha():
        return (np.inf, _WHOLE.sub(_padded, name), name)
    size = float(name) if _NUMBER.fullmatch(name) else np.inf
    return (size, _WHOLE.sub(_padded, _BOUND.sub("", name)), name)


def _padded(digits: re.Match[str]) -> str:
    return digits[0].zfill(20)


class Vocabulary:
    """Distinct names in a fixed order."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = tuple(names)

    @classmethod
    def ordered(cls, names: Iterable[str]) -> "Vocabulary":
        """Numbers by size, then words, so that the order of the rows leaves no trace."""
        return cls(sorted(dict.fromkeys(names), key=natural))

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def position(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self.names)}

    @cached_property
    def _alike(self) -> tuple[dict[str, int], list[int]]:
        """The first position of each loose spelling, and for each name the next like it, or -1."""
        keys = [*map(loosely, self.names)]
        first = dict(zip(keys[::-1], range(len(keys))[::-1], strict=True))
        following = [-1] * len(keys)
        if len(first) < len(keys):
            later: dict[str, int] = {}
            for at in reversed(range(len(keys))):
                following[at], later[keys[at]] = later.get(keys[at], -1), at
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
