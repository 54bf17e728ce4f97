"""A number's likelihood in each class, as the height of that class's curve."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from nbviz.analysis.structure.densities import Densities
from nbviz.arrays import Floats
from nbviz.plots import theme
from nbviz.plots.colours import class_colour, class_symbol
from nbviz.plots.labels import told_apart
from nbviz.table.classes import Classes
from nbviz.table.ranges import written


def heights_at(
    drawn: Densities, value: float, heights: Floats, names: Classes, shown: Sequence[int]
) -> go.Figure:
    """The curves of the `shown` classes, each with a mark at the row's `value`."""
    (curves,) = drawn.curves.values()
    traces = []
    for at in shown:
        colour, name = class_colour(names, at), told_apart(names, 20)[at]
        line = {"color": colour, "width": 3}
        marker = {"color": colour, "symbol": class_symbol(names, at), "size": 13}
        traces += [
            go.Scatter(x=drawn.grid, y=curves[at], mode="lines", line=line, showlegend=False),
            go.Scatter(x=[value], y=[heights[at]], mode="markers", marker=marker, name=name),
        ]
    text = written(value, drawn.duration, 6)
    across: dict[str, Any] = {
        "title": {"text": f"{theme.label(drawn.column, 40)} (this row: {text})"}
    }
    if drawn.duration:
        ticks = np.linspace(drawn.grid[0], drawn.grid[-1], 4)
        across |= {"tickvals": ticks, "ticktext": [written(tick, True, 3) for tick in ticks]}
    upright = {"type": "line", "x0": value, "x1": value, "y0": 0, "y1": 1, "yref": "paper"}
    return theme.figure(
        traces,
        height=270,
        hovermode=False,
        shapes=[upright | {"line": {"color": theme.MUTED, "dash": "dot"}}],
        xaxis=across,
        yaxis={"title": {"text": "density"}, "rangemode": "tozero", "exponentformat": "power"},
    )
