"""The heatmap's colours, and the bar that reads them."""

import plotly.graph_objects as go

from nbviz.analysis.regions.heat import Cell, Heat
from nbviz.plots import theme
from nbviz.plots.colours import class_colour
from nbviz.plots.labels import told_apart
from nbviz.wording import percent

DEEPEST = 0.66  # An opacity under which text still shows, on a light page and on a dark one.
_PALEST = 0.04
_BEHIND_A_BAR = 0.45  # Of the usual depth, or the classes' own colours would not stand out.


def shade(colour: str, depth: float) -> str:
    """`depth` runs from 0 to 1."""
    return theme.tint(colour, _PALEST + (DEEPEST - _PALEST) * depth)


def colour_of(heat: Heat, cell: Cell) -> str:
    """That of the class which the cell has more of than overall. The rest is grey."""
    below = heat.gaps[cell] < 0 and heat.ratios.focus is not None
    return theme.MUTED if below else class_colour(heat.grid.names, int(heat.about[cell]))


def fill_of(heat: Heat, cell: Cell) -> str:
    depth = abs(float(heat.depths[cell]))
    return shade(colour_of(heat, cell), depth * _BEHIND_A_BAR if heat.ratios.varying else depth)


def colour_bar(heat: Heat) -> go.Scatter:
    """Each end is the share that gets the deepest shade, or the last that there can be."""
    ratios, names, reach = heat.ratios, told_apart(heat.grid.names, 14), heat.reach
    at = heat.sought
    overall = float(heat.overall[at])
    low, high = -min(reach, overall), min(reach, 1 - overall)
    above = class_colour(ratios.names, at)
    below = class_colour(ratios.names, 1 - at) if ratios.whole else theme.MUTED
    marks = {gap: percent(min(max(overall + gap, 0), 1)) for gap in (low, high)}
    marks[0] = f"{percent(overall)}<br>overall"
    # An end that is close to the overall share would run into its label.
    marks = {gap: text for gap, text in marks.items() if not 0 < abs(gap) < (high - low) / 11}
    stops = [(low, below), (0, below), (0, above), (high, above)]
    scale = [[(gap - low) / (high - low), shade(colour, abs(gap) / reach)] for gap, colour in stops]
    bar = {
        "title": {"text": f"Share of<br>{names[at]}<br>&nbsp;", "font": {"size": 14}},
        "tickvals": list(marks),
        "ticktext": list(marks.values()),
        "tickfont": {"size": 14},
        "thickness": 14,
        "outlinewidth": 0,
        "x": 1,
        "ypad": 0,
    }
    marker = {"color": [0], "cmin": low, "cmax": high, "colorscale": scale, "colorbar": bar}
    return go.Scatter(
        x=[None],
        y=[None],
        name="shades",
        mode="markers",
        marker=marker,
        hoverinfo="skip",
        showlegend=False,
    )
