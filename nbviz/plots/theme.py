"""One look for every figure, readable on a light or a dark page."""

import html
import unicodedata
from collections.abc import Iterable
from typing import Any

import plotly.graph_objects as go

from nbviz.wording import shortened

ACCENT = "#6B5BD2"  # For what belongs to no class.
PAIR = "#D99000"
MUTED = "#8A8F98"
FAINT = "rgba(138, 143, 152, 0.25)"


def tint(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red}, {green}, {blue}, {opacity:.3f})"


def wide(text: str) -> int:
    """How many of its characters are wider than a Latin letter, as Chinese ones are."""
    return sum(unicodedata.east_asian_width(character) == "W" for character in text)


def room(texts: Iterable[str], letters: int) -> int:
    """How many of these texts' characters fit where so many Latin letters do."""
    longest = max(texts, key=lambda text: 2 * len(text) + wide(text), default="")
    return int(letters / (1 + wide(longest) / max(2 * len(longest), 1)))


def label(text: object, width: int = 36) -> str:
    """Users' text for plotly, which would run its HTML and take "$a$" for a formula."""
    line = shortened(str(text), room([str(text)], width))
    return html.escape(line, quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def figure(traces: Any = None, height: int = 420, **layout: Any) -> go.Figure:
    """A figure with a clear background, level labels and its legend above the plot."""
    axis = {"automargin": True, "tickangle": 0, "gridcolor": FAINT, "zeroline": False}
    axis["tickfont"] = {"size": 14}
    base = {
        "template": {},  # Plotly's own template is large, and slow to copy and to send.
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 32, "b": 8},
        "paper_bgcolor": "rgba(0, 0, 0, 0)",
        "plot_bgcolor": "rgba(0, 0, 0, 0)",
        "font": {"size": 14},
        # Plotly would derive a dark box from the clear background.
        "modebar": {"bgcolor": "rgba(0, 0, 0, 0)", "color": MUTED, "activecolor": ACCENT},
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1.01,
            "yanchor": "bottom",
            "font": {"size": 14},
        },
        "xaxis": axis,
        "yaxis": axis,
    }
    return go.Figure(traces, _merged(base, layout))


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Like `Figure.update_layout`, which takes longer than making the figure."""
    nested = {
        name: _merged(base[name], change)
        for name, change in changes.items()
        if isinstance(change, dict) and isinstance(base.get(name), dict)
    }
    return base | changes | nested
