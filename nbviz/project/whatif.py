"""The row that Explain shows: where it started, what was changed, and the rows pinned by name."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from nbviz.model.explanation import Explanation, explain
from nbviz.project.workspace import Workspace
from nbviz.table.names import spell

Row = dict[str, Any]  # Plain JSON values by column. None is unknown.


def plain(value: Any) -> Any:
    """A cell as JSON can hold it, and as the model reads it."""
    if isinstance(value, np.datetime64):
        value = pd.Timestamp(value)
    if not pd.api.types.is_scalar(value) or pd.isna(value):
        return None
    if isinstance(value, np.timedelta64 | timedelta):
        return pd.Timedelta(value) / pd.Timedelta(days=1)
    value = value.item() if isinstance(value, np.number) else value
    if isinstance(value, bool) or not isinstance(value, int | float):
        return spell(value)
    return value if abs(value) <= sys.float_info.max else None


def position(work: Workspace) -> int | None:
    """Which training row the row on screen started from, if any."""
    given = work.pages.explain.row
    if work.rows is None or isinstance(given, dict):
        return None
    return given if 0 <= given < len(work.rows) else 0


def starting_row(work: Workspace) -> Row:
    """The row before any what-if, with every column of the model."""
    at, given = position(work), work.pages.explain.row
    if at is None:
        given = given if isinstance(given, dict) else {}
        return {name: plain(given.get(name)) for name in work.model.kinds}
    columns = {name: work.training.features[name].values for name in work.model.kinds}
    return {name: plain(getattr(cells, "iloc", cells)[at]) for name, cells in columns.items()}


def edits(work: Workspace) -> Row:
    pairs = work.pages.explain.edits.items()
    return {name: plain(value) for name, value in pairs if name in work.model.kinds}


def current_row(work: Workspace) -> Row:
    """The row on screen, what-if edits included."""
    return starting_row(work) | edits(work)


def explained(work: Workspace, row: Mapping[str, Any]) -> Explanation:
    """A row's explanation, with an example's English beside its names."""
    why = explain(work.model, {**dict.fromkeys(work.model.settings.gaps), **row})
    return replace(why, english=work.example.english) if work.example else why


def edit(work: Workspace, changes: Mapping[str, Any]) -> None:
    """Change values of the row on screen. One that is back where it started is no edit."""
    start = starting_row(work)
    wanted = edits(work) | {name: plain(value) for name, value in changes.items() if name in start}
    kept = {name: value for name, value in wanted.items() if not _same(value, start[name])}
    work.pages.explain.edits = kept


def start_from(work: Workspace, row: int | Mapping[str, Any]) -> None:
    """Start afresh from a position in `work.training`, or from values by column."""
    work.pages.explain.row = _known(row) if isinstance(row, Mapping) else int(row)
    work.pages.explain.edits = {}


def scenarios(work: Workspace) -> dict[str, Row]:
    """The pinned rows by name. A column that one lacks is unknown."""
    return {name: _known(row) for name, row in work.pages.explain.scenarios.items()}


def pin(work: Workspace, name: str, row: Mapping[str, Any]) -> None:
    """Another row under a name that is taken gets a number, and the first stays."""
    pinned, row = work.pages.explain.scenarios, _known(row)
    names = (f"{name} ({n})" if n > 1 else name for n in count(1))
    pinned[next(free for free in names if pinned.get(free, row) == row)] = row


def unpin(work: Workspace, name: str) -> None:
    own = work.pages.explain
    if name in own.scenarios:
        own.removed.pop(name, None)
        own.removed[name] = own.scenarios.pop(name)


def bring_back(work: Workspace, name: str) -> None:
    if name in (removed := work.pages.explain.removed):
        pin(work, name, removed.pop(name))


def _known(row: Mapping[str, Any]) -> Row:
    cells = {str(name): plain(value) for name, value in row.items()}
    return {name: value for name, value in cells.items() if value is not None}


def _same(one: Any, other: Any) -> bool:
    """A category's control gives "3" for the cell 3."""
    return (one is None) == (other is None) and spell(one) == spell(other)
