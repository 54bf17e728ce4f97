"""The one error that users see, and the notes that record every decision made for them."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from nbviz.wording import counted, joined, listed

MAX_NOTED_VALUES = 100_000  # Notes that add up keep this many different values, and no more.
MAX_NAMED_COLUMNS = 12  # In a note that several columns share.
READING = "How the file is read"  # The dashboard's controls for these options:
_READ_OPTIONS = {"sheet", "header_row", "separator", "encoding", "decimal", "missing", "keep_case"}
_KEYWORDS = {
    "shuffle": "groups=False",
    "everything": "everything=True",
}  # Where Python has no keyword of the option's name.

# Where a message is shown. A report is "plain": its reader can set nothing.
Surface = Literal["plain", "page", "command", "python"]


@dataclass(frozen=True)
class Remedy:
    """Advice, as a sentence without its full stop, and the options by which it is followed."""

    advice: str
    options: tuple[str, ...]

    def worded(self, surface: Surface) -> str:
        if surface == "command":
            return f"{self.advice} ({', '.join(map(_flag, self.options))})."
        if surface == "python":
            keywords = (_KEYWORDS.get(option, f"{option}=") for option in self.options)
            return f"{self.advice} ({', '.join(keywords)})."
        if surface == "page" and _READ_OPTIONS.issuperset(self.options):
            return f"{self.advice} under “{READING}”."
        return f"{self.advice}."  # A page puts a button beside any other remedy.


def _flag(keyword: str) -> str:
    """The command line's name for a keyword of Python."""
    return "--" + {"kinds": "kind"}.get(keyword, keyword).replace("_", "-")


def remedy(advice: str, *options: str) -> Remedy:
    return Remedy(advice, options)


class InputError(ValueError):
    """The input cannot be used. The message names the cause and, where there is one, the remedy.

    `str` words it for Python, with any phrase that scikit-learn's checks look for.
    """

    def __init__(self, message: str, remedy: Remedy | None = None, *, sklearn: str = "") -> None:
        super().__init__(message)
        self.message, self.remedy, self._sklearn = message, remedy, sklearn

    def worded(self, surface: Surface) -> str:
        return f"{self.message} {self.remedy.worded(surface)}" if self.remedy else self.message

    def __str__(self) -> str:
        text = self.worded("python")
        return f"{text} (scikit-learn: {self._sklearn})" if self._sklearn else text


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
    remedy: Remedy | None = field(default=None, repr=False)

    def worded(self, surface: Surface) -> str:
        text = f"{self.message} {self.remedy.worded(surface)}" if self.remedy else self.message
        return text if self.column is None else f"{self.column}: {text}"

    def __str__(self) -> str:
        return self.worded("plain")


def added_up(notes: Iterable[Note]) -> list[Note]:
    """Notes on separate rows, each said once, with its count over all of them."""
    merged: dict[tuple[str | None, str], Note] = {}
    for note in notes:
        key = (note.column, note.count.noun + note.count.template if note.count else note.message)
        earlier = merged[key].count if key in merged else None
        merged[key] = earlier.plus(note.count).note(note.column) if earlier and note.count else note
    return list(merged.values())


def said_once(notes: Iterable[Note]) -> list[Note]:
    """For a reader: a note that several columns share names them all, and none comes twice."""
    alike: dict[tuple[bool, str], list[Note]] = {}
    for note in dict.fromkeys(notes):
        alike.setdefault((note.column is None, note.message), []).append(note)
    return [
        replace(same[0], column=_columns_of(same)) if len(same) > 1 else same[0]
        for same in alike.values()
    ]


def _columns_of(notes: list[Note]) -> str:
    names = [str(note.column) for note in notes[:MAX_NAMED_COLUMNS]]
    if len(notes) > len(names):
        names.append(counted(len(notes) - len(names), "more column"))
    return joined(names)


def warn(notes: Iterable[Note]) -> None:
    """Repeat notes as warnings at the caller of a public function.

    Nothing else warns: warnings are global to the process, and dashboard visitors are threads.
    """
    for note in notes:
        warnings.warn(note.worded("python"), NoteWarning, stacklevel=3)
