"""The work that one space keeps, and the links that give copies of it.

See docs/developing/formats.md.
"""

import json
import re
import secrets
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import lru_cache

import msgspec
from msgspec import Struct

from nbviz.errors import InputError
from nbviz.project.files import File
from nbviz.project.project import Project
from nbviz.storage import archive
from nbviz.storage.door import Json
from nbviz.storage.folder import CONTENT, Folder, bytes_in_memory, new_key
from nbviz.storage.talks import Talk
from nbviz.wording import listed, numbered

FORMAT, VERSION = "nbviz-work", 1
MAX_PROJECTS, MAX_BYTES = 200, 10_000_000_000  # Of one space.
MAX_IN_MEMORY = 1_000_000_000  # Bytes that are on no disk, of all spaces together.
_WORK, _SHARED = ".work", ".shared"
_NO_TIPS = "tips.off"
_KEY = re.compile(r"[0-9a-z_]{1,64}")


class Entry(Struct, frozen=True):
    """A record's first line: all that a list needs to know of it. The project is on the second."""

    name: str
    changed: datetime
    revision: str = ""  # New with each change, so that a tab can tell that another made one.
    files: list[str] = []  # Their digests.
    secret: str = ""  # Of the link, in a shared record.


_UNREADABLE = Entry("(cannot be opened)", datetime.fromtimestamp(0, UTC))


class _Versioned(Struct):
    version: int


def is_key(text: str) -> bool:
    """Whether text from an address can name a space or a piece of work, and nothing else."""
    return _KEY.fullmatch(text) is not None


def size_in_words(size: float) -> str:
    if size >= 1e9:
        return f"{size / 1e9:.3g} GB"
    return f"{size / 1e6:.3g} MB" if size >= 1e6 else f"{size / 1e3:.0f} kB"


class Space:
    """Each piece of work is a record under its key. Records share the files that they name."""

    def __init__(self, folder: Folder) -> None:
        self.folder, self.talk = folder, Talk(folder)

    def entry(self, key: str) -> Entry | None:
        return self._entry(key + _WORK) if is_key(key) else None

    def entries(self) -> dict[str, Entry]:
        """By key, the last changed first."""
        keys = (name.removesuffix(_WORK) for name in self.folder.sizes() if name.endswith(_WORK))
        found = [(key, entry) for key in keys if (entry := self.entry(key))]
        return dict(sorted(found, key=lambda pair: pair[1].changed, reverse=True))

    def sizes(self) -> dict[str, int]:
        """The bytes of each piece of work, by key. A file that two hold counts for both."""
        sizes = self.folder.sizes()
        return {
            key: sizes.get(key + _WORK, 0) + sum(sizes.get(d + CONTENT, 0) for d in entry.files)
            for key, entry in self.entries().items()
        }

    @property
    def size(self) -> int:
        return sum(self.folder.sizes().values())

    @property
    def wants_tips(self) -> bool:
        return self.folder.read(_NO_TIPS) is None

    def stop_tips(self) -> None:
        """For all of its work, and all that is yet to come."""
        with self.folder.locked():
            self.folder.write({_NO_TIPS: b""})

    def unused_name(self, name: str) -> str:
        taken = {entry.name for entry in self.entries().values()}
        return next(free for free in numbered(name) if free not in taken)

    def require_room(self, files: Iterable[File], new_project: bool = False) -> None:
        """Nothing is dropped to make room, so the message says what to forget."""
        held, sizes = self.folder.sizes(), self.sizes()
        if new_project and len(sizes) >= MAX_PROJECTS:
            why = f"Your work is at its limit of {MAX_PROJECTS} projects."
            raise InputError(why + self._what_to_forget("oldest", [*reversed(sizes)]))
        more = sum(len(file.content) for file in files if file.digest + CONTENT not in held)
        if more and self.size + more > MAX_BYTES:
            why = f"Your work would pass its limit of {size_in_words(MAX_BYTES)}."
        elif more and self._in_memory and bytes_in_memory() + more > MAX_IN_MEMORY:
            limit = size_in_words(MAX_IN_MEMORY)
            why = f"The work that is in memory only would pass this server's limit of {limit}."
        else:
            return
        largest = sorted(sizes, key=sizes.__getitem__, reverse=True)
        raise InputError(why + self._what_to_forget("largest", largest))

    def read(self, key: str) -> tuple[Entry, Project]:
        return self._read(key + _WORK)

    def write(self, key: str, entry: Entry, index: bytes, files: Iterable[File]) -> None:
        """Call it while the folder is locked. A file that is there already is not written again."""
        contents = {file.digest: file.content for file in files}
        before, held = self.entry(key), self.folder.sizes()
        entry = msgspec.structs.replace(entry, files=[*contents])
        new = {d + CONTENT: content for d, content in contents.items() if d + CONTENT not in held}
        self.folder.write(new | {key + _WORK: _joined(entry, index)})
        if before and set(before.files) - set(contents):
            self._remove_unused()

    def rename(self, key: str, name: str) -> None:
        with self.folder.locked():
            self._copy(key + _WORK, key + _WORK, name=name)

    def forget(self, key: str) -> None:
        """Delete it, its link, and the files that no other work holds."""
        with self.folder.locked():
            self.folder.remove(key + _SHARED)
            self.folder.remove(key + _WORK)
            self._remove_unused()

    def share(self, key: str) -> None:
        """Set the work aside as it is now, so that its link never gives what is added later."""
        with self.folder.locked():
            self._copy(key + _WORK, key + _SHARED, secret=new_key())

    def sharing(self, key: str) -> Entry | None:
        return self._entry(key + _SHARED) if is_key(key) else None

    def shared(self, key: str, secret: str) -> tuple[Entry, Project] | None:
        entry = self.sharing(key)
        given = secret.encode(errors="replace")
        if entry and entry.secret and secrets.compare_digest(entry.secret.encode(), given):
            return self._read(key + _SHARED)
        return None

    def withdraw(self, key: str) -> None:
        with self.folder.locked():
            self.folder.remove(key + _SHARED)
            self._remove_unused()

    @property
    def _in_memory(self) -> bool:
        return self.folder.path is None or bool(self.folder.problem)

    def _what_to_forget(self, order: str, keys: list[str]) -> str:
        names = [entry.name for key in keys[:3] if (entry := self.entry(key))]
        return (
            f" Forget some under “Your work”, such as the {order}: {listed(names)}."
            if names
            else ""
        )

    def _entry(self, name: str) -> Entry | None:
        try:
            line = self.folder.read(name, first_line=True)
            return None if line is None else _parsed(line)
        except InputError:
            return _UNREADABLE  # It is listed all the same. Opening it says what is wrong.

    def _lines(self, name: str) -> tuple[Entry, bytes]:
        if (content := self.folder.read(name)) is None:
            raise InputError("It has been forgotten.")
        first, _, second = content.partition(b"\n")
        return _parsed(first), second

    def _read(self, name: str) -> tuple[Entry, Project]:
        entry, line = self._lines(name)
        try:
            index = msgspec.convert(json.loads(line), Json)
        except ValueError as problem:
            raise InputError("Its record is damaged.") from problem
        contents = {digest: _content(self.folder, digest) for digest in entry.files}
        project = archive.project_from(index, lambda digest: contents.get(digest, b""))
        if not {file.digest for file in project.files.values()} <= set(entry.files):
            raise InputError("One of its files is damaged.")
        return entry, project

    def _copy(self, source: str, target: str, **changes: str) -> None:
        entry, line = self._lines(source)
        self.folder.write({target: _joined(msgspec.structs.replace(entry, **changes), line)})

    def _remove_unused(self) -> None:
        """Records are searched as text, so that one from a newer release keeps its files too."""
        names = self.folder.sizes()
        records = [
            read(name) or b""
            for name in names
            if not name.endswith(CONTENT)
            # While a new record waits in memory, the old one on disk still needs its files.
            for read in (self.folder.unwritten.get, self.folder.read_from_disk)
        ]
        for name in names:
            digest = name.removesuffix(CONTENT).encode()
            if name.endswith(CONTENT) and not any(digest in record for record in records):
                self.folder.remove(name)
        self.folder.remove_draft()
        _content.cache_clear()


@lru_cache(maxsize=4)
def _content(folder: Folder, digest: str) -> bytes:
    """Cached, so that the tabs which a refresh leaves behind hold one table between them."""
    content = folder.read(digest + CONTENT) if is_key(digest) else None
    if content is None:
        raise InputError("One of its files is missing.")
    return content


def _joined(entry: Entry, project: bytes) -> bytes:
    first = {"format": FORMAT, "version": VERSION} | msgspec.to_builtins(entry)
    return json.dumps(first).encode() + b"\n" + project


def _parsed(line: bytes) -> Entry:
    try:
        first = json.loads(line)
        if msgspec.convert(first, _Versioned).version <= VERSION:
            return msgspec.convert(first, Entry)
    except ValueError as problem:
        raise InputError("Its record is damaged.") from problem
    raise InputError("It was kept by a newer nbviz: upgrade nbviz to open it.")
