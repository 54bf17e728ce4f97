"""What the dashboard and the report share: their scripts, and a chart's downloads."""

from codecs import BOM_UTF8
from functools import cache
from typing import Any

import pandas as pd

from nbviz.markup.fragments import ASSETS
from nbviz.table.writer import csv_bytes

_UNUSED_TOOLS = ("toImage", "zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", "autoScale2d")


@cache
def script(name: str) -> str:
    return (ASSETS / f"{name}.js").read_text(encoding="utf-8")


def chart_config(name: str) -> dict[str, Any]:
    """Plotly's toolbar, without the tools that we do not use. `name` names the chart's pictures."""
    return {
        "displaylogo": False,
        "showSendToCloud": False,
        "modeBarButtonsToRemove": list(_UNUSED_TOOLS),
        "toImageButtonOptions": {"filename": name},
    }


def numbers_csv(numbers: pd.DataFrame) -> bytes:
    """With the mark without which Excel misreads UTF-8."""
    return BOM_UTF8 + csv_bytes(with_row_names(numbers))


def with_row_names(numbers: pd.DataFrame) -> pd.DataFrame:
    """The index becomes a column, if it names the rows."""
    numbered = numbers.index.name is None and numbers.index.dtype.kind in "iu"
    return numbers if numbered else numbers.reset_index(allow_duplicates=True)
