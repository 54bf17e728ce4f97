"""Labels that can be read: titles that stay level, and short names that still differ."""

from collections.abc import Sequence

import plotly.graph_objects as go

from nbviz.plots import theme
from nbviz.wording import apart


def name_upright(figure: go.Figure, name: str, font: int = 14) -> go.Figure:
    """The upright axis's name, level above the plot, with the legend above that."""
    figure.add_annotation(
        text=name, xref="paper", yref="paper", x=0, y=1, xanchor="left", yanchor="bottom",
        showarrow=False, font={"size": font},
    )  # fmt: skip
    return figure.update_layout(legend={"y": 1 + 28 / (figure.layout.height - 120)})


def named_rows(names: Sequence[str]) -> dict[str, object]:
    """The upright axis of level bars: a name for each, the first at the top."""
    return {
        "tickvals": list(range(len(names))),
        "ticktext": list(names),
        "autorange": "reversed",
        "showgrid": False,
    }


def told_apart(names: Sequence[str], letters: int) -> list[str]:
    """Short labels for plotly, no two alike."""
    return [theme.label(name, 2 * letters) for name in apart(names, theme.room(names, letters))]
