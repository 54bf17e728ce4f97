"""The priors beside the table's own shares."""

import numpy as np
import plotly.graph_objects as go

from nbviz.arrays import Floats
from nbviz.plots import theme
from nbviz.plots.colours import class_colour
from nbviz.plots.labels import named_rows, told_apart
from nbviz.table.classes import Classes
from nbviz.wording import percent

MAX_BARS = 14


def priors_figure(classes: Classes, shares: Floats, priors: Floats) -> go.Figure:
    shown = classes.largest(np.maximum(shares, priors), MAX_BARS)
    sides = (
        ("In the table", shares, theme.FAINT),
        ("Prior", priors, [class_colour(classes, at) for at in shown]),
    )
    bars = [
        go.Bar(
            x=values[shown], orientation="h", marker_color=colour, hoverinfo="skip",
            text=[f"{name}: {percent(value)}" for value in values[shown]],
            textposition="outside", cliponaxis=False, constraintext="none",
        )
        for name, values, colour in sides
    ]  # fmt: skip
    title = f"The {len(shown)} largest of {len(classes)} classes" if len(classes) > MAX_BARS else ""
    return theme.figure(
        bars,
        height=80 + (80 if len(shown) <= 4 else 42) * len(shown),
        showlegend=False,
        xaxis={
            "title": title,
            "showticklabels": False,
            "showgrid": False,
            "range": [0, 1.6 * max(*shares, *priors)],
        },
        yaxis=named_rows(told_apart([classes[at] for at in shown], 20)),
    )
