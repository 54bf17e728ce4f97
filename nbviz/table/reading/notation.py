"""How a file writes its values. A model keeps this, to settle what another file leaves open."""

import re
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from nbviz.errors import Note
from nbviz.table.names import loosely

# What a cell that shows 35% is read as: 35 in "points", and 0.35 as a "share".
Percent = Literal["points", "share"]
Side = Literal["debit", "credit"]
Value = TypeVar("Value")


@dataclass(frozen=True)
class Notation:
    """Each pair starts with a column's name."""

    separator: str | None = None
    decimal: str | None = None  # Only if the file or the user settled it.
    day_first: tuple[tuple[str, bool], ...] = ()
    first_year: tuple[tuple[str, int], ...] = ()  # Of the hundred that two-digit years lie in.
    negative: tuple[tuple[str, Side], ...] = ()  # The side of a ledger that lies below 0.
    percent: tuple[tuple[str, Percent], ...] = ()
    gap_words: tuple[str, ...] = ()  # Such as "NA", where it is missing among words too.
    kept_words: tuple[tuple[str, str], ...] = ()  # Such as "NA", where it is Namibia.
    notes: tuple[int, ...] = ()  # The `checksum` of each note on reading the file.

    def with_notes(self, notes: Iterable[Note]) -> "Notation":
        return replace(self, notes=tuple(sorted(set(map(checksum, notes)))))


@dataclass(frozen=True)
class Known:
    """What a model knows of a file before it is read."""

    notation: Notation
    columns: tuple[tuple[str, str], ...] = ()  # Matched by hand: its name, and the file's.
    flags: frozenset[str] = frozenset()  # Its columns of 0 and 1.

    def under(self, names: Mapping[str, str]) -> "Known":
        """With the file's names for the columns. `names` gives them for the model's."""
        flags = frozenset(names[name] for name in self.flags if name in names)
        notation = replace(
            self.notation,
            day_first=renamed(self.notation.day_first, names),
            first_year=renamed(self.notation.first_year, names),
            negative=renamed(self.notation.negative, names),
            kept_words=renamed(self.notation.kept_words, names),
        )
        return replace(self, notation=notation, flags=flags)


def renamed(
    pairs: tuple[tuple[str, Value], ...], names: Mapping[str, str]
) -> tuple[tuple[str, Value], ...]:
    alike = {loosely(old): new for old, new in names.items()}
    return tuple(
        (names.get(name) or alike.get(loosely(name), name), value) for name, value in pairs
    )


def checksum(note: Note) -> int:
    """The same for two notes that differ only in how many cells they count, or in an example."""
    if note.remedy and note.remedy.options == ("decimal",):
        note = replace(note, message=re.sub("[0-9]", "", note.message))
    wording = [note.count.template, *sorted(note.count.values)] if note.count else [note.message]
    return zlib.crc32(repr([note.column, *wording]).encode())
