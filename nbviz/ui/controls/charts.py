"""A figure on a page, with its downloads."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from nbviz.markup.charting import chart_config, numbers_csv, script

_GROW = """<style>.st-key-chart-box-{name}, div:has(> .st-key-chart-box-{name}) {{
  height: max({height}px, {height}vh / 7.2) !important; flex: none !important; overflow: visible;
}}</style>"""
_INSTALL = """
window.nbvizDownloads ??= offerDownloads((chart) =>
  chart.closest('[class*="st-key-chart-box-"]')?.querySelector(".stDownloadButton button"),
) ?? true;
"""


def chart(figure: go.Figure, name: str, numbers: pd.DataFrame, **options: Any) -> Any:
    """`name` is unique on the page and names the downloads; `numbers` are what the figure shows.

    The figure's height is for a window of 720 pixels, and grows with a taller one.

    Other options, such as `on_select`, go to `st.plotly_chart`, whose result is returned.
    """
    height = figure.layout.height
    with st.container(key=f"chart-box-{name}", gap=None, height=height, border=False):
        result = st.plotly_chart(
            figure, key=f"chart.{name}", config=chart_config(name), height="stretch", **options
        )
        st.download_button(
            "The chart's numbers", lambda: numbers_csv(numbers), f"{name}.csv", "text/csv",
            key=f"numbers.{name}", on_click="ignore",
        )  # fmt: skip
        growing = _GROW.format(name=name, height=height)
        st.html(
            f"{growing}<script>{script('downloads')}{_INSTALL}</script>",
            unsafe_allow_javascript=True,
        )
    return result
