"""Parsed tables and the results worked out from them. Visitors with the same bytes share both."""

import gc
import threading
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np
import pandas as pd
from cachetools import Cache, LRUCache, cached
from msgspec.structs import astuple

from nbviz.errors import InputError
from nbviz.model.joining import Joiner, Later
from nbviz.model.other_rows import Reader
from nbviz.model.saved import Reading, Saved
from nbviz.project.files import File
from nbviz.project.project import Project
from nbviz.project.recipe import Added, Recipe
from nbviz.table.reader import ReadOptions, Table, read_to_keep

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
    later: tuple[Later, ...] = ()  # What became of each file that was added.
    first_rows: pd.DataFrame | None = None  # The table's, before any was.
    results: Memo = field(default_factory=lambda: Memo(LRUCache(_MOST_RESULTS)))


def key_of(value: Any) -> Hashable:
    """Arguments as a cache's key. Lists and dicts count by what is in them, and True is not 1."""
    if isinstance(value, File):
        return value.digest  # A key must not keep the content in memory.
    if isinstance(value, Added | Recipe):
        return key_of(astuple(value))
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


def parsed(project: Project, recipe: Recipe) -> Parsed:
    table, model = project.source, project.model
    options = read_options(recipe.read)

    def parse() -> Parsed:
        saved = model.saved if model else None
        rows = first = _first_table(table, saved, options)
        later = []
        for entry in recipe.added:
            rows, taken = _with_added(rows, saved, options, entry, project.added_file(entry))
            later.append(taken)
        if rows is None:
            return Parsed(saved=saved)
        room = min(max(_RESULT_ROWS // max(len(rows.frame), 1), _FEWEST_RESULTS), _MOST_RESULTS)
        first_rows = (first or rows).frame
        return Parsed(rows, saved, tuple(later), first_rows, Memo(LRUCache(room)))

    # A note names a later file, so its name counts too.
    names = [file and file.name for file in map(project.added_file, recipe.added)]
    return _PARSED.get(key_of([table, model, options, recipe.added, names]), parse)


def _first_table(file: File | None, saved: Saved | None, options: ReadOptions) -> Table | None:
    if file is None:
        return None
    if len(file.content) > _WORTH_COLLECTING and _PARSED.cache:
        gc.collect()  # A finished page's globals hold its table in a cycle, which would linger.
    if saved:
        return Reader(saved.model, saved.reading, options).training_table(file.content)
    return read_to_keep(file.content, options)


def _with_added(
    table: Table | None, saved: Saved | None, first: ReadOptions, entry: Added, file: File | None
) -> tuple[Table, Later]:
    """`first` are the options of the first file, whose words for missing hold for every file."""
    if file is None:
        raise InputError("This step adds rows from a file that the project does not hold.")
    options = read_options(entry.read)
    if table is not None:
        notation = (saved.reading if saved else table).notation
        reading = Reading(
            first.missing, first.keep_case, missing_in=first.missing_in, notation=notation
        )
        joiner = Joiner(table, reading, options, entry.columns)
        return joiner.joined(file.content, file.name, entry.instead, entry.tallies)
    if saved is None:
        raise InputError(f"There is no table to which {file.name} could be added.")
    options = replace(options, missing=first.missing, missing_in=first.missing_in)
    table = Reader(saved.model, saved.reading, options, entry.columns).training_table(file.content)
    names = {name: name for name in table.frame if name not in table.matches.certain.values()}
    return table, Later(np.zeros(len(table.frame), bool), names | table.matches.certain)
