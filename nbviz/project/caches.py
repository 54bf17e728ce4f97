"""Parsed tables and the results worked out from them. Visitors with the same bytes share both."""

import gc
import threading
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from cachetools import Cache, LRUCache, cached

from nbviz.errors import InputError
from nbviz.model.other_rows import Reader
from nbviz.model.saved import Saved
from nbviz.project.files import File
from nbviz.project.project import Project
from nbviz.table.reader import ReadOptions, Table, read

MAX_TABLES = 12
MAX_CELLS = 120_000_000  # Of all parsed tables together.
# A table keeps as many results as fit this many rows, within these bounds.
_RESULT_ROWS, _FEWEST_RESULTS, _MOST_RESULTS = 5_000_000, 16, 128
_WORTH_COLLECTING = 1_000_000  # Bytes.

Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")


class Memo:
    """Results by key. Whoever asks for one that is being worked out waits for it."""

    def __init__(self, cache: Cache[Hashable, Any]) -> None:
        self.lock = threading.Condition()
        memoised = cached(cache, key=lambda key, _: key, condition=self.lock)
        self.cache, self._get = cache, memoised(lambda _, compute: compute())

    def get(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        result: Result = self._get(key, compute)
        return result


@dataclass(frozen=True)
class Parsed:
    """A table, a saved model or neither, and the results that leave memory together with it."""

    table: Table | None = None
    saved: Saved | None = None
    results: Memo = field(default_factory=lambda: Memo(LRUCache(_MOST_RESULTS)))


def key_of(value: Any) -> Hashable:
    """Arguments as a cache's key. Lists and dicts count by what is in them, and True is not 1."""
    if isinstance(value, File):
        return value.digest  # A key must not keep the content in memory.
    if isinstance(value, dict):
        return dict, tuple((name, key_of(part)) for name, part in value.items())
    if isinstance(value, list | tuple):
        return tuple(map(key_of, value))
    return (bool, value) if isinstance(value, bool) else value


def with_its_table(
    function: Callable[Concatenate[Parsed, Arguments], Result],
) -> Callable[Concatenate[Parsed, Arguments], Result]:
    """Keeps a function's results with a parsed table, under the function's other arguments."""

    @wraps(function)
    def keeping(table: Parsed, /, *given: Arguments.args, **named: Arguments.kwargs) -> Result:
        key = (function, key_of(given), key_of(named))
        return table.results.get(key, lambda: function(table, *given, **named))

    return keeping


def _size(held: Parsed) -> int:
    return min(max(held.table.frame.size if held.table else 0, MAX_CELLS // MAX_TABLES), MAX_CELLS)


_TABLES: LRUCache[Hashable, Parsed] = LRUCache(MAX_CELLS, getsizeof=_size)
_PARSED = Memo(_TABLES)


def read_options(fields: Mapping[str, Any]) -> ReadOptions:
    try:
        options = ReadOptions(**fields)
        hash(options)
    except TypeError as problem:
        raise InputError("The options for reading the file are not valid.") from problem
    return options


def parsed(project: Project, fields: Mapping[str, Any]) -> Parsed:
    table, model = project.source, project.model
    options = read_options(fields)

    def parse() -> Parsed:
        saved = model.saved if model else None
        if table is None:
            return Parsed(saved=saved)
        if len(table.content) > _WORTH_COLLECTING and _PARSED.cache:
            gc.collect()  # A finished page's globals hold its table in a cycle, which would linger.
        if saved:
            rows = Reader(saved.model, saved.reading, options).training_table(table.content)
        else:
            rows = read(table.content, options)
        room = min(max(_RESULT_ROWS // max(len(rows.frame), 1), _FEWEST_RESULTS), _MOST_RESULTS)
        return Parsed(rows, saved, Memo(LRUCache(room)))

    key = (table.digest if table else None, model.digest if model else None, options)
    return _PARSED.get(key, parse)
