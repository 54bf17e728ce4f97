"""Collecting notes about columns, so that a wide table gets one note a kind and not thousands."""

from dataclasses import replace

from nbviz.errors import Count, Note, Remedy
from nbviz.wording import counted, listed

_MOST_ALIKE = 5


class ColumnNotes:
    def __init__(self) -> None:
        self._by_kind: dict[str, list[Note]] = {}

    def add(self, kind: str, column: str, message: str, remedy: Remedy | None = None) -> None:
        self._by_kind.setdefault(kind, []).append(Note(column, message, remedy=remedy))

    def count(self, kind: str, column: str, count: Count) -> None:
        self._by_kind.setdefault(kind, []).append(count.note(column))

    def extend(self, other: "ColumnNotes") -> None:
        for kind, notes in other._by_kind.items():
            self._by_kind.setdefault(kind, []).extend(notes)

    def notes(self) -> list[Note]:
        notes = []
        for alike in self._by_kind.values():
            if len(alike) <= _MOST_ALIKE:
                notes += alike
                continue
            first, *others = alike
            names = listed(note.column for note in others)
            more = f"Likewise in {counted(len(others), 'other column')}: {names}."
            notes.append(replace(first, message=f"{first.message} {more}", count=None))
        return notes
