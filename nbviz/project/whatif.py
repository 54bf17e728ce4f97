"""The row that Explain shows: where it started, what was changed, and the rows pinned by name."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Any

import numpy as np
import pandas as pd

from nbviz.model.explanation import Explanation, explain
from nbviz.project.workspace import Workspace, of_rows
from nbviz.table.date_parts import with_parts
from nbviz.table.features import Features
from nbviz.table.kinds import role_of
from nbviz.table.names import spell
from nbviz.wording import counted, joined, listed, number, numbered, shortened

Row = dict[str, Any]  # Plain JSON values by column. None is unknown.
MOST_CHANGES = 4  # That are spelt out.
_SEARCHED_FOR_AN_ID = 50  # Columns.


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


def row_number(work: Workspace) -> int | None:
    """The number in the file of the row that Explain started from, unless it is a new row."""
    chosen = work.pages.explain.row
    if work.rows is None or isinstance(chosen, dict):
        return None
    return work.rows.row_number(0) if chosen is None else chosen


def position(work: Workspace) -> int | None:
    """Where that row is in `work.training`. A filter or a missing target may have taken it out."""
    chosen = row_number(work)
    return None if chosen is None else work.training.position_of(chosen)


def is_in_the_table(work: Workspace, number: int) -> bool:
    return work.table is not None and 1 <= number <= len(work.table.frame)


@of_rows()
def id_column(work: Workspace) -> str | None:
    """The first column that tells the table's rows apart, unless it just numbers them from 1."""
    assert work.table is not None
    features = Features.of(work.table.frame)
    for name in features.names.names[:_SEARCHED_FOR_AN_ID]:
        column = features[name]
        if name == work.target or role_of(column) != "identifier":
            continue
        if column.type == "word" or not np.array_equal(column.numbers, np.arange(len(column)) + 1):
            return name
    return None


def row_called(work: Workspace, number: int) -> str:
    """Its number and any ID, for the screen. A slide or a report gets only the number."""
    assert work.table is not None
    column = id_column(work)
    value = None if column is None else work.table.frame[column].iloc[number - 1]
    held = "" if pd.isna(value) else spell(value)
    return f"{number:,}" + (
        f" ({shortened(str(column), 24)} {shortened(held, 40)})" if held else ""
    )


def starting_row(work: Workspace) -> Row:
    """The row before any what-if, with every column of the model."""
    if (at := position(work)) is not None:
        return _values(work, work.training.features, at)
    chosen = work.pages.explain.row
    if work.table is not None and isinstance(chosen, int) and is_in_the_table(work, chosen):
        features, _ = work.model.align(Features.of(work.table.frame.iloc[[chosen - 1]]))
        return _values(work, features, 0)
    values = chosen if isinstance(chosen, dict) else {}
    return {name: plain(values.get(name)) for name in work.model.kinds}


def _values(work: Workspace, features: Features, at: int) -> Row:
    columns = {name: features[name].values for name in work.model.kinds}
    return {name: plain(getattr(cells, "iloc", cells)[at]) for name, cells in columns.items()}


def edits(work: Workspace) -> Row:
    pairs = work.pages.explain.edits.items()
    return {name: plain(value) for name, value in pairs if name in work.model.kinds}


def current_row(work: Workspace) -> Row:
    """The row on screen, what-if edits included."""
    return starting_row(work) | edits(work)


def described(work: Workspace) -> str:
    """The row on screen, and any what-if: "Row 12, with age changed from 30 to 45"."""
    changes = _changes(work, current_row(work))
    return f"{_origin(work)}, with {_spelt_out(changes)}" if changes else _origin(work)


def _row_name(work: Workspace) -> str:
    """Empty, unless Explain started from a row of the table."""
    chosen = row_number(work)
    return f"Row {chosen:,}" if chosen is not None and is_in_the_table(work, chosen) else ""


def _origin(work: Workspace) -> str:
    if name := _row_name(work):
        return name
    if not _known(starting_row(work)):
        return "An empty row"
    return scenario_name(work) or "A new row"


def scenario_name(work: Workspace) -> str:
    """Empty, unless Explain started from a pinned row's values."""
    start = _known(starting_row(work))
    pinned = [name for name, row in scenarios(work).items() if _used(work, row) == start]
    return f"Scenario {listed(pinned[:1])}" if pinned else ""


def _used(work: Workspace, row: Row) -> Row:
    return {name: value for name, value in row.items() if name in work.model.kinds}


def _changes(work: Workspace, row: Row) -> list[str]:
    """How a row differs from the one that Explain started from."""

    def written(value: Any) -> str:
        if value is None:
            return "unknown"
        if isinstance(value, str):
            return listed([shortened(value, 40)])
        return number(value, 6) if isinstance(value, float) else spell(value)

    start = starting_row(work)
    return [
        f"{shortened(name, 40)} changed from {written(start[name])} to {written(row.get(name))}"
        for name in work.model.used
        if not _same(start[name], row.get(name))
    ]


def _spelt_out(changes: list[str]) -> str:
    if len(changes) <= MOST_CHANGES:
        return joined(changes)
    return joined([*changes[:MOST_CHANGES], counted(len(changes) - MOST_CHANGES, "more change")])


def explained(work: Workspace, row: Mapping[str, Any]) -> Explanation:
    """A row's explanation, with an example's English beside its names."""
    settings = work.model.settings
    why = explain(work.model, {**dict.fromkeys([*settings.gaps, *settings.date_parts]), **row})
    return replace(why, english=work.english)


def edit(work: Workspace, changes: Mapping[str, Any]) -> None:
    """Change values of the row on screen. One that is back where it started is no edit."""
    start = starting_row(work)
    wanted = edits(work) | {name: plain(value) for name, value in changes.items() if name in start}
    kept = {name: value for name, value in wanted.items() if not _same(value, start[name])}
    choices = work.pages.explain
    choices.edits = kept
    if choices.row is None:  # A filter may put another row first, and the edits are of this one.
        choices.row = row_number(work)


def start_from(work: Workspace, row: int | Mapping[str, Any]) -> None:
    """Start afresh from a row's number in the file, or from values by column."""
    work.pages.explain.row = _known(row) if isinstance(row, Mapping) else int(row)
    work.pages.explain.edits = {}


def leave_the_table(work: Workspace) -> None:
    """Before other rows take its place. A what-if keeps its row's values, and not its number."""
    choices = work.pages.explain
    if isinstance(choices.row, int):
        choices.row = _known(starting_row(work)) if choices.edits else None


def scenarios(work: Workspace) -> dict[str, Row]:
    """The pinned rows by name. A column that one lacks is unknown."""
    pinned = work.pages.explain.scenarios
    return {name: _known(_with_parts(work, row)) for name, row in pinned.items()}


def _with_parts(work: Workspace, row: Row) -> Row:
    """A row that was pinned before its date's parts were features gets them from that date."""
    parts = work.model.settings.date_parts
    if parts.keys() <= row.keys():
        return row
    features = with_parts(Features.of_row(row), parts.values())
    return {name: features[name].values.iloc[0] for name in parts if name in features} | row


def pin(work: Workspace, name: str, row: Mapping[str, Any]) -> None:
    """Another row under a name that is taken gets a number, and the first stays."""
    # A part that is unknown says so, or it would be taken from its date.
    unknown = dict.fromkeys(part for part in work.model.settings.date_parts if part in row)
    pinned, row = work.pages.explain.scenarios, unknown | _known(row)
    pinned[next(free for free in numbered(name) if pinned.get(free, row) == row)] = row


def unpin(work: Workspace, name: str) -> None:
    choices = work.pages.explain
    if name in choices.scenarios:
        choices.removed.pop(name, None)
        choices.removed[name] = choices.scenarios.pop(name)


def bring_back(work: Workspace, name: str) -> None:
    if name in (removed := work.pages.explain.removed):
        pin(work, name, removed.pop(name))


def _known(row: Mapping[str, Any]) -> Row:
    cells = {str(name): plain(value) for name, value in row.items()}
    return {name: value for name, value in cells.items() if value is not None}


def _same(one: Any, other: Any) -> bool:
    """A category's control gives "3" for the cell 3."""
    return (one is None) == (other is None) and spell(one) == spell(other)
