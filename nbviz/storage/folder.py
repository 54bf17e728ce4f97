"""A folder that only its user can read. What its disk refuses stays in memory."""

import errno
import os
import secrets
import shutil
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from weakref import WeakSet

from filelock import FileLock

from nbviz.errors import InputError

CONTENT = ".file"  # Ends the name of a file that is named by its digest, and so never changes.
_LOCK, _DRAFT = "lock", "draft"
_FOLDERS: WeakSet["Folder"] = WeakSet()


def new_key() -> str:
    return secrets.token_hex(16)


def bytes_in_memory() -> int:
    """All that this server holds for want of a disk."""
    return sum(len(content) for folder in _FOLDERS for content in [*folder.unwritten.values()])


class Folder:
    """Files by name. Without a path, all of them stay in memory. Change it only while `locked`."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.unwritten: dict[str, bytes] = {}
        self.problem = ""  # Why the disk refused them.
        self._replaces: dict[str, bytes | None] = {}  # What the disk then had under each name.
        self._threads = threading.Lock()
        _FOLDERS.add(self)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Against other threads and other servers."""
        with self._threads, ExitStack() as stack:
            if self.path:
                with suppress(OSError):  # A disk that refuses this will refuse the writing too.
                    self._make()
                    stack.enter_context(FileLock(self.path / _LOCK, mode=0o600))
            yield

    def sizes(self) -> dict[str, int]:
        """Bytes by name."""
        sizes = {}
        for path in self.path.glob("*.*") if self.path else ():
            with suppress(FileNotFoundError):  # Another tab has just removed it.
                sizes[path.name] = path.stat().st_size
        return sizes | {name: len(content) for name, content in [*self.unwritten.items()]}

    def read(self, name: str, first_line: bool = False) -> bytes | None:
        if (content := self.unwritten.get(name)) is None:
            return self.read_from_disk(name, first_line)
        return content.partition(b"\n")[0] if first_line else content

    def read_from_disk(self, name: str, first_line: bool = False) -> bytes | None:
        if self.path is None:
            return None
        try:
            with (self.path / name).open("rb") as file:
                return file.readline() if first_line else file.read()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as problem:
            raise InputError(f"Cannot read from '{self.path}': {problem.strerror}.") from problem

    def write(self, files: dict[str, bytes]) -> None:
        """Each file whole or not at all. What the disk refused earlier is tried again."""
        self.unwritten |= files
        if self.path is None:
            return
        # Contents go first, and a file that names one reaches the disk only after it.
        for name in sorted(self.unwritten, key=lambda name: not name.endswith(CONTENT)):
            if not self._waits_for_content(name):
                self._try_disk(name)
        for name in self.unwritten.keys() - self._replaces.keys():
            self._replaces[name] = None
            with suppress(InputError):
                self._replaces[name] = self.read_from_disk(name)
        if not self.unwritten:
            self.problem = ""

    def remove(self, name: str) -> None:
        try:
            if self.path and os.path.lexists(self.path / name):
                (self.path / name).unlink()
        except OSError as problem:
            raise InputError(f"Cannot delete from '{self.path}': {problem.strerror}.") from problem
        self.unwritten.pop(name, None)
        self._replaces.pop(name, None)

    def remove_draft(self) -> None:
        """A write that failed or was killed leaves one behind."""
        with suppress(InputError):
            self.remove(_DRAFT)

    def move_into(self, other: "Folder") -> None:
        """Everything. A file whose name is taken there gets a new one, unless it is a content."""
        taken = other.sizes()
        for name in sorted(self.sizes(), key=lambda name: name.endswith(CONTENT)):
            new = _renamed(name) if name in taken and not name.endswith(CONTENT) else name
            if self.path and other.path and name not in self.unwritten:
                (self.path / name).replace(other.path / new)
            else:
                other.unwritten[new] = self.unwritten.pop(name)

    def _make(self) -> None:
        assert self.path is not None
        for folder in (self.path.parent.parent, self.path.parent, self.path):
            folder.mkdir(0o700, parents=True, exist_ok=True)

    def _waits_for_content(self, name: str) -> bool:
        digests = (each.removesuffix(CONTENT) for each in self.unwritten if each.endswith(CONTENT))
        return not name.endswith(CONTENT) and any(
            digest.encode() in self.unwritten[name] for digest in digests
        )

    def _try_disk(self, name: str) -> None:
        assert self.path is not None
        content = self.unwritten[name]
        try:
            self._make()
            if shutil.disk_usage(self.path).free < len(content):  # Or each try would fill it up.
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            self._spare_another_servers(name)
            with (draft := self.path / _DRAFT).open("wb") as file:
                draft.chmod(0o600)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self.path / name)
        except OSError as problem:
            self.problem = problem.strerror or "the disk refused"
            self.remove_draft()
        except InputError:
            self.problem = "it cannot be read either"
        else:
            del self.unwritten[name]
            self._replaces.pop(name, None)

    def _spare_another_servers(self, name: str) -> None:
        """It may have written this file while ours waited in memory. Then both stay."""
        assert self.path is not None
        waited = name in self._replaces and not name.endswith(CONTENT)
        if waited and self.read_from_disk(name) not in (None, self._replaces[name]):
            (self.path / name).rename(self.path / _renamed(name))


def _renamed(name: str) -> str:
    return new_key() + Path(name).suffix
