"""A figure on a page, with its downloads."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st


def chart(figure: go.Figure, name: str, numbers: pd.DataFrame, **options: Any) -> Any:
    """`name` is unique on the page and names the downloads; `numbers` are what the figure shows.

    Other options, such as `on_select`, go to `st.plotly_chart`, whose result is returned.
    """
    config = {"displaylogo": False, "toImageButtonOptions": {"filename": name, "scale": 2}}
    return st.plotly_chart(figure, key=f"chart.{name}", config=config, **options)
