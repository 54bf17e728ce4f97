"""One feature, in the training rows and in a new file."""

import pandas as pd
import plotly.graph_objects as go

from nbviz.analysis.decide.gauges import Comparison
from nbviz.plots import theme
from nbviz.plots.labels import named_rows, told_apart
from nbviz.wording import counted, percent

MOST_CELLS = 12
THEN, NOW = "training", "this file"
_COLOURS = {THEN: theme.MUTED, NOW: theme.ACCENT}


def drift_numbers(comparison: Comparison) -> pd.DataFrame:
    """Shares by cell or, of moments, the mean with one sd on either side."""
    if comparison.spreads is not None:
        places = ["mean − sd", "mean", "mean + sd"]
        return pd.DataFrame(comparison.spreads.T, places, [THEN, NOW])
    counts = pd.DataFrame({THEN: comparison.then, NOW: comparison.now}, list(comparison.cells))
    shares = (counts / counts.sum()).fillna(0)
    if len(shares) <= MOST_CELLS:
        return shares
    order = (-(shares[NOW] - shares[THEN]).abs()).to_numpy().argsort(kind="stable")
    shown, rest = shares.iloc[order[: MOST_CELLS - 1]], shares.iloc[order[MOST_CELLS - 1 :]]
    return pd.concat([shown, rest.sum().to_frame(counted(len(rest), "more value")).T])


def drift_figure(comparison: Comparison, is_date: bool = False) -> go.Figure:
    numbers = drift_numbers(comparison)
    return _shares(numbers) if comparison.spreads is None else _spreads(numbers, is_date)


def _shares(numbers: pd.DataFrame) -> go.Figure:
    bars = [
        go.Bar(
            x=shares, orientation="h", name=side, marker_color=_COLOURS[str(side)],
            text=list(map(percent, shares)), textposition="outside", cliponaxis=False,
            textfont={"size": 11}, constraintext="none", hoverinfo="skip",
        )
        for side, shares in numbers.items()
    ]  # fmt: skip
    names = told_apart(list(numbers.index), 26)
    return theme.figure(
        bars,
        height=60 + 28 * max(len(names), 4),
        margin={"r": 40},
        bargap=0.15,
        xaxis={"visible": False},
        yaxis=named_rows(names),
    )


def _spreads(numbers: pd.DataFrame, is_date: bool) -> go.Figure:
    lines = [
        go.Scatter(
            x=values * 86_400_000 if is_date else values,  # Plotly counts in milliseconds.
            y=[side] * 3, mode="lines+markers", text=numbers.index, showlegend=False,
            marker={"color": _COLOURS[str(side)], "size": [6, 16, 6]},
            hovertemplate="%{text}: %{x}<extra></extra>",
        )
        for side, values in numbers.items()
    ]  # fmt: skip
    xaxis = {
        "title": "The mean, and one standard deviation on either side",
        "type": "date" if is_date else "linear",
    }
    return theme.figure(lines, height=200, xaxis=xaxis, yaxis={"range": [1.5, -0.5]})
