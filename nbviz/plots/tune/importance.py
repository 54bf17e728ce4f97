"""Bars for tuning: what each feature is worth, and the priors beside the table's own shares."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from nbviz.analysis.tune.importance import Worth
from nbviz.arrays import Floats
from nbviz.plots import theme
from nbviz.plots.labels import told_apart
from nbviz.wording import percent

MAX_BARS = 14


def worth_figure(worths: Sequence[Worth]) -> go.Figure:
    """Of many features, only the most helpful and the most harmful."""
    ranked = sorted(worths, key=lambda each: -each.log_loss)
    title = "Log loss saved, ± one standard error"
    if len(ranked) > MAX_BARS:
        title = f"Log loss saved ± SE: the best and worst of {len(ranked):,}"
        ranked = ranked[: MAX_BARS // 2] + ranked[-MAX_BARS // 2 :]
    bars = go.Bar(
        x=[each.log_loss for each in ranked],
        error_x={"array": [each.log_loss_se for each in ranked], "color": theme.MUTED},
        marker_color=[theme.ACCENT if each.on else theme.FAINT for each in ranked],
        orientation="h",
        hovertemplate="%{x:.3~g}<extra></extra>",
    )
    short = told_apart([each.term.name for each in ranked], 22)
    names = [name + " (off)" * (not each.on) for name, each in zip(short, ranked, strict=True)]
    return theme.figure(
        bars,
        height=90 + 28 * len(names),
        margin={"t": 8},
        xaxis={"title": title, "zeroline": True, "zerolinecolor": theme.MUTED, "nticks": 6},
        yaxis=_named(names),
    )


def priors_figure(classes: Sequence[str], shares: Floats, priors: Floats) -> go.Figure:
    shown = np.sort(np.argsort(-np.maximum(shares, priors), kind="stable")[:MAX_BARS]).tolist()
    sides = (
        ("In the table", shares, theme.FAINT),
        ("Prior", priors, [theme.class_colour(at) for at in shown]),
    )
    bars = [
        go.Bar(
            x=values[shown], orientation="h", marker_color=colour, hoverinfo="skip",
            text=[f"{name}: {percent(value)}" for value in values[shown]],
            textposition="outside", cliponaxis=False, constraintext="none",
        )
        for name, values, colour in sides
    ]  # fmt: skip
    some = f"The {len(shown)} largest of {len(classes)} classes" * (len(shown) < len(classes))
    return theme.figure(
        bars,
        height=80 + (80 if len(shown) <= 4 else 42) * len(shown),
        showlegend=False,
        xaxis={
            "title": some,
            "showticklabels": False,
            "showgrid": False,
            "range": [0, 1.6 * max(*shares, *priors)],
        },
        yaxis=_named([theme.label(classes[at], 20) for at in shown]),
    )


def _named(names: list[str]) -> dict[str, object]:
    ticks = list(range(len(names)))
    return {"tickvals": ticks, "ticktext": names, "autorange": "reversed", "showgrid": False}
