"""How a row picks its step in a table of the model, said so that another tool can do it too."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from nbviz.arrays import Floats, Ints, Labels
from nbviz.likelihoods.code import Code
from nbviz.model.scorer import Model
from nbviz.model.terms import FittedTerm
from nbviz.table.columns import Column
from nbviz.table.date_parts import DatePart
from nbviz.table.durations import is_duration
from nbviz.table.names import MONTHS, WEEKDAYS
from nbviz.table.ranges import range_names
from nbviz.table.schema import Written, base_type

# A flag is the word "True" or "False", and a numeral is a word such as "3", which may be stored as
# 3.0. A duration counts days, and so do the three sorts of date, from 1970. A written date is
# ISO 8601 text, and a period is text such as 2024-03 or 2024 Q1.
Held = Literal["word", "flag", "numeral", "number", "duration", "date", "written date", "period"]
_NUMERAL = re.compile(r"-?(0|[1-9]\d*)(\.\d*[1-9])?")
_LARGEST_EXACT = 2**53  # Beyond it, floats cannot tell all whole numbers apart.
_PART_NUMBERS = {
    "weekday": {name: at for at, name in enumerate(WEEKDAYS, 1)},
    "month": {name: at for at, name in enumerate(MONTHS, 1)},
    "hour": {str(at): at for at in range(24)},
}


@dataclass(frozen=True)
class Input:
    """A column of the user's table, and how it is read."""

    column: str
    held: Held
    part: str = ""  # Of a date, as a number: its weekday from Monday's 1, its month or its hour.
    codes: tuple[float, ...] = ()  # With these, it is the column's amounts: a code is missing.

    @property
    def name(self) -> str:
        return DatePart(self.column, self.part).name if self.part else self.column

    @property
    def with_codes(self) -> "Input":
        """The column as it is read, before its codes are left out."""
        return replace(self, codes=())

    @property
    def is_text(self) -> bool:
        return self.held in ("word", "flag", "numeral")

    @property
    def is_date(self) -> bool:
        return self.held in ("date", "written date", "period")


@dataclass(frozen=True)
class Values:
    """One side of a table, on which each step takes the inputs that equal one of its keys."""

    input: Input
    names: Sequence[str]
    keys: Sequence[Sequence[str | float]]
    other: int | None = None  # The step that takes any other value that is not missing.


@dataclass(frozen=True)
class Ranges:
    """One side of a table, whose steps are the ranges [a, b) that these inner edges make."""

    input: Input
    names: Sequence[str]
    edges: Sequence[float]


@dataclass(frozen=True)
class Presence:
    """One side of a table: whether the input is missing."""

    input: Input
    names: Sequence[str] = ("missing", "present")


@dataclass(frozen=True)
class Coded:
    """One side of a table, with a step for each code, and a last for any other number."""

    input: Input
    names: Sequence[str]
    codes: Sequence[float]


Side = Values | Ranges | Presence | Coded


def sides_of(model: Model, part: FittedTerm) -> Iterator[tuple[Side, Labels]]:
    """Each side, and a value that falls in each of its steps."""
    term, members, table = part.term, part.likelihood.members, part.likelihood.table
    feature = term.columns[0]
    if term.is_gap:
        yield Presence(_category(model, feature)), np.array([np.nan, 1.0])
    elif term.is_code:
        codes = term.codes_of(feature)
        side = Coded(number_input(model, feature), Code.categories(codes).names, codes)
        yield side, np.array([*codes, 2 * abs(codes[-1]) + 1])
    elif term.is_pair:
        for name, edges, pools in zip(
            term.columns, term.edges, part.likelihood.poolings, strict=True
        ):
            if edges is None:
                yield _values(model, name, pools.values.names, pools.cell_of, pools.cells.names)
            else:
                yield _ranges(model, name, np.array(edges))
    elif members is not None and members.edges is not None:
        # Bins that a direction has joined are one step.
        yield _ranges(model, feature, np.array(members.edges)[np.diff(members.cells) != 0])
    else:
        assert members is not None
        assert table is not None
        yield _values(model, feature, members.values, members.cells, table.values, members.other)


def _ranges(model: Model, feature: str, edges: Floats) -> tuple[Ranges, Labels]:
    names = range_names(edges, model.is_duration(feature))
    lowest = np.nextafter(edges[0], -np.inf) if len(edges) else 0.0
    return Ranges(amount_input(model, feature), names, edges.tolist()), np.array([lowest, *edges])


def _values(
    model: Model,
    feature: str,
    values: Sequence[str],
    cells: Ints,
    names: Sequence[str],
    other: int | None = None,
) -> tuple[Values, Labels]:
    """`cells` gives each value's place among the `names` of the steps."""
    source = _category(model, feature)
    keys = _keys(source, values)
    if source.held == "number" and any(abs(float(key or 0)) > _LARGEST_EXACT for key in keys):
        source, keys = replace(source, held="word"), list(values)
    steps: dict[int, dict[str | float, str]] = {}
    for value, key, cell in zip(values, keys, cells.tolist(), strict=True):
        if key is not None:
            steps.setdefault(cell, {}).setdefault(key, value)
    keys_by_step = [list(step) for step in steps.values()]
    catch_all = list(steps).index(other) if other in steps else None
    side = Values(source, [names[cell] for cell in steps], keys_by_step, catch_all)
    return side, np.array([next(iter(step.values())) for step in steps.values()], dtype=object)


def _keys(source: Input, values: Sequence[str]) -> list[str | float | None]:
    """Each value as the input gives it. None if it cannot, like the name of a pool of numbers."""
    if source.part:
        return [_PART_NUMBERS[source.part].get(value) for value in values]
    if source.held == "flag":
        return [value.title() for value in values]
    if source.is_text:
        return list(values)
    column = Column(source.column, np.array(values, dtype=object))
    numbers = column.days if source.is_date else column.numbers
    return [None if np.isnan(number) else number for number in numbers.tolist()]


def _category(model: Model, feature: str) -> Input:
    if feature in model.settings.date_parts:
        return number_input(model, feature)
    if base_type(model.statistics.schema[feature]) == "word":
        values = _counted_values(model, feature)
        if sorted(map(str.title, values)) == ["False", "True"]:
            return Input(feature, "flag")
        numerals = bool(values) and all(map(_NUMERAL.fullmatch, values))
        return Input(feature, "numeral" if numerals else "word")
    return number_input(model, feature)


def _counted_values(model: Model, feature: str) -> list[str]:
    """The categories of training's rows. A pool's name says nothing of what the column holds."""
    members = model.members(feature)
    if members is None or members.edges is not None:
        return []
    return [members.values[at] for at in np.flatnonzero(members.counts.any(axis=0))]


def amount_input(model: Model, column: str) -> Input:
    return replace(number_input(model, column), codes=model.settings.codes.get(column, ()))


def number_input(model: Model, column: str) -> Input:
    if part := model.settings.date_parts.get(column):
        return replace(number_input(model, part.column), part=part.part)
    stored = model.statistics.schema[column]
    if stored == "date" or stored == "duration":
        return Input(column, stored)
    if written := _written(model, column):
        return Input(column, "written date" if written == "date" else "period")
    # The schema calls durations plain numbers if they were counted as categories.
    timed = any(map(is_duration, _counted_values(model, column)))
    return Input(column, "duration" if timed else "number")


def _written(model: Model, column: str) -> Written | None:
    if column in model.settings.dates:
        return "date" if DatePart(column, "weekday").name in model.kinds else "period"
    if values := _counted_values(model, column):
        return Column(column, np.array(values, dtype=object)).written
    return model.statistics.written.get(column)
