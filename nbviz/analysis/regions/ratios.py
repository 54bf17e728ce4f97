"""A grid's counts in words: red : blue = 1:19."""

from collections.abc import Sequence
from dataclasses import dataclass

from nbviz.analysis.regions.grid import Grid
from nbviz.arrays import Ints
from nbviz.errors import InputError
from nbviz.table.classes import Classes
from nbviz.table.names import Vocabulary, spell
from nbviz.wording import apart, listed, number, shortened

MAX_PARTS = 4


@dataclass(frozen=True)
class Ratios:
    """A few classes are written side by side. Of many, or if asked, one is set against the rest."""

    names: Classes
    order: tuple[int, ...]
    focus: int | None  # Of many classes, the one that every cell is about, if one was named.

    @classmethod
    def of(cls, grid: Grid, first: Sequence[object] | None = None) -> "Ratios":
        """The classes in `first` lead, and the others follow in their own order."""
        wanted = Vocabulary(map(spell, () if first is None else first))
        leading = Vocabulary(grid.training.names).match(wanted).tolist()
        if -1 in leading:
            raise InputError(f"The order may name only the classes {listed(grid.names.shown)}.")
        order = tuple(dict.fromkeys([*leading, *grid.names.order]))
        return cls(grid.names, order, leading[0] if leading and len(order) > 2 else None)

    @property
    def whole(self) -> bool:
        """Whether every class has its own part."""
        return len(self.names) <= MAX_PARTS and self.focus is None

    @property
    def varying(self) -> bool:
        """Whether each cell is about a class of its own, of more than two."""
        return len(self.names) > 2 and self.focus is None

    def heading(self, at: int | None = None) -> str:
        """`at` is the class against the rest, where there are many."""
        names = apart(self.names, 18)
        if self.whole:
            return " : ".join(names[position] for position in self.order)
        at = self.focus if at is None else at
        return "rows" if at is None else f"{names[at]} : the rest"

    def written(self, counts: Ints, at: int, *, short: bool = False) -> str:
        parts = counts[list(self.order)] if self.whole else [counts[at], counts.sum() - counts[at]]
        return ":".join(map(short_count if short else "{:,}".format, map(int, parts)))

    def named(self, counts: Ints, at: int) -> str:
        """red : blue = 1:19"""
        return f"{self.heading(at)} = {self.written(counts, at)}"


def short_count(count: int) -> str:
    return str(count) if count < 10_000 else f"{number(count / 1000)}k"


def cell_name(grid: Grid, across: int, up: int) -> str:
    """x in [0, 2), colour is red"""
    parts = []
    for axis, at in ((grid.across, across), (grid.up, up)):
        name, label = shortened(axis.feature.name, 40), shortened(axis.labels[at], 50)
        parts.append(f"{name} {'is' if axis.edges is None else 'in'} {label}")
    return ", ".join(parts)
