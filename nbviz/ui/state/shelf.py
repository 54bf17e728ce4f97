"""What the server keeps in memory, so that a refresh loses nothing. None of it touches the disk."""

import secrets
import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from cachetools import TTLCache

from nbviz.project.caches import HOURS
from nbviz.project.files import File
from nbviz.project.project import Project
from nbviz.storage import archive

MAX_BYTES, MAX_UPLOADS = 1_000_000_000, 32
MAX_RECORDS = 1000

Held = TypeVar("Held")
Plain = dict[str, Any]


class Shelf(Generic[Held]):
    """Bounded in number, size and age. What was used longest ago leaves first."""

    def __init__(
        self,
        most: int,
        size: Callable[[Held], int] = lambda _: 0,
        max_bytes: int = MAX_BYTES,
        seconds: float = HOURS * 3600,
    ) -> None:
        def weight(held: Held) -> int:
            return min(max(size(held), max_bytes // most), max_bytes)

        self._held: TTLCache[str, Held] = TTLCache(max_bytes, seconds, getsizeof=weight)
        self._lock = threading.Lock()

    def put(self, key: str, held: Held) -> None:
        with self._lock:
            self._held[key] = held

    def get(self, key: str) -> Held | None:
        with self._lock:
            return self._held.get(key)

    def expire(self) -> None:
        with self._lock:
            self._held.expire()


_CONTENTS: Shelf[bytes] = Shelf(MAX_UPLOADS, len)  # By digest.
LINKS: Shelf[Plain] = Shelf(MAX_RECORDS)  # A project, by the token in its URL.
# Which project is open, all of them, and what was last saved of each.
TABS: Shelf[tuple[str, dict[str, Plain], dict[str, str]]] = Shelf(MAX_RECORDS)


def shelved(project: Project) -> Plain:
    """A copy that names its files, whose contents are kept within their own bounds."""

    def place(file: File) -> str:
        _CONTENTS.put(file.digest, file.content)
        return file.digest

    return archive.index_of(project, place)


def unshelved(plain: Plain | None) -> Project | None:
    """A project of one's own again, unless one of its files has left."""

    def fetch(digest: str) -> bytes:
        if (content := _CONTENTS.get(digest)) is None:
            raise LookupError
        return content

    try:
        return None if plain is None else archive.project_from(plain, fetch)
    except LookupError:
        return None


def expire() -> None:
    for shelf in (_CONTENTS, LINKS, TABS):
        shelf.expire()


def new_token() -> str:
    return secrets.token_urlsafe(24)
