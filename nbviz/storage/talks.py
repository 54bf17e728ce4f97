"""The one talk of a space. See docs/developing/formats.md."""

import json
from collections.abc import Callable, Sequence
from functools import lru_cache

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from nbviz.errors import InputError
from nbviz.project.talk import Item
from nbviz.storage.door import Format, Json
from nbviz.storage.folder import Folder, new_key

FORMAT = Format("nbviz-talk", "talk", ())
MAX_SLIDES, MAX_BYTES = 200, 40_000_000
_SUFFIX = ".talk"
_NAME = f"space{_SUFFIX}"


class _Record(Struct):
    items: list[Item]


class Talk:
    """Each change is made to what is kept now, so that two tabs lose nothing of each other's."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def items(self) -> list[Item]:
        """A space that took another's work over has that one's record too."""
        records = (_parsed(self._folder.read(name) or b"") for name in self._names())
        return [*{item.id: item for record in records for item in record}.values()]

    def change(self, edit: Callable[[list[Item]], list[Item]]) -> list[Item]:
        with self._folder.locked():
            before = self.items()
            if (items := edit([*before])) == before:
                return items
            content = json.dumps(FORMAT.heading | msgspec.to_builtins(_Record(items))).encode()
            if len(items) > len(before) and (len(items) > MAX_SLIDES or len(content) > MAX_BYTES):
                raise InputError(
                    f"The talk would pass its limit of {MAX_SLIDES} slides or {MAX_BYTES / 1e6:g} "
                    "MB. Download it under Share, and then remove some slides."
                )
            self._folder.write({_NAME: content})
            for name in self._names()[1:]:
                self._folder.remove(name)
            return items

    def of_work(self, key: str) -> list[Item]:
        """The slides that its project file carries. A key means nothing outside its space."""
        return [replace(item, works=[]) for item in self.items() if key in item.works]

    def take_in(self, key: str, carried: Sequence[Item]) -> None:
        """Add the slides of a project that was opened. One that is here already is not repeated."""

        def joined(items: list[Item]) -> list[Item]:
            by_id = {item.id: item for item in items}
            for new in carried:
                known = by_id.get(new.id)
                if known and known.slide == new.slide:
                    by_id[new.id] = replace(known, works=[*dict.fromkeys([*known.works, key])])
                else:
                    name = new_key() if known else new.id
                    by_id[name] = replace(new, id=name, works=[key])
            return [*by_id.values()]

        self.change(joined)

    def forget(self, key: str) -> None:
        """Remove the slides that belong to no other work."""
        self.change(
            lambda items: [
                replace(item, works=[other for other in item.works if other != key])
                for item in items
                if item.works != [key]
            ]
        )

    def discard(self) -> None:
        """Delete the talk, even if it cannot be read."""
        with self._folder.locked():
            for name in self._names():
                self._folder.remove(name)

    def _names(self) -> list[str]:
        names = (name for name in self._folder.sizes() if name.endswith(_SUFFIX))
        return sorted(names, key=lambda name: (name != _NAME, name))


@lru_cache(maxsize=2)
def _parsed(content: bytes) -> list[Item]:
    try:
        record = msgspec.convert(json.loads(content), Json)
    except (ValueError, RecursionError) as problem:
        raise FORMAT.damaged("it is not valid JSON") from problem
    record = FORMAT.upgraded(record)
    with FORMAT.checking():
        return msgspec.convert(record, _Record).items
