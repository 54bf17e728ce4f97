"""Panels that share a grid's two axes: classifiers side by side, or classes side by side."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from nbviz.analysis.regions.boundaries import Segment, Surface
from nbviz.analysis.regions.grid import Grid
from nbviz.plots import theme
from nbviz.plots.colours import class_colour
from nbviz.plots.regions.canvas import KEY_BELOW, dots, overhang, ticks
from nbviz.plots.regions.grids import class_key
from nbviz.table.classes import Classes
from nbviz.table.ranges import edge_names
from nbviz.wording import chance

BOUNDARY_POINTS = 1000

_WIDTH, _GAP = 860, 0.025
_MOST_OUTLINED = 6  # With more classes, the colours alone show the boundaries.
_MOST_PANELS = 4
_HINT_STEP = 6


def boundaries(grid: Grid, surfaces: Mapping[str, Surface], *, points: bool) -> go.Figure:
    """Each classifier's likeliest class at every place, deeper where it is surer."""
    panels = []
    for surface in surfaces.values():
        edges = [cut_lines(surface.cuts)] if surface.cuts else _outlines(surface)
        rows = dots(grid, BOUNDARY_POINTS, 4).values() if points else []
        panels.append([_shading(surface, grid.names), *rows, *edges, _hints(surface, grid)])
    figure = _side_by_side(grid, list(surfaces), panels, 420)
    legend = KEY_BELOW | {"itemclick": False, "itemdoubleclick": False}
    return figure.add_traces(class_key(grid, in_cells=False)).update_layout(legend=legend)


def within_classes(grid: Grid) -> go.Figure:
    """The rows of the largest classes. Independent features show no slope and no pattern."""
    clouds = dots(grid)
    shown = [at for at in grid.names.largest(grid.totals, _MOST_PANELS) if at in clouds]
    names = [theme.label(grid.names[at], 24) for at in shown]
    return _side_by_side(grid, names, [[clouds[at]] for at in shown], 340)


def cut_lines(cuts: Sequence[Segment]) -> go.Scatter:
    return go.Scatter(
        x=[place for x0, _, x1, _ in cuts for place in (x0, x1, None)],
        y=[place for _, y0, _, y1 in cuts for place in (y0, y1, None)],
        mode="lines",
        line={"color": theme.ACCENT, "width": 3, "dash": "6px,3px"},
        hoverinfo="skip",
        showlegend=False,
    )


def _shading(surface: Surface, names: Classes) -> go.Heatmap:
    x, y, shares = surface.lattice
    classes = len(shares)
    sure = (shares.max(axis=0) - 1 / classes) / (1 - 1 / classes)
    # Each class has its own stretch of one colour scale.
    scale = [
        [(at + end) / classes, theme.tint(class_colour(names, at), opacity)]
        for at in range(classes)
        for end, opacity in ((0, 0.03), (1, 0.5))
    ]
    z = (shares.argmax(axis=0) + np.clip(sure, 0.01, 0.99)).astype(np.float32)
    return go.Heatmap(
        x=x, y=y, z=z, zmin=0, zmax=classes, colorscale=scale, showscale=False, hoverinfo="skip"
    )


def _hints(surface: Surface, grid: Grid) -> go.Scatter:
    """Unseen points that name the class under the pointer: many classes have no key."""
    x, y, shares = surface.lattice
    spaced = slice(_HINT_STEP // 2, None, _HINT_STEP)
    coarse = shares[:, spaced, spaced].reshape(len(shares), -1)
    names = list(map(theme.label, grid.names))
    likeliest = zip(coarse.argmax(axis=0), np.log(coarse.max(axis=0)), strict=True)
    across, up = np.meshgrid(x[spaced], y[spaced])
    return go.Scatter(
        x=across.ravel(),
        y=up.ravel(),
        mode="markers",
        marker={"opacity": 0, "color": theme.MUTED},
        customdata=[f"{names[top]}: {chance(log)}" for top, log in likeliest],
        hovertemplate="%{customdata}<extra></extra>",
        showlegend=False,
    )


def _outlines(surface: Surface) -> list[go.Contour]:
    x, y, shares = surface.lattice
    winners = np.unique(shares.argmax(axis=0))
    if len(winners) > _MOST_OUTLINED:
        return []
    return [
        go.Contour(
            x=x,
            y=y,
            z=(shares[at] - np.delete(shares, at, axis=0).max(axis=0)).astype(np.float32),
            contours={"start": 0, "end": 0, "size": 1, "coloring": "none"},
            line={"color": theme.ACCENT, "width": 3, "smoothing": 0},
            hoverinfo="skip",
            showlegend=False,
        )
        for at in winners[1:]
    ]


def _side_by_side(
    grid: Grid, titles: Sequence[str], panels: Sequence[Sequence[Any]], height: int
) -> go.Figure:
    gap = _GAP
    if grid.across.edges is not None:  # One panel's last edge stands beside the next one's first.
        first, *_, last = edge_names(grid.across.edges, grid.across.duration)
        gap = max(gap, (4 * len(first + last) + 12) / _WIDTH)
    share = (1 + gap) / len(panels)
    frame = {"showline": True, "mirror": True, "linecolor": theme.FAINT}
    across: dict[str, Any] = ticks(grid.across, _WIDTH * (share - gap)) | frame
    named = across["title"]
    margin = {"t": 50, "r": overhang(grid.across), "pad": 0}
    figure = theme.figure(height=height, margin=margin, dragmode=False)
    level = {"xref": "paper", "yref": "paper", "y": 1, "yanchor": "bottom", "showarrow": False}
    for at, (title, traces) in enumerate(zip(titles, panels, strict=True)):
        nth = str(at + 1) if at else ""  # Plotly's axes are x, x2, x3 and on.
        start = at * share
        bottom = across | {
            "domain": [start, min(start + share - gap, 1)],
            "anchor": f"y{nth}",
            "tickangle": 0,
            "title": named if at == (len(panels) - 1) // 2 else None,  # Once: it may be long.
            "automargin": True,
            "zeroline": False,
        }
        up = ticks(grid.up, height - 110, upright=True) | frame
        up |= {"anchor": f"x{nth}", "showticklabels": at == 0, "zeroline": False}
        figure.update_layout({f"xaxis{nth}": bottom, f"yaxis{nth}": up})
        figure.add_traces([trace.update(xaxis=f"x{nth}", yaxis=f"y{nth}") for trace in traces])
        middle = start + (share - gap) / 2
        figure.add_annotation(
            text=f"<b>{title}</b>", x=middle, xanchor="center", yshift=22, **level
        )
    name = f"↑ {theme.label(grid.up.feature.name, 60)}"
    figure.add_annotation(text=name, x=0, xanchor="left", **level)
    return figure.update_annotations(font={"size": 15})
