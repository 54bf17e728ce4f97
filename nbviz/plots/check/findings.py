"""The picture behind a finding, and the table of dependence."""

from functools import singledispatch

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from nbviz.analysis.check.dependence import Dependence
from nbviz.analysis.check.findings import Bars, Fit, WithinClasses
from nbviz.analysis.regions.grid import Grid
from nbviz.plots import theme
from nbviz.plots.colours import class_colour
from nbviz.plots.labels import named_rows, told_apart
from nbviz.plots.regions.boundaries import within_classes
from nbviz.plots.regions.grids import regions
from nbviz.table.classes import Classes

MOST_FEATURES = 14


@singledispatch
def picture(shown: object, classes: Classes) -> tuple[go.Figure, pd.DataFrame]:
    """A finding's picture, and the numbers in it."""
    raise NotImplementedError(type(shown))


@picture.register
def _grid(shown: Grid, classes: Classes) -> tuple[go.Figure, pd.DataFrame]:
    return regions(shown, height=500), shown.frame()


@picture.register
def _pair(shown: WithinClasses, classes: Classes) -> tuple[go.Figure, pd.DataFrame]:
    return within_classes(shown.grid), shown.grid.frame()


@picture.register
def _bars(shown: Bars, classes: Classes) -> tuple[go.Figure, pd.DataFrame]:
    colours = [class_colour(classes, at) for at in shown.classes] if shown.classes else theme.ACCENT
    bars = go.Bar(
        x=list(shown.values),
        orientation="h",
        marker_color=colours,
        text=list(shown.texts),
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    figure = theme.figure(
        bars,
        height=60 + 30 * len(shown.values),
        title={"text": theme.label(shown.title, 90), "x": 0, "font": {"size": 15}},
        xaxis={"visible": False, "range": [0, 1.2 * max(shown.values) or 1]},
        yaxis=named_rows([theme.label(name) for name in shown.labels]),
    )
    return figure, pd.DataFrame({"name": shown.labels, "value": shown.values})


@picture.register
def _fit(shown: Fit, classes: Classes) -> tuple[go.Figure, pd.DataFrame]:
    colour = class_colour(classes, shown.position)
    middles = (shown.edges[1:] + shown.edges[:-1]) / 2
    rows = go.Bar(
        x=middles,
        y=shown.heights,
        width=np.diff(shown.edges),
        marker_color=theme.tint(colour, 0.4),
        name=f"rows of {theme.label(shown.name)}",
    )
    curve = go.Scatter(x=shown.places, y=shown.curve, line_color=colour, name="the model's curve")
    figure = theme.figure(
        [rows, curve],
        height=300,
        hovermode=False,
        xaxis={"title": theme.label(shown.column, 60)},
        yaxis={"visible": False},
    )
    model = np.interp(middles, shown.places, shown.curve)
    return figure, pd.DataFrame({"value": middles, "rows' density": shown.heights, "curve": model})


def dependence_table(dependence: Dependence) -> go.Figure:
    """The features of the strongest pairs. Columns go by number, so no name has to be turned."""
    strongest_first = list(dict.fromkeys(at for pair in dependence.pairs for at in pair))
    shown = sorted(strongest_first[:MOST_FEATURES])
    names = told_apart([dependence.features[at].name for at in shown], 26)
    below = np.tri(len(shown), k=-1, dtype=bool)
    strength = np.where(below, dependence.strength[np.ix_(shown, shown)], np.nan)
    cells = go.Heatmap(
        z=strength,
        zmin=0,
        zmax=1,
        colorscale=[[0, theme.tint(theme.ACCENT, 0.04)], [1, theme.tint(theme.ACCENT, 0.75)]],
        showscale=False,
        xgap=2,
        ygap=2,
        customdata=[[f"{row} and {column}" for column in names] for row in names],
        hovertemplate="%{customdata}: %{z:.2f}<extra></extra>",
        hoverongaps=False,
    )
    y, x = np.nonzero(below)
    texts = [f"{value:.2f}" for value in strength[below]]
    writing = go.Scatter(x=x, y=y, text=texts, mode="text", textfont={"size": 13}, hoverinfo="skip")
    places = list(range(len(shown)))
    axis = {"tickvals": places, "showgrid": False, "fixedrange": True}
    numbered = [f"{name}  <b>{at}</b>" for at, name in enumerate(names, 1)]
    return theme.figure(
        [cells, writing],
        height=50 + max(30 * len(shown), 150),
        margin={"t": 8},
        showlegend=False,
        xaxis=axis
        | {"ticktext": [f"<b>{at + 1}</b>" for at in places], "range": [-0.5, len(shown) - 1.5]},
        yaxis=axis | {"ticktext": numbered, "range": [len(shown) - 0.5, -0.5]},
    )
