"""What line charts share: bands, marked values, captions, and one look for each model."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from nbviz.analysis.compare.names import BAYES, BOOSTING, LOGISTIC, MAJORITY, TREE, TUNED_BAYES
from nbviz.errors import InputError
from nbviz.plots import theme
from nbviz.wording import listed

# None is orange, so that two models are not taken for the first two classes. Each has its own
# dash and symbol too.
_LOOKS = {
    BAYES: (theme.ACCENT, "solid", "circle"),
    LOGISTIC: ("#1F9E89", "dash", "diamond"),
    TREE: ("#999933", "dot", "square"),
    TUNED_BAYES: ("#CC6677", "solid", "triangle-up"),
    BOOSTING: ("#56B4E9", "longdash", "cross"),
    MAJORITY: (theme.MUTED, "dashdot", "x"),
}
_OTHER_LOOKS = (
    ("#AA4499", "longdashdot", "star"),
    ("#A6761D", "longdash", "triangle-down"),
    ("#CC6677", "dot", "triangle-up"),
    ("#56B4E9", "dashdot", "cross"),
    ("#44AA44", "solid", "pentagon"),
    ("#8888CC", "dash", "hourglass"),
)


def model_style(name: str, position: int = 0) -> dict[str, Any]:
    colour, dash, symbol = _LOOKS.get(name, _OTHER_LOOKS[position % len(_OTHER_LOOKS)])
    return {
        "name": theme.label(name),
        "line": {"color": colour, "dash": dash, "width": 2.5},
        "marker": {"color": colour, "symbol": symbol, "size": 8},
    }


def band(x: Any, low: Any, high: Any, colour: str, **options: Any) -> go.Scatter:
    return go.Scatter(
        x=[*x, *list(x)[::-1]], y=[*high, *list(low)[::-1]], fill="toself", mode="none",
        fillcolor=theme.tint(colour, 0.16), hoverinfo="skip", showlegend=False, **options,
    )  # fmt: skip


def add_mark(
    figure: go.Figure,
    x: float,
    text: str,
    anchor: str = "center",
    spans: Sequence[tuple[float, float]] = ((0, 1),),
) -> None:
    """An upright line across these `spans` of the plot's height, named above the plot."""
    line = {"color": theme.MUTED, "dash": "dot", "width": 1.5}
    for low, high in spans:
        figure.add_shape(type="line", x0=x, x1=x, y0=low, y1=high, yref="paper", line=line)
    figure.add_annotation(
        text=text, x=x, y=1, yref="paper", showarrow=False, xanchor=anchor, yanchor="bottom"
    )


def add_caption(figure: go.Figure, text: str, y: float) -> None:
    figure.add_annotation(
        text=f"<b>{text}</b>", x=0, y=y, xref="paper", yref="paper", showarrow=False,
        xanchor="left", yanchor="bottom",
    )  # fmt: skip


def require_result(frame: Any, columns: Sequence[str], source: str) -> None:
    if not isinstance(frame, pd.DataFrame) or frame.empty or not {*columns} <= {*frame.columns}:
        raise InputError(f"Pass the result of nbviz.{source}: a DataFrame with {listed(columns)}.")
