"""What Explain and Present work out for a row of a project."""

import json
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nbviz.analysis.explain import notable_rows
from nbviz.analysis.explain.controls import Handle
from nbviz.analysis.explain.flips import Flip, find_flips
from nbviz.analysis.explain.intervals import Intervals, intervals
from nbviz.analysis.explain.odds import Contrast
from nbviz.analysis.explain.panel import Payload, panel, smoothings_of
from nbviz.arrays import Ints
from nbviz.project.whatif import Row, explained
from nbviz.project.workspace import Workspace

_STEPS = 1000  # A flip's number is given to a thousandth of its range, or finer.


def whole_columns(work: Workspace) -> frozenset[str]:
    """Those that hold whole numbers only, such as an age, for which 48.04 is no what-if."""
    if work.rows is None:
        return frozenset()
    features, model = work.rows.features, work.model
    numeric = tuple(name for name, terms in model.touching.items() if terms[0].likelihood.numeric)

    def is_whole(name: str) -> bool:
        numbers = features[name].numbers
        return not features[name].is_duration and np.array_equal(numbers, np.round(numbers), True)

    return work.of_rows(("whole columns", numeric), lambda: frozenset(filter(is_whole, numeric)))


def panel_tables(work: Workspace, start: Row, row: Row, handles: Sequence[Handle]) -> Payload:
    """They hold every λ, so a new λ finds them in the cache."""
    settings = replace(work.model.settings, smoothing=1.0)
    whole = whole_columns(work)
    rows = json.dumps([start, row, work.recipe.stated, work.keeps_saved_statistics])
    key = ("panel", settings, smoothings_of(work.model), rows, tuple(handles), work.title)

    def tabulate() -> Payload:
        before = None if start == row else explained(work, start)
        return panel(explained(work, row), before, handles, whole)

    return work.of_rows(key, tabulate)


def flips_of(work: Workspace, row: Row, locked: Sequence[str]) -> list[Flip]:
    whole = whole_columns(work)
    return work.of_model(
        ("flips", json.dumps([row, locked])),
        lambda: find_flips(work.model, row, locked, _STEPS, whole),
        "Searching for flips",
    )


def intervals_of(work: Workspace, row: Row, contrast: Contrast) -> Intervals:
    return work.of_model(
        ("intervals", json.dumps(row), contrast),
        lambda: intervals(explained(work, row), contrast),
        "Drawing parameters",
    )


def rows_with_value(work: Workspace, column: str, wanted: str) -> Ints:
    return work.of_rows(
        ("with value", column, wanted),
        lambda: notable_rows.with_value(work.training.features[column], wanted),
        "Searching",
    )


def confidently_wrong(work: Workspace) -> Ints:
    return work.of_model(
        "confidently wrong",
        lambda: notable_rows.confidently_wrong(work.held_out),
        "Scoring held-out rows",
    )


def closest_calls(work: Workspace) -> Ints:
    settings = work.model.settings
    return work.of_model(
        "closest calls",
        lambda: notable_rows.closest_calls(work.held_out, settings.costs, settings.threshold),
        "Scoring held-out rows",
    )
