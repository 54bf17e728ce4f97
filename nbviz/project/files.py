"""A file in memory, under the name that its owner gave it."""

import hashlib
from functools import cache, cached_property
from pathlib import Path

from nbviz.errors import InputError


class File:
    """Not a dataclass, which msgspec would write out with its content."""

    def __init__(self, name: str, content: bytes) -> None:
        self.name, self.content = name, content

    @classmethod
    def read(cls, path: str | Path) -> "File":
        try:
            return cls(Path(path).name, Path(path).expanduser().read_bytes())
        except OSError as problem:
            raise InputError(f"Cannot read '{path}': {problem.strerror}.") from problem

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, File) and (self.name, self.digest) == (other.name, other.digest)


@cache
def shipped(path: Path) -> File:
    return File(path.name, path.read_bytes())
