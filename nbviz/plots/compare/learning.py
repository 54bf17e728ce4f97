"""Error against training size."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from nbviz.analysis.compare.learning import crossover
from nbviz.analysis.compare.names import BAYES, LOGISTIC
from nbviz.plots import theme
from nbviz.plots.lines import add_caption, add_mark, band, model_style, require_result
from nbviz.wording import counted

_TOP = 0.94  # Of the height. The caption has the rest.


def learning_curve(frame: pd.DataFrame) -> go.Figure:
    """Error against training size, from the result of `nbviz.learning_curve`.

    Bands are the frame's intervals. A line marks where logistic regression overtakes naive Bayes.
    """
    require_result(frame, ["size", "model", "error", "low", "high"], "learning_curve")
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
        yaxis={"tickformat": ".1~%", "rangemode": "tozero", "domain": (0, _TOP)},
    )
    if (size := crossover(frame, BAYES, LOGISTIC)) is not None:
        about = counted(float(f"{size:.2g}"), "row")
        add_mark(figure, float(np.log10(size)), f"crossover: about {about}", spans=[(0, _TOP)])
    add_caption(figure, "Test error", _TOP)
    return figure
