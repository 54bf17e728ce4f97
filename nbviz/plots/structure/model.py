"""The model itself: its graph, one feature's curves, and its linear coefficients."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from nbviz.analysis.structure.coefficients import Linear
from nbviz.analysis.structure.densities import Densities
from nbviz.model.settings import Settings
from nbviz.model.terms import Term
from nbviz.plots import theme
from nbviz.plots.colours import class_colour, is_on_the_left
from nbviz.plots.labels import named_rows, told_apart
from nbviz.table.classes import Classes
from nbviz.table.ranges import written
from nbviz.wording import counted, number

MAX_ARROWS = 12
MAX_PANELS = 4
COEFFICIENTS_A_SIDE = 8
_DASHES = ("solid", "dot", "dash", "dashdot", "longdash")


def graph(
    target: str, bits: Mapping[Term, float], settings: Settings, called: Callable[[str], str] = str
) -> go.Figure:
    """The class on top, an arrow to each feature as thick as it is informative, and pairs."""
    names = told_apart([called(term.name) for term in bits], 13)
    arrows = []
    for name, (term, value) in zip(names, bits.items(), strict=True):
        text = f"{name}  {number(settings.weight(term), 2)}" if settings.weights else name
        arrows.append((text, value))
    rows = {name: min(at, MAX_ARROWS - 1) for at, term in enumerate(bits) for name in term.columns}
    if len(arrows) > MAX_ARROWS:
        rest = len(arrows) - MAX_ARROWS + 1
        _, strongest = arrows[MAX_ARROWS - 1]
        arrows = [*arrows[: MAX_ARROWS - 1], (f"{rest:,} more", strongest)]
    most = max(max(bits.values()), 1e-9)
    middle = -0.8
    along = np.linspace(0, 1, 30)
    traces = []
    for row, (_, value) in enumerate(arrows):
        width = 1 + 5 * value / most
        colour = theme.tint(theme.ACCENT, 0.35 + 0.5 * value / most)
        bend = middle + (row - middle) * np.sqrt(1 - (1 - along) ** 2)
        head: dict[str, Any] = {"symbol": "triangle-right", "size": [0] * 29 + [6 + 1.2 * width]}
        head |= {"color": theme.ACCENT, "opacity": 1, "line": {"width": 0}}
        line = {"width": width, "color": colour, "simplify": False}
        traces.append(go.Scatter(x=along, y=bend, mode="lines+markers", line=line, marker=head))
    for pair in (term for term in settings.terms if term.is_pair):
        top, bottom = sorted(rows[name] for name in pair.columns)
        if top < bottom:  # Both may be among the features that share the last arrow.
            bulge = (0.1 + 0.035 * (bottom - top)) * np.sin(np.pi * along)
            link = {"width": 2, "color": theme.PAIR, "dash": "dot"}
            y = top + (bottom - top) * (1 - np.cos(np.pi * along)) / 2
            traces.append(go.Scatter(x=1 - bulge, y=y, mode="lines", line=link))
    labels = [
        _note(1, row, text, xanchor="left", xshift=8, font={"size": 13})
        for row, (text, _) in enumerate(arrows)
    ]
    name = f"<b>{theme.label(target, 24)}</b>"
    node = {"bgcolor": theme.ACCENT, "borderpad": 4, "font": {"color": "white", "size": 13}}
    return theme.figure(
        traces,
        height=60 + 25 * len(arrows),
        showlegend=False,
        hovermode=False,
        margin={"t": 8},
        annotations=[*labels, _note(-0.1, middle, name, xanchor="left", yanchor="bottom", **node)],
        xaxis={"visible": False, "range": [-0.15, 3.2], "fixedrange": True},
        yaxis={"visible": False, "range": [len(arrows) - 0.4, -2], "fixedrange": True},
    )


def _note(x: float, y: float, text: str, **style: Any) -> dict[str, Any]:
    return {"x": x, "y": y, "text": text, "showarrow": False, "font": {"size": 15}} | style


def curves(drawn: Densities, in_use: str, classes: Sequence[int]) -> go.Figure:
    """A panel for each of these classes: its histogram, and every kind's curve over it."""
    traces, layout, titles = [], {}, []
    placed: Any = np.log10 if drawn.logs else np.asarray
    for panel, at in enumerate(classes):
        colour = class_colour(drawn.classes, at)
        axis = f"y{panel + 1}" if panel else "y"
        tallest = drawn.curves[in_use][at].max()
        if drawn.bars is not None and drawn.bar_edges is not None:
            edges, tallest = placed(drawn.bar_edges), drawn.bars[at].max()
            traces.append(
                go.Bar(
                    x=(edges[:-1] + edges[1:]) / 2, y=drawn.bars[at], width=np.diff(edges),
                    yaxis=axis, marker_color=theme.tint(colour, 0.28), showlegend=False,
                )
            )  # fmt: skip
        for (kind, curve), dash in zip(drawn.curves.items(), _DASHES, strict=False):
            line = {"color": colour, "dash": dash, "width": 3.5 if kind == in_use else 1.6}
            name = f"{kind} (in use)" if kind == in_use else kind
            traces.append(
                go.Scatter(
                    x=placed(drawn.grid), y=curve[at], yaxis=axis, mode="lines", line=line,
                    name=name, legendgroup=kind, showlegend=panel == 0,
                )
            )  # fmt: skip
        top = 1 - panel / len(classes)
        # A class with no variance has a spike that would flatten everything else.
        peak = min(max(curve[at].max() for curve in drawn.curves.values()), 2 * tallest)
        layout["yaxis" + axis[1:]] = {
            "domain": [max(top - 1 / len(classes), 0), top - 0.06],
            "range": [0, 1.05 * max(peak, tallest)],
            "visible": False,
        }
        title = f"<b>{theme.label(drawn.classes[at], 60)}</b>"
        titles.append(
            _note(0, top, title, xref="paper", yref="paper", yanchor="top", xanchor="left")
        )
    last = f"y{len(classes)}" if len(classes) > 1 else "y"
    across: dict[str, Any] = {
        "title": theme.label(drawn.column, 60),
        "anchor": last,
        "showgrid": False,
    }
    if drawn.duration or drawn.logs:
        ticks = drawn.grid[np.linspace(0, len(drawn.grid) - 1, 5).astype(int)]
        low, high = np.log10(ticks[[0, -1]]) if drawn.logs else (0, 0)
        if not drawn.duration and 2 <= high - low <= 10:
            ticks = 10 ** np.arange(np.ceil(low), np.floor(high) + 1)
        texts = [written(tick, drawn.duration, 3) for tick in ticks]
        across |= {"tickvals": placed(ticks), "ticktext": texts}
    if drawn.logs:
        across["title"] += ", on a log scale"
    if drawn.beyond:
        across["title"] += f" ({counted(drawn.beyond, 'row')} beyond the axis)"
    return theme.figure(traces, 470, hovermode=False, annotations=titles, xaxis=across, **layout)


def coefficients(linear: Linear, classes: Classes, called: Callable[[str], str] = str) -> go.Figure:
    """The surest coefficients for each of the two classes, with what each rests on."""
    table = linear.coefficients
    ends = [
        table[table.coefficient > 0].head(COEFFICIENTS_A_SIDE),
        table[table.coefficient < 0].tail(COEFFICIENTS_A_SIDE),
    ]
    sizes = np.abs(np.concatenate([end.coefficient for end in ends]))
    reach = 1.15 * sizes[np.isfinite(sizes)].max(initial=1)  # Where an infinite bar is cut off.
    one_is_left = is_on_the_left(classes, linear.one, linear.other)
    rightwards = -1.2 * reach if one_is_left else 1.2 * reach
    one_feature = table.feature.nunique() == 1
    traces = []
    names: list[str] = []
    for at, end in zip((linear.one, linear.other), ends, strict=True):
        logs = end.coefficient
        traces.append(
            go.Bar(
                x=logs.clip(-reach, reach), y0=len(names), dy=1, orientation="h",
                name=f"for {told_apart(classes, 24)[at]}", marker_color=class_colour(classes, at),
                legendrank=classes.place(at) + 1,
                text=[("+" if log > 0 else "") + number(log) for log in logs],
                marker_pattern_shape=["/" if np.isinf(log) else "" for log in logs],
                textposition="auto", textangle=0, cliponaxis=False, hoverinfo="skip",
            )
        )  # fmt: skip
        for line in end.itertuples():
            named = "" if one_feature else f"{theme.label(called(line.feature), 22)}: "
            seen = "" if np.isnan(line.seen) else f" ({counted(line.seen, line.unit)})"
            names.append(named + theme.label(called(line.value), 30) + seen)
    return theme.figure(
        traces,
        height=110 + 27 * len(names),
        barmode="overlay",
        xaxis={"range": [-rightwards, rightwards], "title": "What it adds to the log odds"},
        yaxis=named_rows(names),
    )
