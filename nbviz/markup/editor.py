"""A feature's shape as the data that editor.js draws, and as a sentence."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from nbviz.analysis.heldout.metrics import rate_interval
from nbviz.analysis.structure.shape import Ranges, Shape
from nbviz.arrays import Floats
from nbviz.likelihoods.edges import inner_edges
from nbviz.plots.colours import class_colour
from nbviz.table.classes import Classes
from nbviz.table.ranges import written
from nbviz.wording import counted, listed, multiplier, percent, shortened

MAX_CATEGORIES = 500
FEW_ROWS = 30  # A category with fewer is rare, and is kept out of the headline.
DOTS, DOT_ROWS = 30, 20  # The chart's finer groups: at most so many, of at least so many rows.


@dataclass(frozen=True)
class Sides:
    """The class whose rate is written, and the one that its odds are against."""

    classes: Classes
    focus: int
    against: int
    called: Callable[[str], str]

    def name(self, at: int) -> str:
        return listed([shortened(self.called(self.classes[at]), 30)])


def headline(shape: Shape, sides: Sides) -> tuple[str, str]:
    steps, focus = shape.with_codes, sides.name(sides.focus)
    feature = shortened(sides.called(steps.term.name), 30)
    counts = np.column_stack([steps.counts, steps.missing_counts])
    labels = [*map(sides.called, steps.labels), "missing"]
    rows = counts.sum(axis=0)
    overall = f"Over all rows it is {percent(counts[sides.focus].sum() / rows.sum())}."
    enough = min(FEW_ROWS, np.ceil(rows.sum() / 20))
    large = np.flatnonzero(rows >= enough)
    if len(large) < 2:
        return f"{feature} has too few rows in its steps to compare them", overall
    rates = counts[sides.focus, large] / rows[large]
    lowest, highest = (
        f"{listed([shortened(labels[at], 30)])} ({counted(rows[at], 'row')})"
        for at in large[[rates.argmin(), rates.argmax()]]
    )
    if rates.min() == rates.max():
        return f"The rate of {focus} does not change with {feature}", overall
    among = (
        "It" if len(large) == np.count_nonzero(rows) else f"In groups of {enough:.0f} or more, it"
    )
    return (
        f"Across {feature}, the rate of {focus} runs from {percent(rates.min())} to "
        f"{percent(rates.max())}",
        f"{among} is lowest for {lowest} and highest for {highest}. {overall}",
    )


def editor_data(
    shape: Shape, sides: Sides, pools: Mapping[str, Sequence[str]], gaps: bool | None, note: str
) -> dict[str, Any]:
    """`gaps` is whether missing values count as evidence, or None if that cannot be changed."""
    steps, rows = shape.steps, shape.steps.counts.sum(axis=0)
    whole = shape.with_codes
    totals = whole.counts.sum(axis=1) + steps.missing_counts
    shown = np.arange(len(rows))
    if not shape.ranges:
        shown = np.sort(np.argsort(-rows, kind="stable")[:MAX_CATEGORIES])
    lines = [
        _line(sides.called(steps.labels[at]), steps.counts[:, at], steps.logs[:, at], sides)
        for at in shown
    ]
    if hidden := len(rows) - len(shown):
        left = counted(rows.sum() - rows[shown].sum(), "row")
        note = f"{counted(hidden, 'rarer value')} with {left} are not listed. {note}"
    data = {
        "column": steps.term.name,
        "name": shortened(sides.called(steps.term.name), 40),
        "focus": sides.name(sides.focus),
        "colour": class_colour(sides.classes, sides.focus),
        "usual": totals[sides.focus] / totals.sum(),
        "lines": lines,
        "codes": [
            _line(whole.labels[at], whole.counts[:, at], whole.logs[:, at], sides)
            for at in range(len(rows), len(whole.labels))
        ],
        "missing": None,
        "gaps": gaps,
        "note": f"A factor multiplies the odds of {sides.name(sides.focus)} against "
        f"{sides.name(sides.against)}. {note}",
    }
    if steps.missing_counts.any():
        data["missing"] = _line("missing", steps.missing_counts, steps.missing_logs, sides)
    if shape.ranges:
        return data | _ranges(shape.ranges, lines, sides.focus)
    for line, at in zip(lines, shown, strict=True):
        members = pools.get(steps.labels[at])
        line |= {"value": steps.labels[at], "members": listed(members, 8) if members else None}
    return data | {"few": FEW_ROWS}


def to_keep(data: dict[str, Any]) -> dict[str, Any]:
    """What `editor_data` shows, without the counts at each stop that only dragging needs."""
    if "stops" in data:
        stops = [data["stops"][at] for at in data["edges"]]
        lines = [line | {"split": None} for line in data["lines"]]
        data = data | {"stops": stops, "edges": [*range(len(stops))], "lines": lines}
    return {"shape": data}


def rates_of(data: dict[str, Any]) -> pd.DataFrame:
    """The numbers behind `editor_data`: a row for each step."""
    lines = filter(None, [*data["lines"], *data["codes"], data["missing"]])
    table = pd.DataFrame(lines, columns=["label", "rows", "share", "low", "high", "factor"])
    return table.rename(columns={"label": data["column"], "share": f"rate of {data['focus']}"})


def _line(label: str, counts: Floats, logs: Floats, sides: Sides) -> dict[str, Any]:
    rows, hits = float(counts.sum()), float(counts[sides.focus])
    log_ratio = float(logs[sides.focus]) - float(logs[sides.against])
    low, high = rate_interval(hits, rows)
    speaks_for = sides.focus if log_ratio > 0 else sides.against
    return {
        "label": label,
        "rows": rows,
        "share": hits / rows if rows else None,
        "low": low,
        "high": high,
        "rate": percent(hits / rows) if rows else "–",
        "interval": f"{percent(low)} to {percent(high)}" if rows else "",
        "factor": multiplier(log_ratio),
        "colour": class_colour(sides.classes, speaks_for) if abs(log_ratio) > 0.005 else None,
    }


def _ranges(ranges: Ranges, lines: list[dict[str, Any]], focus: int) -> dict[str, Any]:
    """What dragging needs: for every stop, the rows below it. The browser only subtracts them."""
    ruler = ranges.ruler
    bounds = pairwise([-np.inf, *ranges.edges, np.inf])
    for line, (low, high), share in zip(lines, bounds, ranges.shares[focus], strict=True):
        line |= {"split": ruler.middle_stop(low, high), "estimate": share}
    values = np.union1d(ruler.stops, ranges.edges)
    below = ruler.below(values)
    class_totals = ruler.histogram.counts.sum(axis=1)
    stops = [
        {
            "value": value,
            "text": written(value, ruler.duration, 6),
            "place": place,
            "rows": rows,
            "hits": hits,
        }
        for value, place, rows, hits in zip(
            values.tolist(), ruler.places(values), below.sum(axis=0), below[focus], strict=True
        )
    ]
    groups = int(np.clip(class_totals.sum() // DOT_ROWS, 2, DOTS))
    cuts = ruler.snapped(inner_edges(ruler.histogram, groups))
    fine = ruler.between(cuts)
    return {
        "stops": stops,
        "edges": np.searchsorted(values, ranges.edges).tolist(),
        "all": {"rows": class_totals.sum(), "hits": class_totals[focus]},
        "dots": _points(ruler.places(cuts), fine[focus] / fine.sum(axis=0)),
        "curve": _points(ruler.places(ruler.stops), ranges.curve[focus])
        if ranges.is_curve
        else None,
    }


def _points(places: Floats, shares: Floats) -> list[list[float]]:
    """Each share, halfway between the places that bound it."""
    bounds = np.array([0, *places, 1])
    points: list[list[float]] = np.column_stack([(bounds[:-1] + bounds[1:]) / 2, shares]).tolist()
    return points
