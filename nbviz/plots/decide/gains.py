"""Hits or profit against the number of rows acted on."""

import pandas as pd
import plotly.graph_objects as go

from nbviz.analysis.compare.names import MAJORITY
from nbviz.plots import theme
from nbviz.plots.labels import name_upright
from nbviz.plots.lines import model_style

CHANCE = "picking at random"


def gains_figure(
    curves: pd.DataFrame, title: str, marks: dict[str, tuple[int, float]]
) -> go.Figure:
    """`curves` has a column for each way of picking, by rows. `marks` are points on the first."""
    traces = []
    for name, values in curves.items():
        style = model_style(MAJORITY if name == CHANCE else str(name)) | {"name": name}
        hover = "%{x:,} rows: %{y:,.0f}"
        traces.append(
            go.Scatter(x=curves.index, y=values, mode="lines", hovertemplate=hover, **style)
        )
    looks = (
        {"symbol": "circle-open", "size": 20, "color": theme.ACCENT, "line": {"width": 3}},
        {"symbol": "star", "size": 14, "color": "#44AA99"},
    )
    for (name, (x, y)), marker in zip(marks.items(), looks, strict=False):
        point = go.Scatter(x=[x], y=[y], mode="markers", marker=marker, name=name, cliponaxis=False)
        traces.append(point)
    xaxis = {
        "title": "Rows acted on, the likeliest first",
        "tickformat": ",",
        "rangemode": "tozero",
    }
    figure = theme.figure(traces, height=420, xaxis=xaxis, yaxis={"tickformat": ",~f"})
    return name_upright(figure, f"↑ {theme.label(title, 60)}")
