"""A feature as one side of a grid: its values, and how they are cut into cells."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count, pairwise
from numbers import Integral
from typing import Any

import numpy as np

from nbviz.arrays import Floats, Ints
from nbviz.errors import InputError
from nbviz.likelihoods.edges import equal_frequency_cuts
from nbviz.likelihoods.pooling import pooled
from nbviz.model.scorer import Model
from nbviz.model.training import Training
from nbviz.table.durations import DAY
from nbviz.table.encoded import Codes, Selection, narrow
from nbviz.table.names import Vocabulary
from nbviz.table.ranges import edge_names, typed_edges
from nbviz.table.scales import Scale
from nbviz.wording import listed, shortened

AUTO, WIDTH, FREQUENCY = SPACINGS = "auto", "width", "frequency"
DEFAULT_CELLS, MIN_CELLS, MAX_CELLS = 6, 2, 20
MISSING, OUTSIDE = -1, -2  # The codes of rows that are in no cell.

Cut = int | Sequence[float]  # How many cells, or their edges.

_PRESENCE = Vocabulary(["absent", "present"])
_ROUND_STEPS = (10, 12, 15, 20, 25, 30, 35, 40, 50, 60, 70, 80)
_SKEWNESS = 1.0  # Beyond this, statisticians call numbers highly skewed.
_CROWDED = 2 / 3  # Of the rows in one cell, as when far values lie on both sides.


@dataclass(frozen=True)
class Feature:
    """A column of numbers or of categories, or the presence of one word in a column of text."""

    column: str
    numeric: bool = False
    word: str | None = None
    # How a model groups its values. It is the same feature with these or without.
    pools: tuple[tuple[str, tuple[str, ...]], ...] = field(default=(), compare=False)
    steps: tuple[float, ...] = field(default=(), compare=False)  # Inner edges, which AUTO takes.
    codes: tuple[float, ...] = field(default=(), compare=False)  # They lie on no axis.
    english: str = field(default="", compare=False)  # Shown beside its name.

    def as_in(self, model: Model) -> "Feature":
        """With the model's pools and codes, and its steps if a grid can have so many."""
        pools = tuple((model.settings.pools_of(self.column) or {}).items())
        likelihood = model.touching[self.column][0].likelihood
        steps = tuple(likelihood.span(self.column).edges) if self.numeric else ()
        steps = steps if len(steps) < MAX_CELLS else ()
        return replace(self, pools=pools, steps=steps, codes=model.settings.codes_of(self.column))

    @property
    def name(self) -> str:
        column = f"{self.column} {self.english}" if self.english else self.column
        return column if self.word is None else f"“{self.word}” in {column}"

    def scale(self, training: Training) -> Scale:
        """The order of its categories, if they have one."""
        if self.numeric or self.word is not None:
            return Scale()
        values = training.features[self.column].codes.vocabulary.names
        return Scale.of(values, training.orders.get(self.column, ())).pooled(dict(self.pools))

    def values(self, training: Training, rows: Selection = slice(None)) -> Floats | Codes:
        column = training.features[self.column]
        if self.numeric:
            return column.without(self.codes).numbers[rows]
        if self.word is None:
            return pooled(column.codes, dict(self.pools))[rows]
        bag = column.bag
        at = int(bag.vocabulary.match(Vocabulary([column.splitter.fold(self.word)]))[0])
        if at < 0:
            raise InputError(
                f"The word {listed([self.word])} is not in {listed([self.column])}. Pick another."
            )
        holds = bag.matrix[:, at : at + 1].toarray().ravel() > 0
        return Codes(holds.astype(np.int8)[rows], _PRESENCE)


@dataclass(frozen=True)
class Axis:
    """Cells are [a, b), the last closed. `codes` (n,) give each row's cell, MISSING or OUTSIDE."""

    feature: Feature
    labels: tuple[str, ...]
    edges: Floats | None  # None for categories.
    codes: Ints
    duration: bool = False
    skewed: bool = False  # It got cells of equal frequency for that reason.
    in_steps: bool = False  # It is cut at the model's own steps.

    def __len__(self) -> int:
        return len(self.labels)

    def places(self, values: Floats) -> Floats:
        """Where numbers lie along the axis, on which every cell is 1 wide."""
        assert self.edges is not None
        return np.asarray(np.interp(values, self.edges, np.arange(len(self.edges))))

    def values_at(self, places: Floats) -> Floats:
        """The reverse of `places`. For categories, the code of the cell."""
        if self.edges is None:
            return np.minimum(np.floor(places), len(self) - 1)
        return np.asarray(np.interp(places, np.arange(len(self.edges)), self.edges))


def both(pair: tuple[Feature, Feature]) -> str:
    """Two features in a sentence. A word brings its own quotation marks."""
    return " and ".join(
        shortened(feature.name, 60) if feature.word else listed([feature.name]) for feature in pair
    )


def cut_axis(
    feature: Feature,
    values: Floats | Codes,
    cut: Cut = DEFAULT_CELLS,
    spacing: str = WIDTH,
    duration: bool = False,
    scale: Scale | None = None,
) -> Axis:
    if spacing not in SPACINGS:
        raise InputError(f'spacing must be "{WIDTH}", "{FREQUENCY}" or "{AUTO}", not {spacing!r}.')
    if isinstance(cut, Integral) and not MIN_CELLS <= int(cut) <= MAX_CELLS:
        raise InputError(f"A grid has from {MIN_CELLS} to {MAX_CELLS} cells a side, not {cut}.")
    cells = int(cut) if isinstance(cut, Integral) else None
    if isinstance(values, Codes):
        if cells is None:
            raise InputError(f"{listed([feature.name])} holds categories, so it takes no edges.")
        return _categories(feature, values, cells, scale)
    present = values[~np.isnan(values)]
    skewed = in_steps = False
    if cells is None:
        edges = _checked_edges(cut, feature.name)
    elif not len(present) or present.min() == present.max():
        edges = np.arange(2.0) + (present[0] if len(present) else 0)
    elif feature.steps and spacing == AUTO and cells == DEFAULT_CELLS:
        in_steps = True
        edges = _closed(np.array(feature.steps), present)
    elif spacing == FREQUENCY:
        edges = _frequency_edges(present, cells)
    else:
        edges = _clock_edges(present, cells) if duration else round_edges(present, cells)
        skewed = spacing == AUTO and _skewed(present, edges)
        if skewed:
            edges = _frequency_edges(present, cells)
    codes = np.searchsorted(edges[1:-1], values, side="right").astype(np.int8)
    codes[(values < edges[0]) | (values > edges[-1])] = OUTSIDE
    codes[np.isnan(values)] = MISSING
    labels = cell_names(edges, duration)
    return Axis(feature, labels, edges, codes, duration=duration, skewed=skewed, in_steps=in_steps)


def cell_names(edges: Floats, duration: bool) -> tuple[str, ...]:
    spans = [f"[{low}, {high})" for low, high in pairwise(edge_names(edges, duration))]
    return (*spans[:-1], spans[-1][:-1] + "]")


def _closed(inner: Floats, values: Floats) -> Floats:
    """With outer edges that hold all the values, and leave the outer cells some width."""
    low, high = values.min(), values.max()
    width = np.diff(np.unique([low, *inner, high])).min()
    first = low if low < inner[0] else inner[0] - width
    last = high if high > inner[-1] else inner[-1] + width
    return np.array([first, *inner, last])


def skewness(values: Floats) -> float:
    if not (width := np.ptp(values)):
        return 0.0
    gaps = (values - values.mean()) / width
    squares = gaps * gaps
    return float(np.mean(squares * gaps) / squares.mean() ** 1.5)


def _skewed(values: Floats, edges: Floats) -> bool:
    """Whether these equal widths waste the grid. They cannot if each value has its own cell."""
    if np.isin(values, edges[:-1]).all():
        return False
    scaled = (values - edges[0]) / (edges[-1] - edges[0])
    if abs(skewness(values)) > _SKEWNESS:
        return True
    return bool(np.histogram(scaled, len(edges) - 1, (0, 1))[0].max() > _CROWDED * len(values))


def _clock_edges(days: Floats, cells: int) -> Floats:
    """Round in hours, minutes or seconds, and not in days."""
    unit = next((per_day for per_day in (24, 1440) if np.ptp(days) * per_day >= cells), DAY)
    ends = np.array([np.floor(days.min() * unit), np.floor(days.max() * unit) + 1])
    return round_edges(ends, cells) / unit


def round_edges(values: Floats, cells: int) -> Floats:
    """The narrowest cells of one round width that hold all the values.

    Whole numbers get whole widths, and so fewer cells where they span fewer numbers.
    """
    low, high = float(values.min()), float(values.max())
    whole = bool((values == np.round(values)).all())
    if whole and high - low < cells and high < 2**52:
        return np.arange(low, high + 2)
    for exponent in count(math.floor(math.log10((high - low) / cells)) - 1):
        for step in _ROUND_STEPS:
            if whole and exponent < 0 and step % 10**-exponent:
                continue
            # Start on a multiple of the width, or failing that of its leading digit's unit.
            for unit in (step, 10):
                first = math.floor(round(low / 10.0**exponent / unit, 9)) * unit
                spare = int((first + cells * step - high / 10.0**exponent) / step) // 2
                first -= step * max(min(spare, first // step) if low >= 0 else spare, 0)
                # Parsed, not multiplied: 0.3 must equal the 0.3 in a file.
                edges = np.array(
                    [float(f"{first + n * step}e{exponent}") for n in range(cells + 1)]
                )
                if edges[0] <= low and high <= edges[-1] and (np.diff(edges) > 0).all():
                    return edges
    raise AssertionError("a wide enough step always exists")


def _frequency_edges(values: Floats, cells: int) -> Floats:
    distinct, counts = np.unique(values, return_counts=True)
    starts = distinct[[0, *equal_frequency_cuts(counts.astype(np.float64), cells)]]
    # The greatest value may have a cell of its own, which still needs a width.
    end = distinct[-1] if distinct[-1] > starts[-1] else 2 * distinct[-1] - distinct[-2]
    return np.append(starts, end)


def parse_edges(text: str, name: str, decimal: str = ".") -> tuple[float, ...]:
    """Edges as a user types them. A blank gives none."""
    parts = typed_edges(text, decimal)
    return tuple(_checked_edges(parts, name).tolist()) if parts else ()


def _checked_edges(typed: Any, name: str) -> Floats:
    try:
        edges = np.array(typed, dtype=np.float64)
    except (TypeError, ValueError):
        edges = np.empty(0)
    sized = edges.ndim == 1 and MIN_CELLS < len(edges) <= MAX_CELLS + 1
    if not sized or not np.isfinite(edges).all() or (np.diff(edges) <= 0).any():
        raise InputError(
            f"The edges of {listed([name])} must be {MIN_CELLS + 1} to {MAX_CELLS + 1} finite "
            "numbers that increase, such as 0, 10, 20."
        )
    return edges


def _categories(feature: Feature, values: Codes, cells: int, scale: Scale | None) -> Axis:
    names = values.vocabulary.names
    sizes = np.bincount(values.codes + np.intp(1), minlength=len(names) + 1)[1:]
    groups = (
        scale.grouped(names, sizes.tolist(), cells) if scale else _commonest(names, sizes, cells)
    )
    cell_of = np.full(len(names) + 1, MISSING)
    for cell, (_, members) in enumerate(groups):
        cell_of[members] = cell
    labels = tuple(label for label, _ in groups) or ("no value",)
    return Axis(feature, labels, None, narrow(cell_of, cells)[values.codes])


def _commonest(names: Sequence[str], sizes: Ints, cells: int) -> list[tuple[str, list[int]]]:
    """A cell for each of the commonest, and if need be one for all the others."""
    if len(names) <= cells:
        return [(name, [at]) for at, name in enumerate(names)]
    commonest_first = np.argsort(-sizes, kind="stable").tolist()
    kept, others = sorted(commonest_first[: cells - 1]), commonest_first[cells - 1 :]
    label = f"{len(others)} others" if any(names[at] == "other" for at in kept) else "other"
    return [*((names[at], [at]) for at in kept), (label, others)]
