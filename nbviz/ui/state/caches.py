"""Parsed tables and the results worked out from them. Visitors with the same bytes share both."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from cachetools import LRUCache, TTLCache

from nbviz.model import saving
from nbviz.table.reader import ReadOptions, Table, read
from nbviz.table.schema import Schema
from nbviz.ui.state.uploads import HOURS, File

MAX_TABLES = 12
MAX_CELLS = 120_000_000  # Of all parsed tables together.
# A table keeps as many results as fit this many rows, within these bounds.
_RESULT_ROWS, _FEWEST_RESULTS, _MOST_RESULTS = 5_000_000, 16, 128

Result = TypeVar("Result")


@dataclass
class _Slot:
    lock: threading.Lock = field(default_factory=threading.Lock)
    value: list[Any] = field(default_factory=list)


class Memo:
    """Results by key. Whoever asks for one that is being worked out waits for it."""

    def __init__(self, slots: LRUCache[Hashable, _Slot] | TTLCache[Hashable, _Slot]) -> None:
        self._slots = slots
        self._lock = threading.Lock()

    def has(self, key: Hashable) -> bool:
        with self._lock:
            return key in self._slots and bool(self._slots[key].value)

    def get(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        with self._lock:
            slot = self._slots.setdefault(key, _Slot())
        with slot.lock:
            if not slot.value:
                slot.value.append(compute())
        with self._lock:
            self._slots[key] = slot  # Weighs it, and restarts its clock.
        result: Result = slot.value[0]
        return result


@dataclass(frozen=True)
class Parsed:
    """A table, a saved model or neither, and the results that leave memory together with it."""

    table: Table | None = None
    saved: saving.Saved | None = None
    results: Memo = field(default_factory=lambda: Memo(LRUCache(_MOST_RESULTS)))


def _weight(slot: _Slot) -> int:
    table = slot.value[0].table if slot.value else None
    return min(max(table.frame.size if table else 0, MAX_CELLS // MAX_TABLES), MAX_CELLS)


_PARSED = Memo(TTLCache(MAX_CELLS, HOURS * 3600, getsizeof=_weight))


def parsed(table: File | None, model: File | None, options: ReadOptions) -> Parsed:
    def parse() -> Parsed:
        saved = saving.loads(model.content) if model else None
        if table is None:
            return Parsed(saved=saved)
        schema: Schema | None = saved.statistics.schema if saved else None
        rows = read(table.content, options, schema)
        room = min(max(_RESULT_ROWS // max(len(rows.frame), 1), _FEWEST_RESULTS), _MOST_RESULTS)
        return Parsed(rows, saved, Memo(LRUCache(room)))

    return _PARSED.get((table and table.digest, model and model.digest, options), parse)


@cache
def shipped(path: Path) -> File:
    return File(path.name, path.read_bytes())
