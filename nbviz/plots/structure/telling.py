"""What each feature tells on its own, beside what it adds to the others."""

from collections.abc import Callable

import pandas as pd
import plotly.graph_objects as go

from nbviz.plots import theme
from nbviz.plots.labels import named_rows, told_apart

_THICKNESS = 0.36


def alone_and_added(bits: pd.DataFrame, called: Callable[[str], str] = str) -> go.Figure:
    """`bits` has a `feature`, and its bits `alone`, `in ignored blanks` and `added`."""
    pale = theme.tint(theme.MUTED, 0.75)

    def bars(column: str, name: str, offset: float, **style: object) -> go.Bar:
        return go.Bar(
            x=bits[column].tolist(), y=list(range(len(bits))), orientation="h", name=name,
            width=_THICKNESS, offset=offset, hovertemplate="%{x:.3f} bits<extra></extra>", **style,
        )  # fmt: skip

    traces = [
        bars("alone", "alone", -_THICKNESS, marker_color=pale),
        bars("added", "added to the rest", 0, marker_color=theme.ACCENT),
    ]
    if bits["in ignored blanks"].any():
        hatch = {"shape": "/", "size": 5, "solidity": 0.4, "fgcolor": theme.MUTED}
        marker = {"color": theme.FAINT, "pattern": hatch | {"bgcolor": theme.FAINT}}
        base = bits["alone"].tolist()
        traces.append(
            bars("in ignored blanks", "in its blanks", -_THICKNESS, marker=marker, base=base)
        )
    return theme.figure(
        traces,
        height=120 + 28 * len(bits),
        barmode="overlay",
        margin={"t": 8},
        legend={"yref": "container", "y": 1, "yanchor": "top", "xref": "container",
                "font": {"size": 13}},
        xaxis={"title": {"text": "bits a row", "standoff": 4}, "zeroline": True, "nticks": 4,
               "zerolinecolor": theme.MUTED, "fixedrange": True},
        yaxis=named_rows(told_apart([*map(called, bits["feature"])], 18)) | {"fixedrange": True},
    )  # fmt: skip
