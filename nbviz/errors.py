"""The one error that users see, and the notes that record every decision made for them."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from nbviz.wording import counted, listed

MAX_NOTED_VALUES = 100_000  # Notes that add up keep this many different values, and no more.


class InputError(ValueError):
    """The input cannot be used. The message names the cause and, where there is one, the remedy."""


class NoteWarning(UserWarning):
    """The category under which public functions repeat their notes."""


@dataclass(frozen=True)
class Count:
    """What a note counts, so that the notes on the chunks of a file add up to one.

    `template` may hold {count} and {values}. Without `times`, the count is that of the values.
    """

    template: str
    noun: str = "value"
    times: int | None = None
    values: tuple[str, ...] = ()

    def note(self, column: str | None) -> "Note":
        count = counted(len(self.values) if self.times is None else self.times, self.noun)
        message = self.template.format(count=count, values=listed(self.values))
        if len(self.values) == MAX_NOTED_VALUES:
            message += f" Different values were counted up to {MAX_NOTED_VALUES:,}."
        return Note(column, message, self)

    def plus(self, other: "Count") -> "Count":
        times = None if self.times is None else self.times + (other.times or 0)
        values = tuple(dict.fromkeys(self.values + other.values))[:MAX_NOTED_VALUES]
        return replace(self, times=times, values=values)


@dataclass(frozen=True)
class Note:
    """A decision or a doubt, about one column or (with `column=None`) the whole table."""

    column: str | None
    message: str
    count: Count | None = field(default=None, compare=False, repr=False)

    def __str__(self) -> str:
        return self.message if self.column is None else f"{self.column}: {self.message}"


def added_up(notes: Iterable[Note]) -> list[Note]:
    """Notes on separate rows, each said once, with its count over all of them."""
    merged: dict[tuple[str | None, str], Note] = {}
    for note in notes:
        key = (note.column, note.count.noun + note.count.template if note.count else note.message)
        earlier = merged[key].count if key in merged else None
        merged[key] = earlier.plus(note.count).note(note.column) if earlier and note.count else note
    return list(merged.values())


def warn(notes: Iterable[Note]) -> None:
    """Repeat notes as warnings at the caller of a public function.

    Nothing else warns: warnings are global to the process, and dashboard visitors are threads.
    """
    for note in notes:
        warnings.warn(str(note), NoteWarning, stacklevel=3)
