"""The cost of each threshold, and the confusion matrix."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from nbviz.analysis.heldout.costs import CostCurve, threshold_of
from nbviz.arrays import Ints
from nbviz.plots import theme
from nbviz.plots.labels import name_upright, told_apart
from nbviz.table.classes import Classes
from nbviz.wording import number, threshold_percent

_TICKS = (1e-6, 1e-4, 0.01, 0.1, 0.5, 0.9, 0.99, 0.9999, 0.999999)
_WRITTEN_CLASSES, _NAMED_CLASSES, _NAMED_COLUMNS = 10, 25, 4


def threshold_text(ratio: float) -> str:
    return threshold_percent(threshold_of(ratio))


def cost_figure(curve: CostCurve, rule: float, positive: str) -> go.Figure:
    x = -np.log(curve.ratios)
    hover = zip(
        map(threshold_text, curve.ratios), curve.misses.tolist(), curve.alarms.tolist(), strict=True
    )
    line = go.Scatter(
        x=x, y=curve.costs, mode="lines", line={"color": theme.ACCENT, "width": 2.5},
        showlegend=False, customdata=list(hover),
        hovertemplate="Above %{customdata[0]}: %{y:.3~g} a row<br>%{customdata[1]:,} misses, "
        "%{customdata[2]:,} false alarms<extra></extra>",
    )  # fmt: skip
    points = (
        (
            "In use",
            rule,
            {"symbol": "circle-open", "size": 22, "color": theme.ACCENT, "line": {"width": 3}},
        ),
        ("Theory", curve.miss, {"symbol": "diamond", "size": 12, "color": "#D99000"}),
        ("Best held out", curve.best, {"symbol": "star", "size": 13, "color": "#44AA99"}),
    )
    marks = [
        go.Scatter(
            x=[-np.log(ratio)], y=[curve.cost(ratio)], mode="markers", marker=marker,
            name=f"{name} {threshold_text(ratio)}",
            hovertemplate=f"{number(curve.cost(ratio))} a row",
        )
        for name, ratio, marker in points
    ]  # fmt: skip
    ticks = [tick for tick in _TICKS if np.ptp(x) < 18 or tick not in (0.1, 0.9)]
    figure = theme.figure(
        [line, *marks],
        height=340,
        xaxis={
            "title": f"Threshold on P({theme.label(positive, 24)})",
            "tickvals": [np.log(tick / (1 - tick)) for tick in ticks],
            "ticktext": [threshold_text(1 / tick - 1) for tick in ticks],
        },
        yaxis={"rangemode": "tozero"},
    )
    return name_upright(figure, "↑ Held-out cost per row")


def confusion_numbers(table: Ints, classes: Classes) -> pd.DataFrame:
    numbers = pd.DataFrame(table[np.ix_(classes.order, classes.order)], columns=classes.shown)
    numbers.insert(0, "true class", classes.shown, allow_duplicates=True)
    return numbers


def confusion_figure(table: Ints, classes: Classes, height: int = 340) -> go.Figure:
    """Shaded by the share of each true class. Many classes are numbered, so that no name turns."""
    size, shown = len(classes), classes.shown
    table = table[np.ix_(classes.order, classes.order)]
    shares = table / np.maximum(table.sum(axis=1, keepdims=True), 1)
    numbered = size > _NAMED_COLUMNS
    across = [str(at + 1) for at in range(size)] if numbered else told_apart(shown, 40 // size)
    down = told_apart(shown, 22)
    if numbered:
        down = [f"{place}. {name}" for place, name in enumerate(down, 1)]
    gap = 2 if size <= _NAMED_CLASSES else 0
    names = [theme.label(name) for name in shown]
    darkest = 0.45 if size <= _WRITTEN_CLASSES else 1.0  # Numbers must stay legible on it.
    cells = go.Heatmap(
        z=shares,
        zmin=0,
        zmax=1,
        showscale=False,
        xgap=gap,
        ygap=gap,
        colorscale=[[0, theme.tint(theme.ACCENT, 0.05)], [1, theme.tint(theme.ACCENT, darkest)]],
        customdata=[
            [f"{true}, called {called}: {rows:,}" for called, rows in zip(names, row, strict=True)]
            for true, row in zip(names, table.tolist(), strict=True)
        ],
        hovertemplate="%{customdata} (%{z:.1%} of the class)<extra></extra>",
    )
    traces = [cells]
    if size <= _WRITTEN_CLASSES:
        true, called = np.indices(table.shape).reshape(2, -1)
        text = [f"<b>{count:,}</b>" for count in table.ravel().tolist()]
        font = {"size": 12 if numbered else 17}
        traces.append(
            go.Scatter(x=called, y=true, text=text, mode="text", textfont=font, hoverinfo="skip")
        )
    step = size // _NAMED_CLASSES + 1
    axis = {"showgrid": False, "tickvals": list(range(0, size, step))}
    figure = theme.figure(
        traces,
        height=max(height, 100 + 18 * min(size, _NAMED_CLASSES)),
        showlegend=False,
        xaxis=axis
        | {
            "title": "Predicted class →",
            "ticktext": across[::step],
            "range": [-0.5, size - 0.5],
            "tickfont": {"size": 10 if size > _WRITTEN_CLASSES else 13},
        },
        yaxis=axis | {"ticktext": down[::step], "range": [size - 0.5, -0.5]},
    )
    return name_upright(figure, "↓ True class")
