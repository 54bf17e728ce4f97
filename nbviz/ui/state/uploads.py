"""Uploads kept in the server's memory, so that a refresh loses nothing. None touches the disk."""

import hashlib
import secrets
import threading
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from cachetools import TTLCache

MAX_BYTES = 1_000_000_000
MAX_UPLOADS = 32
HOURS = 12


@dataclass(frozen=True)
class File:
    name: str
    content: bytes = field(repr=False)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()


@dataclass(frozen=True)
class Upload:
    """A table, a saved model or both, and what the visitor chose for them."""

    table: File | None = None
    model: File | None = None
    values: dict[str, Any] = field(default_factory=dict)
    extras: dict[str, File] = field(default_factory=dict)  # Such as a file to score.

    @property
    def size(self) -> int:
        files = (self.table, self.model, *self.extras.values())
        return sum(len(file.content) for file in files if file)


class Shelf:
    """Bounded in size, number and age. What was used longest ago leaves first."""

    def __init__(self, max_bytes: int = MAX_BYTES, seconds: float = HOURS * 3600) -> None:
        def weight(upload: Upload) -> int:
            return min(max(upload.size, max_bytes // MAX_UPLOADS), max_bytes)

        self._uploads: TTLCache[str, Upload] = TTLCache(max_bytes, seconds, getsizeof=weight)
        self._lock = threading.Lock()

    def put(self, token: str, upload: Upload) -> None:
        with self._lock:
            self._uploads[token] = upload

    def get(self, token: str) -> Upload | None:
        with self._lock:
            self._uploads.expire()
            return self._uploads.get(token)


def new_token() -> str:
    return secrets.token_urlsafe(24)


SHELF = Shelf()
