"""Where a file's JSON is brought up to the newest version of its format, or is refused."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from nbviz.errors import InputError

Json = dict[str, Any]


@dataclass(frozen=True)
class Format:
    name: str  # As a file states it.
    noun: str  # What a message calls such a file.
    migrations: Sequence[Callable[[Json], Json]]  # From version 1 on.

    @property
    def version(self) -> int:
        return len(self.migrations) + 1

    @property
    def heading(self) -> Json:
        """The fields with which every file starts."""
        return {"format": self.name, "version": self.version}

    def states_itself(self, document: Any) -> bool:
        return isinstance(document, dict) and document.get("format") == self.name

    def upgraded(self, document: Json) -> Json:
        """It may change `document` on the way."""
        version = document.get("version")
        if type(version) is not int or version < 1:
            raise self.damaged("it has no version")
        if version > self.version:
            raise InputError(
                f"This {self.noun} was saved by a newer nbviz, in format version {version}. This "
                f"one reads up to version {self.version}: upgrade nbviz to open it."
            )
        with self.checking():
            for migrate in self.migrations[version - 1 :]:
                document = migrate(document)
        return document | self.heading

    @contextmanager
    def checking(self) -> Iterator[None]:
        """Within it, a field that is absent or of the wrong type means damage."""
        try:
            yield
        except KeyError as problem:
            raise self.damaged(f"{problem} is missing or unknown") from problem
        except (AttributeError, OverflowError, TypeError, ValueError) as problem:
            raise self.damaged(str(problem)[:300].rstrip(".")) from problem

    def damaged(self, why: str) -> InputError:
        return InputError(
            f"This {self.noun} is damaged: {why}. Use another copy, or save it again."
        )
