"""A project's levers: from what was picked and typed to the values that each may take."""

import math
import re
from collections.abc import Callable, Iterable, Sequence

import pandas as pd

from nbviz.analysis.decide.action_list import Scorer
from nbviz.analysis.decide.advice import Option, advise, options_of
from nbviz.analysis.explain.flips import Flip, Rounding, find_flips
from nbviz.analysis.explain.inputs import Input, NumberInput, inputs_of
from nbviz.analysis.explain.levers import Levers, Range, Step, changeable, require_known
from nbviz.analysis.explain.meetings import Meetings
from nbviz.errors import InputError
from nbviz.project.typed import decimal_mark
from nbviz.project.whatif import Row
from nbviz.project.workspace import Workspace, of_model, of_rows
from nbviz.table.typed import typed_number
from nbviz.views.explaining import whole_columns
from nbviz.wording import listed

_TO = re.compile(r"\s+to\s+", re.IGNORECASE)
_STEPS = 1000  # A flip's number is given to a thousandth of its range, or finer.
_LEAD = math.log(51 / 49)  # And it goes so far that the chances no longer read as a tie.
_SIGNS = {"+": 1, "-": -1, "−": -1}


def named(work: Workspace) -> dict[str, list[str]]:
    """The levers that the model has, each with what was picked or typed for it."""
    model, choices = work.model, work.pages.overall
    offered, fixed = changeable(model), set(choices.all_but)
    picked = (name for name in choices.levers if name in offered)
    others = (name for name in offered if fixed and not fixed & {name, model.source(name)})
    return {name: choices.levers.get(name, []) for name in [*picked, *others]}


def name_levers(work: Workspace, levers: dict[str, list[str]]) -> None:
    """In place of `named`. Those of features that are switched off stay, for when they are on."""
    choices, offered = work.pages.overall, changeable(work.model)
    off = {name: entries for name, entries in choices.levers.items() if name not in offered}
    choices.levers, choices.all_but = levers | off, []


def levers_of(work: Workspace) -> Levers:
    """One that is refused allows nothing."""
    return _read(work)[0]


def refusals(work: Workspace) -> list[str]:
    return _read(work)[1]


def _read(work: Workspace) -> tuple[Levers, list[str]]:
    inputs, decimal = inputs_of(work.model), decimal_mark(work)
    levers: dict[str, Sequence[object] | Range | None] = {}
    refused = []
    for name, entries in named(work).items():
        try:
            levers[name] = _allowed(inputs[name], entries, decimal)
        except InputError as problem:
            levers[name] = ()
            refused.append(f"The lever {listed([name])} is not used. {problem.worded('page')}")
    return levers, refused


def _allowed(feature: Input, entries: list[str], decimal: str) -> Sequence[object] | Range | None:
    if isinstance(feature, NumberInput):
        entries = [entry.strip() for entry in entries if entry.strip()]
    if not entries:
        return None
    if not isinstance(feature, NumberInput):
        for entry in entries:
            require_known(feature, entry)
        return tuple(entries)
    if not any(map(_TO.search, entries)):
        return tuple(_change(feature, entry, decimal) for entry in entries)
    if entries[1:]:
        raise InputError("A range stands alone. Give one range, or some steps and values.")
    ends = _TO.split(entries[0], maxsplit=1)
    if any(end[0] in _SIGNS and end.endswith("%") for end in ends):
        raise InputError("A range is of values. Give steps one by one, as in -5%; -10%.")
    low, high = sorted(feature.typed(end, decimal) for end in ends)
    span = feature.span
    if high < span.low or low > span.high:
        seen = f"{feature.written(span.low)} to {feature.written(span.high)}"
        raise InputError(f"Training saw no value in {listed(entries)}, but only {seen}.")
    return Range(low, high)


def _change(feature: NumberInput, entry: str, decimal: str) -> Step | float:
    """With a sign it is a step, so a negative value is written as =-5."""
    least = 0.0 if feature.span.low >= 0 else -math.inf
    if entry[0] in _SIGNS:
        size = _SIGNS[entry[0]] * typed_number(entry[1:], decimal, 1)
        return Step(size, entry.endswith("%"), least)
    return feature.typed(entry.removeprefix("="), decimal)


def meetings_of(work: Workspace) -> Meetings | None:
    """None without the training rows."""
    return None if work.rows is None else _meetings(work, dict(work.model.kinds))


@of_rows()
def _meetings(work: Workspace, kinds: dict[str, str]) -> Meetings:
    return Meetings(work.model, work.training.features)


def flips_of(work: Workspace, row: Row) -> list[Flip]:
    """Until a lever is named, every feature is one."""
    return _flips(work, row, levers_of(work) or dict.fromkeys(work.model.used))


@of_model("Searching for flips")
def _flips(work: Workspace, row: Row, levers: Levers) -> list[Flip]:
    rounding = Rounding(_STEPS, whole_columns(work), _LEAD)
    return find_flips(work.model, row, levers, meetings_of(work), rounding)


def towards(work: Workspace, listed_class: int) -> int:
    """The class that moves aim for: as chosen, or else the commonest other than the one listed."""
    names, chosen = work.model.names, work.pages.decide.towards
    if chosen in names:
        return names.index(chosen)
    largest = names.largest_first(work.model.statistics.class_counts)
    return int(next(at for at in largest if at != listed_class))


def options(work: Workspace) -> list[Option]:
    levers = levers_of(work)
    return options_of(work.model, levers, whole_columns(work)) if levers else []


def best_moves(work: Workspace, wanted: int) -> Callable[[Iterable[Scorer]], pd.DataFrame] | None:
    """What gives the list of a class its columns of moves. None while there is no lever."""
    if not (tried := options(work)):
        return None
    aim, meetings, names = towards(work, wanted), meetings_of(work), work.model.names
    return lambda scorers: advise(scorers, tried, aim, meetings).columns(names, wanted)
