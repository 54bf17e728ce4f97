"""The classes' names, and the one order in which people are shown them."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Self

from nbviz.arrays import Floats, Ints, Labels
from nbviz.table.names import natural, spell
from nbviz.table.scales import Scale


class Classes(tuple[str, ...]):
    """The names by position, which is scikit-learn's order: "grade 10" before "grade 2".

    Arrays and files go by position. Whatever is shown goes by `order`, and so do colours and sides.
    """

    order: tuple[int, ...]  # The positions, from the class that is shown first to the last.

    def __new__(cls, names: Iterable[str], order: Iterable[int] | None = None) -> Self:
        """Without an `order`, they are shown as people read them: "grade 2" before "grade 10"."""
        classes = super().__new__(cls, names)
        classes.order = tuple(_as_read(classes) if order is None else order)
        return classes

    @classmethod
    def of(cls, labels: Labels, given: Sequence[str] = ()) -> Self:
        """In any `given` order. Else labels that are numbers are sorted by size already."""
        names = tuple(map(spell, labels))
        are_words = labels.dtype.kind in "OU"
        return cls(names, _as_read(names, given) if are_words or given else range(len(names)))

    @cached_property
    def shown(self) -> tuple[str, ...]:
        """The names in order."""
        return tuple(self[at] for at in self.order)

    def place(self, position: int) -> int:
        """How many classes are shown before this one."""
        return self.order.index(position)

    def renamed(self, called: Callable[[str], str]) -> "Classes":
        """The same classes in the same order, under other names."""
        return Classes(map(called, self), self.order)

    def largest_first(self, sizes: Floats | Ints) -> list[int]:
        """Every position, given a size for each. Classes of equal size stay in order."""
        return sorted(self.order, key=lambda at: -sizes[at])

    def largest(self, sizes: Floats | Ints, most: int) -> list[int]:
        """The positions of so many of the largest classes, in order."""
        return sorted(self.largest_first(sizes)[:most], key=self.place)


def _as_read(names: Sequence[str], given: Sequence[str] = ()) -> list[int]:
    by_name = sorted(range(len(names)), key=lambda at: natural(names[at]))
    return [by_name[at] for at in Scale.of(names, given).order([names[at] for at in by_name])]
