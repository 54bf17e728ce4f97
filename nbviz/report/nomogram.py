"""The nomogram's payload, ready for `mountNomogram` in nomogram.js."""

from collections.abc import Mapping
from typing import Any

from nbviz.plots.theme import class_colour


def coloured(payload: Mapping[str, Any]) -> dict[str, Any]:
    return {**payload, "colours": [class_colour(at) for at in range(len(payload["classes"]))]}
