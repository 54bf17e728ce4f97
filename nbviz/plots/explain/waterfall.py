"""From prior to posterior, one piece of evidence at a time, on an axis of odds."""

import html
import math
import re
from collections.abc import Sequence
from typing import Any
from unicodedata import east_asian_width

import numpy as np
import plotly.graph_objects as go

from nbviz.analysis.explain.odds import MAX_PIECES, Evidence, odds, weigh
from nbviz.errors import InputError
from nbviz.model.explanation import Explanation
from nbviz.plots import theme
from nbviz.plots.colours import class_colour, is_on_the_left
from nbviz.plots.labels import told_apart
from nbviz.table.names import Vocabulary, spell
from nbviz.wording import from_log, listed

ROW_HEIGHT = 34
_TICK_WIDTH = 65  # Pixels, for odds such as 1,000:1.
_MOST_TICKS = 4.5
_LN10 = math.log(10)
_ROUND_ODDS = (1.1, 1.2, 1.5, 2, 3, 5, 10, 20, 50, 100, 200, 500)


def explanation(
    why: Explanation, contrast: Sequence[Any] | None = None, most: int = MAX_PIECES
) -> go.Figure:
    """The odds between two classes, from the prior through each factor to the posterior.

    `contrast` names the two classes: by default the prediction and its most probable rival.
    Factors beyond the `most` strongest share one bar.
    """
    if contrast is None:
        return waterfall(weigh(why, most=most))
    classes = why.model.names
    positions = Vocabulary(classes).match(Vocabulary(map(spell, contrast))).tolist()
    if len(positions) != 2 or -1 in positions or positions[0] == positions[1]:
        raise InputError(f"contrast must name two of the classes {listed(classes.shown, 12)}.")
    return waterfall(weigh(why, (positions[0], positions[1]), most))


def side_colour(evidence: Evidence, log_ratio: float) -> str:
    """That of the class which is favoured. Colours repeat among many classes: then, grey."""
    first, second = (class_colour(evidence.why.names, at) for at in evidence.contrast)
    if second == first:
        second = theme.MUTED
    return second if log_ratio < 0 else first


def waterfall(evidence: Evidence) -> go.Figure:
    # A veto runs off the axis, so no bar could start where it ends: it comes last.
    steps = sorted(evidence.steps, key=lambda step: not math.isfinite(step.log_ratio))
    labels = ["Prior", *(step.label for step in steps), "Posterior"]
    log_ratios = np.array([evidence.prior, *(step.log_ratio for step in steps), evidence.posterior])
    finite = np.where(np.isfinite(log_ratios), log_ratios, 0)
    starts = np.concatenate([[0], np.cumsum(finite[:-2]), [0]])
    ends = starts + finite
    low, high = min(ends.min(), -0.1), max(ends.max(), 0.1)
    beyond = max(high - low, 1) / 3
    off_the_axis = np.where(log_ratios > 0, high + beyond, low - beyond)
    ends = np.where(np.isinf(log_ratios), off_the_axis, ends)
    low, high = min(ends.min(), low), max(ends.max(), high)
    effects = [odds(log_ratios[0]), *map(evidence.worked, steps), odds(log_ratios[-1])]
    briefly = [effects[0], *(evidence.effect(step.log_ratio) for step in steps), effects[-1]]
    colours = [side_colour(evidence, log_ratio) for log_ratio in log_ratios]
    rows = list(range(len(labels)))
    bars = go.Bar(
        x=(ends - starts).tolist(),
        base=starts.tolist(),
        y=rows,
        orientation="h",
        width=0.62,
        marker={
            "color": colours,
            "opacity": [1, *[0.72] * len(steps), 1],
            "pattern": {"shape": ["/" if np.isinf(log_ratio) else "" for log_ratio in log_ratios]},
        },
        customdata=[
            [theme.label(label, 90), theme.label(effect, 70)]
            for label, effect in zip(labels, effects, strict=True)
        ],
        hovertemplate="%{customdata[0]}<br>%{customdata[1]}<extra></extra>",
    )
    links = go.Scatter(
        x=[x for end in starts[1:-1].tolist() for x in (end, end, None)],
        y=[y for row in rows[:-2] for y in (row, row + 1, None)],
        mode="lines",
        line={"color": theme.MUTED, "width": 1},
        hoverinfo="skip",
        zorder=-1,
    )
    names, texts = told_apart(labels, 36), [theme.label(effect, 34) for effect in briefly]
    for column in (names, texts):
        column[0], column[-1] = f"<b>{column[0]}</b>", f"<b>{column[-1]}</b>"
    return odds_figure([bars, links], evidence, names, texts, low, high)


def odds_figure(
    traces: list[Any],
    evidence: Evidence,
    names: Sequence[str],
    texts: Sequence[str],
    low: float,
    high: float,
    width: int = 900,
) -> go.Figure:
    """Rows on an axis of log odds. Names stand left and numbers right, so that neither is cut.

    The axis gets as many ticks as fit between them, in a figure of this `width`.
    """
    rows = list(range(len(names)))
    pad = (high - low) * 0.03
    side = {"tickvals": rows, "range": [len(rows) - 0.5, -0.5], "fixedrange": True}
    side |= {"showgrid": False, "zeroline": False, "automargin": True, "ticklabelstandoff": 6}
    side["tickfont"] = {"size": 14}
    first, second = (
        f'<span style="color:{side_colour(evidence, sign)}"><b>{name}</b></span>'
        for sign, name in zip((1, -1), told_apart(evidence.names, 20), strict=True)
    )
    ends, left, right = [low - pad, high + pad], second, first
    if is_on_the_left(evidence.why.names, *evidence.contrast):
        ends, left, right = ends[::-1], first, second
    margin = {"l": _room(names), "r": _room(texts), "t": 8, "b": 64}
    fitting = (width - margin["l"] - margin["r"]) / _TICK_WIDTH
    ticks = _ticks(low - pad, high + pad, min(max(fitting, 1), _MOST_TICKS))
    # Plotly draws an axis only if a trace uses it.
    anchor = go.Scatter(x=[0], y=[0], yaxis="y2", mode="none", hoverinfo="skip")
    layout: dict[str, Any] = {
        "height": 90 + ROW_HEIGHT * max(len(rows), 5),
        "showlegend": False,
        # With room enough from the start, plotly need not measure the labels and draw again.
        "margin": margin,
        "xaxis": {
            "range": ends,
            "tickvals": ticks,
            "ticktext": [_tick_text(tick) for tick in ticks],
            "title": {"text": f"← for {left}   ·   odds   ·   for {right} →"},
            "showgrid": True,
            "zeroline": True,
            "zerolinecolor": theme.MUTED,
            "fixedrange": True,
        },
        "yaxis": side | {"ticktext": list(names)},
        "yaxis2": side | {"ticktext": list(texts), "overlaying": "y", "side": "right"},
    }
    return theme.figure([*traces, anchor], **layout)


def _room(labels: Sequence[str]) -> int:
    """Pixels for the longest label, in coarse steps so that the plot seldom shifts."""
    lines = (line for label in labels for line in label.split("<br>"))
    shown = (html.unescape(re.sub("</?b>", "", line)) for line in lines)
    longest = max(
        sum(14 if east_asian_width(letter) == "W" else 7 for letter in text) for text in shown
    )
    return 20 + 25 * math.ceil(longest / 25)


def _ticks(low: float, high: float, most: float) -> list[float]:
    """A few round odds, well apart on the axis."""
    least = (high - low) / most
    if least < math.log(4):
        sizes = [0.0]
        for size in map(math.log, _ROUND_ODDS):
            if size - sizes[-1] >= 0.9 * least:
                sizes.append(size)
        return sorted({tick for size in sizes for tick in (size, -size) if low <= tick <= high})
    scale = 10 ** max(math.floor(math.log10(least / _LN10)), 0)
    steps = [_LN10 * scale * multiple for multiple in (1, 2, 3, 5, 10)]
    step = next(step for step in steps if step >= least)
    return [step * at for at in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _tick_text(log_ratio: float) -> str:
    size = from_log(abs(log_ratio))
    if abs(log_ratio) > math.log(2000):
        size = f"10<sup>{round(abs(log_ratio) / _LN10):.6g}</sup>"
    return f"{size}:1" if log_ratio >= 0 else f"1:{size}"
