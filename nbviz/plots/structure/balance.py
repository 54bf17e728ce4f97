"""How many rows each class has."""

import plotly.graph_objects as go

from nbviz.arrays import Floats
from nbviz.plots import theme
from nbviz.plots.colours import class_colour
from nbviz.plots.labels import named_rows, told_apart
from nbviz.table.classes import Classes
from nbviz.wording import counted, percent, whole

MAX_BARS = 12


def class_balance(classes: Classes, counts: Floats) -> go.Figure:
    shown = classes.largest(counts, MAX_BARS if len(classes) <= MAX_BARS else MAX_BARS - 1)
    rest = [at for at in classes.order if at not in shown]
    names = told_apart([classes[at] for at in shown], 20)
    sizes, colours = counts[shown].tolist(), [class_colour(classes, at) for at in shown]
    if rest:
        names.append(counted(len(rest), "more class", "more classes"))
        sizes.append(counts[rest].sum())
        colours.append(theme.MUTED)
    bars = go.Bar(
        x=sizes,
        orientation="h",
        marker_color=colours,
        text=[f"{whole(size)} ({percent(size / counts.sum())})" for size in sizes],
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    return theme.figure(
        bars,
        height=50 + 34 * len(names),
        margin={"t": 8, "r": 40},
        xaxis={"visible": False, "range": [0, 1.6 * max(sizes)]},
        yaxis=named_rows(names),
    )
