"""A project that is open in one tab, and is kept in step with its record."""

import threading
from datetime import UTC, datetime

from nbviz.errors import InputError
from nbviz.project.project import Project
from nbviz.project.workspace import settle
from nbviz.storage.folder import new_key
from nbviz.storage.snapshot import Snapshot
from nbviz.storage.space import Entry, Space


class Kept:
    """It never writes over a change that it has not seen. It becomes a copy instead."""

    def __init__(self, space: Space, key: str, project: Project, revision: str | None = None):
        """Without a revision it has no record, and gets one when it is first changed."""
        self.space, self.key, self.project = space, key, project
        self._revision, self._last = revision, Snapshot.of(project)
        self._keeping = threading.Lock()  # A run that was cut off may still be at it.

    @classmethod
    def opened(cls, space: Space, key: str) -> "Kept":
        entry, project = space.read(key)
        return cls(space, key, settle(project).project, entry.revision)

    @classmethod
    def added(cls, space: Space, key: str, project: Project, name: str) -> "Kept":
        kept = cls(space, key, project)
        with space.folder.locked():
            if space.entry(key) is None:
                kept._write(kept._last, _changed_now(space.unused_name(name)))
                return kept
        return cls.opened(space, key)

    @property
    def is_example(self) -> bool:
        """Whether it is the work that an example opens, which its address describes."""
        return self.key == self.project.example

    @property
    def is_forgotten(self) -> bool:
        return not self.is_example and self.space.entry(self.key) is None

    @property
    def is_behind(self) -> bool:
        entry = self.space.entry(self.key)
        return entry is not None and entry.revision != self._revision

    def keep(self) -> bool:
        """Write what has changed. True if another tab changed it first, so that this is a copy."""
        with self._keeping:
            now, key = Snapshot.of(self.project), self.key
            changed = now.choices != self._last.choices
            if now == self._last or not (changed or self.space.entry(key)):
                return False
            with self.space.folder.locked():
                if changed:
                    self._keep_change(now)
                elif (entry := self.space.entry(key)) and entry.revision == self._revision:
                    self._write(now, entry)
            return self.key != key

    def _keep_change(self, now: Snapshot) -> None:
        entry = self.space.entry(self.key)
        if entry is None:
            if self.is_example:  # Any other work without a record has been forgotten.
                self._write(now, _changed_now(self.project.title))
        elif entry.revision == self._revision:
            self._write(now, _changed_now(entry.name))
        elif self._is_kept(now):  # Two tabs have made the same change.
            self._revision, self._last = entry.revision, now
        else:
            self.key = new_key()
            self._write(now, _changed_now(self.space.unused_name(entry.name)))

    def _is_kept(self, now: Snapshot) -> bool:
        try:
            return Snapshot.of(self.space.read(self.key)[1]).choices == now.choices
        except InputError:
            return False

    def _write(self, now: Snapshot, entry: Entry) -> None:
        self.space.write(self.key, entry, now.as_json(self._last), now.files)
        self._revision, self._last = entry.revision, now


def _changed_now(name: str) -> Entry:
    return Entry(name, datetime.now(UTC), new_key())
