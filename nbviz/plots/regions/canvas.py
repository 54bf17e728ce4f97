"""The board on which every view of a grid is drawn. Each cell is 1 wide and 1 high."""

import html
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from nbviz.analysis.heldout.sampling import sample_rows
from nbviz.analysis.regions.axes import Axis
from nbviz.analysis.regions.grid import Grid
from nbviz.analysis.regions.heat import Cell
from nbviz.plots import theme
from nbviz.plots.colours import class_colour, class_symbol
from nbviz.plots.labels import name_upright, told_apart
from nbviz.table.ranges import edge_names

HEIGHT = 600
WIDTH = 520  # What the cells and the labels beside them get of a 1280-pixel screen.
MAX_POINTS = 2000
CLEAR = "rgba(0, 0, 0, 0)"
HATCH = {
    "shape": "/",
    "size": 9,
    "solidity": 0.1,
    "fgcolor": theme.MUTED,
    "fgopacity": 0.55,
    "bgcolor": CLEAR,
}

# There a key of several lines takes its room from the plot, and covers no title.
KEY_BELOW = {"yref": "container", "y": 0, "yanchor": "bottom", "font": {"size": 13}}

_LETTER = 0.54  # A digit's width, as a share of the font size.
_LONG_ENTRY, _TALL_KEY = 16, 60  # A key with entries of more letters takes so many more pixels.
_COLOUR_BAR = 70  # Its pixels, which go to the cells where they have bars of their own.
_BAR_FOOT, _BAR_HEIGHT, _BAR_MARGIN = 0.1, 0.22, 0.08  # As shares of a cell.
_SMALLEST_FONT, _LARGEST_FONT = 9, 26


@dataclass(frozen=True)
class Tile:
    """One cell. Its texts are escaped already."""

    fill: str
    text: str
    detail: str  # Under the text, where there is room.
    hover: str
    outline: str = ""
    hatched: bool = False
    brief: str = ""  # For the detail, where there is less room.


def board(
    grid: Grid,
    tiles: Sequence[Tile],
    key: Sequence[go.Bar | go.Scatter],
    caption: str,
    *,
    points: bool = False,
    selected: Cell | None = None,
    height: int = HEIGHT,
    lines: Sequence[go.Scatter] = (),
    shares: bool = False,
) -> go.Figure:
    """`tiles` run up each column in turn, and `caption` says what their numbers are.

    With `shares`, each cell gets a bar of its classes. A click on a cell reports
    (across, up) as custom data.
    """
    across, up = np.indices(grid.shape).reshape(2, -1)
    gap_x, gap_y = 2 * len(grid.across) / WIDTH, 2 * len(grid.up) / height
    opacity = 0.4 if points else 1  # Points of a class would be lost on its own full colour.
    # Bars, because a heatmap can be neither hatched nor clicked.
    cells = go.Bar(
        x=(across + 0.5).tolist(),
        base=(up + gap_y).tolist(),
        y=[1 - 2 * gap_y] * len(tiles),
        width=1 - 2 * gap_x,
        marker={
            "color": [tile.fill for tile in tiles],
            "opacity": opacity,
            "line": {
                "color": [tile.outline or CLEAR for tile in tiles],
                "width": 2 if max(grid.shape) <= 10 else 1,
            },
        },
        customdata=[
            [int(x), int(y), tile.hover] for x, y, tile in zip(across, up, tiles, strict=True)
        ],
        hovertemplate="%{customdata[2]}<extra></extra>",
        unselected={"marker": {"opacity": opacity}},
        showlegend=False,
    )
    bare = np.array([tile.hatched for tile in tiles])
    hatching = go.Bar(
        x=(across[bare] + 0.5).tolist(),
        base=(up[bare] + gap_y).tolist(),
        y=[1 - 2 * gap_y] * int(bare.sum()),
        width=1 - 2 * gap_x,
        marker={"color": CLEAR, "pattern": HATCH},
        unselected={"marker": {"opacity": 1}},
        hoverinfo="skip",
        showlegend=False,
    )
    drawn = [*(dots(grid).values() if points else []), *lines]
    side = ticks(grid.up, height, upright=True)
    width = WIDTH + (_COLOUR_BAR if shares else 0) - 6 * max(map(len, side["ticktext"]))
    tall_key = any(len(entry.name) > _LONG_ENTRY for entry in key)
    raised = _BAR_FOOT + _BAR_HEIGHT if shares else 0
    writing = _writing(grid, tiles, width, height - _TALL_KEY if tall_key else height, raised)
    layers = [
        cells,
        hatching,
        *([_share_bars(grid, opacity)] if shares else []),
        *drawn,
        writing,
        *key,
    ]
    figure = theme.figure(
        layers,
        height=height,
        barmode="overlay",
        hovermode="closest",
        dragmode=False,
        hoverlabel={"align": "left"},
        legend={"itemclick": False, "itemdoubleclick": False, "traceorder": "normal"},
        margin={"t": 26, "r": overhang(grid.across)},
        xaxis=ticks(grid.across, width),
        yaxis=side,
    )
    if selected:
        x, y = selected
        line = {"color": theme.ACCENT, "width": 5}
        figure.add_shape(type="rect", x0=x, x1=x + 1, y0=y, y1=y + 1, line=line)
    figure.add_annotation(
        text=f"<b>{theme.label(caption, 60)}</b>", xref="paper", yref="paper", x=1, y=1,
        xanchor="right", yanchor="bottom", showarrow=False, font={"size": 15},
    )  # fmt: skip
    letters = max(width // 8 - len(caption) - 4, 14)  # The two share one line.
    name_upright(figure, f"↑ {theme.label(grid.up.feature.name, letters)}", 15)
    return figure.update_layout(legend=KEY_BELOW)


def _share_bars(grid: Grid, opacity: float) -> go.Bar:
    """Along the foot of each cell, the classes from left to right."""
    order = np.array(grid.names.order)
    widths = np.nan_to_num(grid.shares[:, :, order]) * (1 - 2 * _BAR_MARGIN)
    middles = _BAR_MARGIN + widths.cumsum(axis=2) - widths / 2
    across, up, place = present = np.nonzero(widths)
    return go.Bar(
        name="shares",
        x=(across + middles[present]).round(4).tolist(),
        width=widths[present].round(4).tolist(),
        base=(up + _BAR_FOOT).tolist(),
        y=[_BAR_HEIGHT] * len(up),
        marker={
            "color": [class_colour(grid.names, at) for at in order[place].tolist()],
            "opacity": opacity,
            "line": {"width": 0},
        },
        unselected={"marker": {"opacity": opacity}},
        hoverinfo="skip",
        showlegend=False,
    )


def _writing(
    grid: Grid, tiles: Sequence[Tile], width: int, height: int, raised: float
) -> go.Scatter:
    """It keeps clear of the lowest part of each cell, as much as is `raised`."""
    wide, high = width / len(grid.across), (1 - raised) * (height - 110) / len(grid.up)

    def fitting(texts: list[str], most: float) -> float:
        return min(most, (wide - 8) / _LETTER / max([1, *map(_digits_wide, texts)]))

    largest = min(_LARGEST_FONT, max(high / 3.2, min(high / 1.7, 13)))
    size = fitting([tile.text for tile in tiles], largest)
    most = min(0.82 * size, high - 1.3 * size - 10)
    details = [tile.detail for tile in tiles]
    if fitting(details, most) < _SMALLEST_FONT + 1.5 and any(tile.brief for tile in tiles):
        details = [tile.brief for tile in tiles]
    small = fitting(details, most)
    size = max(size, _SMALLEST_FONT)
    texts = []
    for tile, detail in zip(tiles, details, strict=True):
        lines = []
        if tile.text:
            lines.append(f"<b>{tile.text}</b>" if tile.outline else tile.text)
        if detail and small >= _SMALLEST_FONT:
            lines.append(f'<span style="font-size:{small:.0f}px">{detail}</span>')
        texts.append("<br>".join(lines))
    across, up = np.indices(grid.shape).reshape(2, -1) + 0.5
    return go.Scatter(
        x=across.tolist(),
        y=(up + raised / 2).tolist(),
        text=texts,
        mode="text",
        textfont={"size": round(size)},
        hoverinfo="skip",
        showlegend=False,
    )


def _digits_wide(text: str) -> float:
    plain = html.unescape(text)
    return len(plain) - sum(map(plain.count, " :.,")) / 2 + plain.count("%") / 2 + theme.wide(plain)


def dots(grid: Grid, most: int = MAX_POINTS, size: int = 5) -> dict[int, go.Scatter]:
    """By class: the rows, or a sample of them. Within a category they are scattered at random."""
    training, random = grid.training, np.random.default_rng(0)
    rows = grid.placed[sample_rows(training.labels[grid.placed], most)]
    x, y = (
        axis.codes[rows] + random.uniform(0.08, 0.92, len(rows))
        if axis.edges is None
        else axis.places(training.features[axis.feature.column].numbers[rows])
        for axis in (grid.across, grid.up)
    )
    labels = training.labels[rows]
    return {
        at: go.Scatter(
            x=x[labels == at].round(3).tolist(),
            y=y[labels == at].round(3).tolist(),
            mode="markers",
            marker={
                "color": class_colour(grid.names, at),
                "symbol": class_symbol(grid.names, at),
                "size": size + 1 if len(rows) <= most / 4 else size,
                "opacity": 0.75,
            },
            unselected={"marker": {"opacity": 0.75}},
            hoverinfo="skip",
            showlegend=False,
        )
        for at in grid.names.order
        if at in labels
    }


def ticks(axis: Axis, length: float, *, upright: bool = False) -> dict[str, Any]:
    """Every edge on its line between cells, and categories at their middles. None overlap."""
    room, size = length / len(axis), 14
    if axis.edges is None:
        places = np.arange(len(axis)) + 0.5
        fits = max(map(len, axis.labels)) <= theme.room(axis.labels, int(room / 8))
        rows = 1 if upright or fits else 2
        names = told_apart(axis.labels, 21 if upright else max(int(room * rows / 8), 3))
    else:
        names = edge_names(axis.edges, axis.duration)
        places = np.arange(len(names), dtype=np.float64)
        longest = max(map(len, names))
        if not upright and longest * 8 + 6 > 2 * room:
            size = 11
        rows = 1 if upright else math.ceil((longest * size * _LETTER + 6) / room)
    return {
        "range": [0, len(axis)],
        "tickvals": places.tolist(),
        # Where names are too long for one row, they take turns in several.
        "ticktext": ["<br>" * (at % rows) + name for at, name in enumerate(names)],
        "tickfont": {"size": min(size, max(int(room / 1.4), _SMALLEST_FONT)) if upright else size},
        "ticklabeloverflow": "allow",
        "showgrid": False,
        "fixedrange": True,
        "title": {
            "text": "" if upright else f"{theme.label(axis.feature.name, 60)} →",
            "font": {"size": 15},
            "standoff": 6,
        },
    }


def overhang(axis: Axis) -> int:
    """The margin that the last edge's label needs, as half of it lies beyond the cells."""
    return 8 if axis.edges is None else 6 + 5 * len(edge_names(axis.edges, axis.duration)[-1])


def swatch(name: str, fill: str, outline: str = "", *, hatched: bool = False) -> go.Bar:
    """An entry in the legend."""
    marker = {"color": fill, "line": {"color": outline or CLEAR, "width": 2}}
    pattern = HATCH | {"size": 5, "solidity": 0.25, "fgopacity": 1} if hatched else None
    return go.Bar(x=[None], y=[None], name=name, marker=marker, marker_pattern=pattern)


def symbol(name: str, shape: str, colour: str) -> go.Scatter:
    """An entry in the legend."""
    marker = {"symbol": shape, "color": colour, "size": 12}
    return go.Scatter(x=[None], y=[None], name=name, mode="markers", marker=marker)
