"""The live panel's data and scripts, ready for `mountPanel` in panel.js."""

from collections.abc import Mapping
from typing import Any

from nbviz.analysis.explain.odds import Contrast, weigh
from nbviz.markup.charting import script
from nbviz.markup.tinting import tinted
from nbviz.model.explanation import Explanation
from nbviz.plots.colours import class_colour
from nbviz.wording import apart


def panel_script() -> str:
    parts = ("wording", "sums", "verdict", "controls", "worksheet", "lines", "panel")
    return "\n".join(map(script, parts))


def dressed(
    payload: Mapping[str, Any], why: Explanation, contrast: Contrast | None = None
) -> dict[str, Any]:
    """The payload, with what may change while its tables stay. `contrast` fixes the two classes."""
    model = why.model
    tints = {}
    for text in payload["texts"]:
        if text["text"]:
            column = text["column"]
            tints[column] = str(tinted(weigh(why, contrast), column, text["text"]))
    return {
        **payload,
        "colours": [class_colour(model.names, at) for at in range(len(model.names))],
        "short": apart(model.names, 24),
        "smoothing": payload["smoothings"].index(model.settings.smoothing),
        "contrast": contrast,
        "tints": tints,
    }
