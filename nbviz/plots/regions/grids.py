"""A grid's cells: as observed, as a model sees them, and where the two differ."""

from collections.abc import Sequence
from functools import lru_cache
from string import ascii_lowercase
from typing import Any

import numpy as np
import plotly.graph_objects as go

from nbviz.analysis.regions.cell_models import CellBayes
from nbviz.analysis.regions.grid import Grid
from nbviz.analysis.regions.heat import Cell, Heat
from nbviz.analysis.regions.ratios import cell_name, short_count
from nbviz.arrays import Floats, Ints
from nbviz.plots import theme
from nbviz.plots.colours import class_colour, class_symbol
from nbviz.plots.labels import told_apart
from nbviz.plots.regions.canvas import CLEAR, HEIGHT, Tile, board, swatch, symbol
from nbviz.plots.regions.shades import colour_bar, colour_of, fill_of, shade
from nbviz.wording import chance, counted, percent, points

MAX_CLASSES_IN_KEY = 6

_MOST_LETTERED = 8  # Long names, each with a line in the key.
_ROOMY = 8  # With more cells a side, they are too small to name their class.
_PALE = theme.tint(theme.MUTED, 0.12)


def regions(
    grid: Grid,
    *,
    order: Sequence[object] | None = None,
    points: bool = False,
    selected: Cell | None = None,
    height: int = HEIGHT,
) -> go.Figure:
    """A heatmap of how each cell's share of a class differs from the overall share.

    A cell has the colour of the class that it holds more of than the whole grid does, deeper as
    the difference grows. One that is beyond chance is outlined, and an empty one is hatched.
    `order` names the class that comes first in a ratio: with more than two, every cell then sets
    that class against the rest. Without it, a bar in each cell shows every class's share.
    `points` draws the rows on top.
    """
    return heatmap(Heat.of(grid, order), points=points, selected=selected, height=height)


def heatmap(
    heat: Heat, *, points: bool = False, selected: Cell | None = None, height: int = HEIGHT
) -> go.Figure:
    grid = heat.grid

    def tile(cell: Cell) -> Tile:
        if not grid.sizes[cell]:
            return _empty(grid, cell, f"All we have is the overall {heat.overall_ratio}")
        at, clear = int(heat.about[cell]), heat.clear[cell]
        share = percent(heat.share(cell))
        against = f"{share} {grid.names[at]}, against {percent(heat.overall[at])} overall"
        sought = percent(grid.shares[cell][heat.sought])  # With no name, it must match the key.
        verdict = "Beyond chance" if clear else "Could be chance"
        text = heat.ratios.written(grid.counts[cell], at, short=True)
        detail, brief = f"{share} {_class_name(grid, at)}", sought
        if heat.ratios.varying and heat.ratios.whole:
            parts = grid.shares[cell][list(heat.ratios.order)]
            detail = brief = " ".join(map(_whole_percent, parts))
        elif heat.ratios.varying:
            text, brief = short_count(grid.sizes[cell]), _class_name(grid, at)
        return Tile(
            fill=fill_of(heat, cell),
            text=text,
            detail=detail,
            hover=_hover(grid, cell, heat.ratio(cell), against, verdict),
            outline=colour_of(heat, cell) if clear else "",
            brief=brief,
        )

    if heat.ratios.varying:
        key = [*class_key(grid, in_cells=not heat.ratios.whole), *_chance_key()]
    else:
        key = [*class_key(grid, all_classes=False), *_chance_key(), colour_bar(heat)]
    tiles = [tile(cell) for cell in _cells(grid)]
    caption = heat.ratios.heading()
    if heat.ratios.varying and heat.ratios.whole and "…" in caption:
        caption = "rows of each class, in the key's order"
    options: dict[str, Any] = {"points": points, "selected": selected, "height": height}
    return board(grid, tiles, key, caption, shares=heat.ratios.varying, **options)


def _whole_percent(share: float) -> str:
    if 0 < share < 0.005:
        return "&lt;1%"
    return "&gt;99%" if 0.995 <= share < 1 else f"{share:.0%}"


def predicted(grid: Grid, shares: Floats, caption: str, **options: Any) -> go.Figure:
    """A model's likeliest class in each cell, from its probabilities (A, U, K)."""

    def tile(cell: Cell) -> Tile:
        posterior = shares[cell]
        top = int(posterior.argmax())
        likeliest = grid.names.largest_first(posterior)[:4]
        lines = [f"{grid.names[at]}: {_chance(posterior, at)}" for at in likeliest]
        tied = np.isclose(posterior, posterior[top]).sum() > 1
        return Tile(
            fill=_PALE if tied else _sureness(grid, top, float(posterior[top])),
            text=_chance(posterior, top),
            detail="tie" if tied else _class_name(grid, top),
            hover=_hover(grid, cell, *lines, counted(grid.sizes[cell], "row")),
            hatched=not grid.sizes[cell],
        )

    key = [*class_key(grid), swatch("no rows", CLEAR, hatched=True)]
    return board(grid, [tile(cell) for cell in _cells(grid)], key, caption, **options)


def difference(bayes: CellBayes, **options: Any) -> go.Figure:
    """In each cell, the class that has more rows than naive Bayes gives it, and by how much."""
    grid = bayes.grid

    def tile(cell: Cell) -> Tile:
        if not grid.sizes[cell]:
            return _empty(grid, cell, "Nothing to compare")
        gaps, clear = grid.shares[cell] - bayes.shares[cell], bayes.departs[cell]
        top = int(gaps.argmax())
        seen, expected = percent(grid.shares[cell][top]), _chance(bayes.shares[cell], top)
        lines = (
            f"{grid.names[top]}: {seen} of {counted(grid.sizes[cell], 'row')}",
            f"Naive Bayes: {expected}, so {points(gaps[top])}",
            "Independence clearly fails" if clear else "Within chance",
        )
        colour, size = class_colour(grid.names, top), round(100 * gaps[top])
        return Tile(
            fill=shade(colour, min(2 * gaps[top], 1)),
            text=f"+{size}" if size else "≈0",
            detail=_class_name(grid, top) if size else "",
            hover=_hover(grid, cell, *lines),
            outline=colour if clear else "",
        )

    key = [*class_key(grid, all_classes=max(grid.shape) > _ROOMY), *_chance_key()]
    tiles = [tile(cell) for cell in _cells(grid)]
    return board(grid, tiles, key, "observed − naive Bayes, in points", **options)


def accuracy(grid: Grid, hits: Ints, **options: Any) -> go.Figure:
    """The share of each cell's rows that a model gets right. Errors darken a cell."""

    def tile(cell: Cell) -> Tile:
        right, rows = int(hits[cell]), int(grid.sizes[cell])
        if not rows:
            return _empty(grid, cell, "Nothing to score")
        return Tile(
            fill=theme.tint(theme.ACCENT, 0.04 + min(1 - right / rows, 0.58)),
            text=percent(right / rows),
            detail=f"{short_count(right)} of {short_count(rows)}",
            hover=_hover(grid, cell, f"{right:,} of {rows:,} right, held out"),
        )

    key = [
        swatch("few errors", theme.tint(theme.ACCENT, 0.1)),
        swatch("many errors", theme.tint(theme.ACCENT, 0.6)),
        swatch("empty", CLEAR, hatched=True),
    ]
    tiles = [tile(cell) for cell in _cells(grid)]
    return board(grid, tiles, key, "rows right, held out", **options)


def class_key(grid: Grid, *, all_classes: bool = True, in_cells: bool = True) -> list[go.Scatter]:
    """The classes that the cells call by a letter, and the others too if `all_classes` and few."""
    letters = _letters(grid) if in_cells else {}
    few = all_classes and len(grid.names) <= MAX_CLASSES_IN_KEY
    names = _short_names(grid.names, 40)
    return [
        symbol(
            f"{letters[at]} {names[at]}" if at in letters else names[at],
            class_symbol(grid.names, at),
            class_colour(grid.names, at),
        )
        for at in (grid.names.order if few else letters)
    ]


def _chance_key() -> list[go.Bar | go.Scatter]:
    return [swatch("beyond chance", CLEAR, theme.MUTED), swatch("empty", CLEAR, hatched=True)]


def _cells(grid: Grid) -> list[Cell]:
    return [(across, up) for across in range(len(grid.across)) for up in range(len(grid.up))]


def _empty(grid: Grid, cell: Cell, why: str) -> Tile:
    return Tile(
        fill=CLEAR, text="", detail="", hover=_hover(grid, cell, "No rows", why), hatched=True
    )


def _sureness(grid: Grid, top: int, share: float) -> str:
    """Deeper as the share rises from an even split."""
    even = 1 / len(grid.names)
    return shade(class_colour(grid.names, top), (share - even) / (1 - even))


@lru_cache(maxsize=8)
def _short_names(names: tuple[str, ...], letters: int) -> list[str]:
    return told_apart(names, letters)


def _room(grid: Grid) -> int:
    """For a class's name in a cell, in letters."""
    return max(84 // len(grid.across), 10)


def _letters(grid: Grid) -> dict[int, str]:
    """By class: what stands in a cell for a name that does not fit, unless too many do not."""
    room = theme.room(grid.names, _room(grid))
    long = [at for at in grid.names.order if len(grid.names[at]) > room]
    if len(long) > _MOST_LETTERED:
        return {}
    return {at: f"({letter})" for at, letter in zip(long, ascii_lowercase, strict=False)}


def _class_name(grid: Grid, at: int) -> str:
    return _letters(grid).get(at) or _short_names(grid.names, _room(grid))[at]


def _chance(shares: Floats, at: int) -> str:
    if not shares[at]:
        return "0%"
    return chance(float(np.log(shares[at])), certain=np.count_nonzero(shares) == 1)


def _hover(grid: Grid, cell: Cell, *lines: str) -> str:
    name, *rest = (theme.label(line, 120) for line in (cell_name(grid, *cell), *lines))
    return "<br>".join([f"<b>{name}</b>", *rest])
