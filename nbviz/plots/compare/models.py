"""Models side by side: their differences, their curves, and their evidence for one row."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from nbviz.analysis.compare.names import BAYES
from nbviz.analysis.heldout.metrics import LOWER_IS_BETTER
from nbviz.plots import theme
from nbviz.plots.colours import class_colour, is_on_the_left
from nbviz.plots.labels import name_upright, told_apart
from nbviz.plots.lines import model_style
from nbviz.table.classes import Classes
from nbviz.wording import multiplier, number, points

_AXES = {
    "false_alarm_rate": "False alarm rate",
    "recall": "Recall: the share found",
    "precision": "Precision",
    "claimed": "Probability claimed",
    "observed": "How often it was so",
}


def difference_figure(
    differences: pd.DataFrame, score: str, title: str, own: str = BAYES
) -> go.Figure:
    """One score's rows of `Comparison.differences`, by model. They are measured from `own`."""
    is_rate = score == "accuracy"
    scale = 100 if is_rate else 1
    farthest = np.nanmax(np.abs([*differences.to_numpy().ravel(), 1e-3]))
    traces = []
    for at, (name, (gap, _, high)) in enumerate(differences.iterrows()):
        style = model_style(name, at + 1)  # As among the curves, where naive Bayes comes first.
        sign = "+" if gap > 0 else ""
        # A label keeps clear of the line at 0, and of the edge.
        side = "center" if abs(gap) > farthest / 2 else "right" if gap > 0 else "left"
        error = {"array": [scale * (high - gap)], "color": style["line"]["color"], "thickness": 2.5}
        traces.append(
            go.Scatter(
                x=[scale * gap], y=[at], error_x=error, mode="markers+text", hoverinfo="skip",
                text=[points(gap) if is_rate else sign + number(gap)],
                textposition=f"top {side}", cliponaxis=False,
                marker=style["marker"] | {"size": 12},
            )
        )  # fmt: skip
    reach = 1.5 * scale * farthest
    own = theme.label(own, 18)
    sides = ("the rival", own) if score in LOWER_IS_BETTER else (own, "the rival")
    return theme.figure(
        traces,
        height=130 + 50 * len(differences),
        showlegend=False,
        title={"text": theme.label(title, 60), "font": {"size": 15}, "x": 0, "xref": "container"},
        xaxis={
            "title": f"← {sides[0]} is better  |  {sides[1]} is better →",
            "range": [-reach, reach],
            "zeroline": True,
            "zerolinecolor": theme.MUTED,
            "zerolinewidth": 2,
        },
        yaxis={
            "tickvals": list(range(len(differences))),
            "ticktext": told_apart(list(differences.index), 24),
            "range": [len(differences) - 0.5, -0.7],
            "showgrid": False,
        },
    )


def curves_figure(
    curves: Mapping[str, pd.DataFrame],
    chance: tuple[float, float] = (0, 1),
    height: int = 470,
    title: Callable[[str], str] = str,
) -> go.Figure:
    """Each frame's first two columns, both shares. `chance` holds the reference line's ends."""
    reference = {"color": theme.MUTED, "width": 1}
    traces = [
        go.Scatter(
            x=[0, 1], y=chance, mode="lines", line=reference, hoverinfo="skip", showlegend=False
        )
    ]
    for at, (name, curve) in enumerate(curves.items()):
        style = model_style(name, at)
        style["name"] = theme.label(title(name))
        hover = "%{x:.1%}, %{y:.1%}"
        binned = "rows" in curve
        if binned:  # A bin's area shows how many rows stand behind it.
            style["marker"]["size"] = 6 + 18 * np.sqrt(curve["rows"] / curve["rows"].sum())
            hover += " (%{customdata:,} rows)"
        traces.append(
            go.Scatter(
                x=curve.iloc[:, 0], y=curve.iloc[:, 1],
                mode="lines+markers" if binned or len(curve) == 1 else "lines",
                customdata=curve.get("rows"), cliponaxis=False, hovertemplate=hover, **style,
            )
        )  # fmt: skip
    across, up = (_AXES[name] for name in curve.columns[:2])
    axis = {"range": [-0.02, 1.03], "tickformat": ".0%"}
    figure = theme.figure(traces, height=height, xaxis=axis | {"title": across}, yaxis=axis)
    return name_upright(figure, f"↑ {up}")


def evidence_figure(evidence: pd.DataFrame, classes: Classes, first: int, second: int) -> go.Figure:
    """Log odds of `first` against `second`. An infinite bar runs to the edge, and says so.

    A bar has the colour of the class that it speaks for, and the rival's are hatched.
    """
    for_first, for_second = class_colour(classes, first), class_colour(classes, second)
    models = list(evidence.columns[1:])
    logs = evidence[models].to_numpy()
    reach = float(np.abs(logs[np.isfinite(logs)]).max(initial=1.0))
    bars = [
        go.Bar(
            x=np.nan_to_num(evidence[name], posinf=1.1 * reach, neginf=-1.1 * reach),
            orientation="h", name=theme.label(name),
            text=[multiplier(log) for log in evidence[name]],
            marker_color=[for_second if log < 0 else for_first for log in evidence[name]],
            showlegend=False, offsetgroup=theme.label(name),
            marker_pattern={"shape": shape, "fillmode": "overlay"},
            textposition="outside", textfont={"size": 12}, constraintext="none",
            cliponaxis=False, hoverinfo="skip",
        )
        for name, shape in zip(models, ("", "/"), strict=True)
    ]  # fmt: skip
    keys = [
        go.Bar(
            x=[None], orientation="h", name=bar.name, offsetgroup=bar.name,
            marker={"color": theme.MUTED, "pattern": bar.marker.pattern},
        )
        for bar in bars
    ]  # fmt: skip
    ends, left, right = [-1.4 * reach, 1.4 * reach], classes[second], classes[first]
    if is_on_the_left(classes, first, second):
        ends, left, right = ends[::-1], right, left
    names = told_apart(list(evidence["feature"]), 32)
    names[-1] = f"<b>{names[-1]}</b>"
    return theme.figure(
        [*bars, *keys],
        height=100 + 30 * len(names),
        bargap=0.2,
        xaxis={
            "title": f"← for {theme.label(left, 20)}  |  for {theme.label(right, 20)} →",
            "range": ends,
            "showticklabels": False,
            "showgrid": False,
            "zeroline": True,
            "zerolinecolor": theme.MUTED,
        },
        yaxis={"tickvals": list(range(len(names))), "ticktext": names, "autorange": "reversed"},
    )
