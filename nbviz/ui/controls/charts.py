"""A figure on a page, with its downloads."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from nbviz.report.charting import chart_config, numbers_csv, script

_INSTALL = """
window.nbvizDownloads ??= offerDownloads((chart) =>
  chart.closest('[class*="st-key-chart-box-"]')?.querySelector(".stDownloadButton button"),
) ?? true;
"""


def chart(figure: go.Figure, name: str, numbers: pd.DataFrame, **options: Any) -> Any:
    """`name` is unique on the page and names the downloads; `numbers` are what the figure shows.

    Other options, such as `on_select`, go to `st.plotly_chart`, whose result is returned.
    """
    with st.container(key=f"chart-box-{name}", gap=None):
        result = st.plotly_chart(figure, key=f"chart.{name}", config=chart_config(name), **options)
        st.download_button(
            "The chart's numbers", lambda: numbers_csv(numbers), f"{name}.csv", "text/csv",
            key=f"numbers.{name}", on_click="ignore",
        )  # fmt: skip
        st.html(f"<script>{script('downloads')}{_INSTALL}</script>", unsafe_allow_javascript=True)
    return result
