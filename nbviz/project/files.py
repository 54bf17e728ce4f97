"""A file in memory, under the name that its owner gave it."""

import hashlib
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path

from nbviz.model.saved import Saved
from nbviz.table.reading.source import contents


class File:
    """Not a dataclass, which msgspec would write out with its content."""

    def __init__(self, name: str, content: bytes) -> None:
        self.name, self.content = name, content

    @classmethod
    def read(cls, path: str | Path) -> "File":
        return cls(Path(path).name, contents(path))

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, File) and (self.name, self.digest) == (other.name, other.digest)

    def __deepcopy__(self, _: object) -> "File":
        """It never changes, so copies of a project share it."""
        return self


class ModelFile(File):
    """The file of a saved model, which `load` opens when it is first needed."""

    def __init__(self, name: str, content: bytes, load: Callable[[bytes], Saved]) -> None:
        super().__init__(name, content)
        self._load = load

    @cached_property
    def saved(self) -> Saved:
        return self._load(self.content)


@cache
def shipped(path: Path) -> File:
    return File(path.name, path.read_bytes())
