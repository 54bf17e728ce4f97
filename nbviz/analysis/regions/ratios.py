"""A grid's counts in words: red : blue = 1:19."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nbviz.analysis.regions.grid import Grid
from nbviz.arrays import Ints
from nbviz.errors import InputError
from nbviz.table.names import Vocabulary, spell
from nbviz.wording import listed, number, shortened

MOST_PARTS = 4  # With more classes, a ratio is the majority against the rest.


@dataclass(frozen=True)
class Ratios:
    names: tuple[str, ...]
    order: tuple[int, ...]

    @classmethod
    def of(cls, grid: Grid, first: Sequence[object] | None = None) -> "Ratios":
        """The classes in `first` lead, and the others follow in their own order."""
        wanted = Vocabulary(map(spell, () if first is None else first))
        leading = Vocabulary(grid.names).match(wanted).tolist()
        if -1 in leading:
            raise InputError(f"The order may name only the classes {listed(grid.names)}.")
        return cls(grid.names, tuple(dict.fromkeys([*leading, *range(len(grid.names))])))

    @property
    def whole(self) -> bool:
        """Whether every class has its own part."""
        return len(self.names) <= MOST_PARTS

    @property
    def heading(self) -> str:
        if not self.whole:
            return "majority : the rest"
        return " : ".join(shortened(self.names[at], 18) for at in self.order)

    def written(self, counts: Ints, *, short: bool = False) -> str:
        top = counts.max()
        parts = counts[list(self.order)] if self.whole else np.array([top, counts.sum() - top])
        return ":".join(map(short_count if short else "{:,}".format, parts.tolist()))

    def named(self, counts: Ints) -> str:
        """red : blue = 1:19"""
        top = shortened(self.names[int(counts.argmax())], 24)
        return f"{self.heading if self.whole else f'{top} : the rest'} = {self.written(counts)}"


def short_count(count: int) -> str:
    return str(count) if count < 10_000 else f"{number(count / 1000)}k"


def cell_name(grid: Grid, across: int, up: int) -> str:
    """x in [0, 2), colour is red"""
    parts = []
    for axis, at in ((grid.across, across), (grid.up, up)):
        name, label = shortened(axis.feature.name, 40), shortened(axis.labels[at], 50)
        parts.append(f"{name} {'is' if axis.edges is None else 'in'} {label}")
    return ", ".join(parts)
