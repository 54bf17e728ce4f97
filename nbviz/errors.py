"""The one error that users see, and the notes that record every decision made for them."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass


class InputError(ValueError):
    """The input cannot be used. The message names the cause and, where there is one, the remedy."""


class NoteWarning(UserWarning):
    """The category under which public functions repeat their notes."""


@dataclass(frozen=True)
class Note:
    """A decision or a doubt, about one column or (with `column=None`) the whole table."""

    column: str | None
    message: str

    def __str__(self) -> str:
        return self.message if self.column is None else f"{self.column}: {self.message}"


def warn(notes: Iterable[Note]) -> None:
    """Repeat notes as warnings at the caller of a public function.

    Nothing else warns: warnings are global to the process, and dashboard visitors are threads.
    """
    for note in notes:
        warnings.warn(str(note), NoteWarning, stacklevel=3)
