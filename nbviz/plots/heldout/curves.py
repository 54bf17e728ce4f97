"""Held-out scores against a setting."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from nbviz.plots import theme
from nbviz.plots.lines import add_caption, add_mark, band, require_result
from nbviz.wording import number

_LOWER, _UPPER = (0.0, 0.41), (0.53, 0.94)  # The two panels' shares of the height.


def smoothing_curve(frame: pd.DataFrame, marks: Mapping[str, float] | None = None) -> go.Figure:
    """Log loss and accuracy against λ, from the result of `nbviz.smoothing_curve`.

    Bands are one standard error across the folds. `marks` names values of λ to point out.
    """
    return setting_curve(frame, "smoothing", "Smoothing λ", marks or {})


def setting_curve(
    frame: pd.DataFrame, setting: str, title: str, marks: Mapping[str, float]
) -> go.Figure:
    require_result(frame, [setting, "accuracy", "log_loss"], "smoothing_curve")
    frame = frame.sort_values(setting)
    values = frame[setting].to_numpy(float)
    logs = np.log10(values[values > 0]) if values.any() else np.zeros(1)
    zero = np.floor(logs.min()) - 1  # A log scale has no 0, so that stands one step to the left.

    def place(value: float) -> float:
        return float(np.log10(value) if value > 0 else zero)

    x = [place(value) for value in values]
    traces = []
    for score, axis, form in (("log_loss", "y", ".3~g"), ("accuracy", "y2", ".1%")):
        y, error = frame[score], frame.get(f"{score}_se", 0.0)
        high = np.minimum(y + error, 1 if score == "accuracy" else np.inf)
        line = go.Scatter(
            x=x, y=y, yaxis=axis, name=score, mode="lines+markers", line_color=theme.ACCENT,
            customdata=[number(value) for value in values],
            hovertemplate=f"At %{{customdata}}: %{{y:{form}}}<extra></extra>",
        )  # fmt: skip
        traces += [band(x, np.maximum(y - error, 0), high, theme.ACCENT, yaxis=axis), line]
    decades = range(int(np.floor(logs.min())), int(np.ceil(logs.max())) + 1)
    ticks = [10.0**at for at in decades[:: len(decades) // 12 + 1]]
    if values[0] == 0:
        ticks.insert(0, 0.0)
    side = {
        "automargin": True,
        "gridcolor": theme.FAINT,
        "zeroline": False,
        "tickfont": {"size": 14},
    }
    figure = theme.figure(
        traces,
        height=395,
        showlegend=False,
        xaxis={
            "title": title,
            "tickvals": [place(tick) for tick in ticks],
            "ticktext": [number(tick).removeprefix("1 × ") for tick in ticks],
            "anchor": "y2",
        },
        yaxis={"domain": _UPPER},
        yaxis2=side | {"domain": _LOWER, "tickformat": ".1~%", "rangemode": "nonnegative"},
    )
    add_caption(figure, "Held-out log loss (lower is better)", _UPPER[1])
    add_caption(figure, "Held-out accuracy", _LOWER[1])
    together: dict[float, list[str]] = {}
    for name, value in marks.items():
        together.setdefault(value, []).append(name)
    for at, value in enumerate(sorted(together)):
        lean = "center" if len(together) == 1 else "left" if at else "right"
        text = f"{', '.join(together[value])}: {number(value)}"
        add_mark(figure, place(value), text, lean, (_LOWER, _UPPER))
    return figure
