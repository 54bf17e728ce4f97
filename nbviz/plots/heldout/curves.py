"""Held-out scores against a setting, and error against training size."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from nbviz.analysis.compare.learning import crossover
from nbviz.analysis.compare.rivals import BAYES, LOGISTIC
from nbviz.errors import InputError
from nbviz.plots import theme
from nbviz.plots.lines import add_mark, band, model_style
from nbviz.wording import counted, listed, number

_LOWER, _UPPER = (0.0, 0.41), (0.53, 0.94)  # The two panels' shares of the height.


def smoothing_curve(frame: pd.DataFrame, marks: Mapping[str, float] | None = None) -> go.Figure:
    """Log loss and accuracy against λ, from the result of `nbviz.smoothing_curve`.

    Bands are one standard error across the folds. `marks` names values of λ to point out.
    """
    return setting_curve(frame, "smoothing", "Smoothing λ", marks or {})


def setting_curve(
    frame: pd.DataFrame, setting: str, title: str, marks: Mapping[str, float]
) -> go.Figure:
    _require(frame, [setting, "accuracy", "log_loss"], "smoothing_curve")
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
    _caption(figure, "Held-out log loss (lower is better)", _UPPER[1])
    _caption(figure, "Held-out accuracy", _LOWER[1])
    together: dict[float, list[str]] = {}
    for name, value in marks.items():
        together.setdefault(value, []).append(name)
    for at, value in enumerate(sorted(together)):
        lean = "center" if len(together) == 1 else "left" if at else "right"
        text = f"{', '.join(together[value])}: {number(value)}"
        add_mark(figure, place(value), text, lean, (_LOWER, _UPPER))
    return figure


def learning_curve(frame: pd.DataFrame) -> go.Figure:
    """Error against training size, from the result of `nbviz.learning_curve`.

    Bands are the frame's intervals. A line marks where logistic regression overtakes naive Bayes.
    """
    _require(frame, ["size", "model", "error", "low", "high"], "learning_curve")
    by_model = frame.sort_values("size", kind="stable").groupby("model", sort=False)
    bands, lines = [], []
    for at, (name, curve) in enumerate(by_model):
        style = model_style(name, at)
        x = np.log10(curve["size"])
        bands.append(band(x, curve["low"], curve["high"], style["line"]["color"], legendgroup=name))
        lines.append(
            go.Scatter(
                x=x, y=curve["error"], mode="lines+markers", customdata=curve["size"],
                legendgroup=name, hovertemplate="%{customdata:,} rows: %{y:.1%}", **style,
            )
        )  # fmt: skip
    sizes = np.unique(frame["size"])
    ticks = sizes[:: len(sizes) // 12 + 1]
    figure = theme.figure(
        [*bands, *lines],
        height=470,
        margin={"t": 60},
        legend={"y": 1.07},
        xaxis={
            "title": "Training rows",
            "tickvals": np.log10(ticks),
            "ticktext": [f"{size:,}" for size in ticks],
        },
        yaxis={"tickformat": ".1~%", "rangemode": "tozero", "domain": (0, _UPPER[1])},
    )
    if (size := crossover(frame, BAYES, LOGISTIC)) is not None:
        about = counted(float(f"{size:.2g}"), "row")
        add_mark(figure, float(np.log10(size)), f"crossover: about {about}", spans=[(0, _UPPER[1])])
    _caption(figure, "Test error", _UPPER[1])
    return figure


def _caption(figure: go.Figure, text: str, y: float) -> None:
    figure.add_annotation(
        text=f"<b>{text}</b>", x=0, y=y, xref="paper", yref="paper", showarrow=False,
        xanchor="left", yanchor="bottom",
    )  # fmt: skip


def _require(frame: Any, columns: Sequence[str], source: str) -> None:
    if not isinstance(frame, pd.DataFrame) or frame.empty or not {*columns} <= {*frame.columns}:
        raise InputError(f"Pass the result of nbviz.{source}: a DataFrame with {listed(columns)}.")
