"""Labels that can be read: titles that stay level, and short names that still differ."""

from collections.abc import Sequence
from itertools import takewhile

import plotly.graph_objects as go

from nbviz.plots import theme


def name_upright(figure: go.Figure, name: str, font: int = 14) -> go.Figure:
    """The upright axis's name, level above the plot, with the legend above that."""
    figure.add_annotation(
        text=name, xref="paper", yref="paper", x=0, y=1, xanchor="left", yanchor="bottom",
        showarrow=False, font={"size": font},
    )  # fmt: skip
    return figure.update_layout(legend={"y": 1 + 28 / (figure.layout.height - 120)})


def told_apart(names: Sequence[str], letters: int) -> list[str]:
    """Short labels. Long names that begin alike lose that beginning, and not what differs."""
    alike: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        if "…" in theme.label(name, letters):
            alike.setdefault(name[: letters // 2], []).append(name)
    rest: dict[str, str] = {}
    for group in (group for group in alike.values() if len(group) > 1):
        same = takewhile(lambda column: len(set(column)) == 1, zip(*group, strict=False))
        shared = "".join(column[0] for column in same).rstrip("0123456789.")
        cut = shared.rfind(" ") + 1 or len(shared)
        rest |= {name: "…" + name[cut:] for name in group if cut}
    return [theme.label(rest.get(name, name), letters) for name in names]
