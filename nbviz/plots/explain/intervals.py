"""How far one row's numbers can be trusted: their intervals, and their course along λ."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from nbviz.analysis.explain.intervals import Intervals
from nbviz.analysis.explain.odds import Evidence, odds
from nbviz.arrays import Floats
from nbviz.plots import theme
from nbviz.plots.colours import class_colour, class_symbol, is_on_the_left
from nbviz.plots.explain.waterfall import odds_figure, side_colour
from nbviz.plots.labels import told_apart
from nbviz.table.classes import Classes
from nbviz.wording import exact, multiplier

MAX_LINES = 6
_WIDTH = 540  # Pixels, beside the panel on a laptop.
_LETTERS = 16  # Longer odds take two lines, or they would leave the axis no room.


def spans(evidence: Evidence, intervals: Intervals) -> list[tuple[str, float, float, float]]:
    """The prior, the strongest factors and the posterior: name, log odds, low and high."""
    position = {id(factor): at for at, factor in enumerate(evidence.why.factors)}
    rows = [
        ("Prior", evidence.prior, intervals.prior_ratio),
        *(
            (piece.label, piece.log_ratio, intervals.log_ratios[:, position[id(piece.factor)]])
            for piece in evidence.pieces
        ),
        ("Posterior", evidence.posterior, intervals.posterior_ratio),
    ]
    return [(name, log_ratio, float(low), float(high)) for name, log_ratio, (low, high) in rows]


def forest(evidence: Evidence, intervals: Intervals) -> go.Figure:
    rows = spans(evidence, intervals)
    values = np.array([row[1:] for row in rows])
    finite = values[np.isfinite(values)]
    low, high = finite.min(initial=-0.1), finite.max(initial=0.1)
    drawn = np.clip(values, low, high).tolist()
    lines = go.Scatter(
        x=[x for _, start, end in drawn for x in (start, end, None)],
        y=[y for at in range(len(rows)) for y in (at, at, None)],
        mode="lines",
        line={"color": theme.MUTED, "width": 4},
        hoverinfo="skip",
    )
    rightmost = -np.inf if is_on_the_left(evidence.why.names, *evidence.contrast) else np.inf
    beyond = {rightmost: "triangle-right", -rightmost: "triangle-left"}
    points = go.Scatter(
        x=[log_ratio for log_ratio, _, _ in drawn],
        mode="markers",
        marker={
            "size": 13,
            "color": [side_colour(evidence, row[1]) for row in rows],
            "symbol": [beyond.get(row[1], "circle") for row in rows],
        },
        hoverinfo="skip",
    )
    texts = [f"{multiplier(start)} to {multiplier(end)}" for _, _, start, end in rows]
    for at in (0, -1):
        start, end = (odds(end).replace(" to ", ":") for end in rows[at][2:])
        texts[at] = f"{start}{'<br>' if len(start + end) > _LETTERS else ' '}to {end}"
    names = [theme.label(row[0], 30) for row in rows]
    return odds_figure([lines, points], evidence, names, texts, low, high, _WIDTH)


def along_smoothing(
    classes: Classes, smoothings: Sequence[float], posterior: Floats, now: float
) -> go.Figure:
    """`posterior` is (K, L). Values of λ are evenly spaced, so that 0 has a place."""
    shown = classes.largest(posterior.max(axis=1), MAX_LINES)
    lines = [
        go.Scatter(
            y=posterior[at].tolist(),
            name=told_apart(classes, 20)[at],
            mode="lines+markers",
            marker={"color": class_colour(classes, at), "symbol": class_symbol(classes, at)},
            customdata=list(map(exact, smoothings)),
            hovertemplate="λ = %{customdata}: %{y:.3g}",
        )
        for at in shown
    ]
    ticks = [at for at, value in enumerate(smoothings) if value in (0, 0.01, 0.1, 1, 10, 100, 1000)]
    here = smoothings.index(now)
    marker = {"type": "line", "x0": here, "x1": here, "y0": 0, "y1": 1, "yref": "paper"}
    return theme.figure(
        lines,
        height=270,
        shapes=[marker | {"line": {"color": theme.MUTED, "dash": "dot"}}],
        xaxis={
            "tickvals": ticks,
            "ticktext": [exact(smoothings[at]) for at in ticks],
            "title": {"text": f"The posterior at each λ (now {exact(now)})"},
        },
        yaxis={"range": [-0.05, 1.05], "tickformat": ".0%"},
    )
