"""A figure on a page."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from nbviz.markup.charting import chart_config
from nbviz.markup.view import Chart
from nbviz.ui.controls import recording

_GROW = """<style>.st-key-chart-box-{name}, div:has(> .st-key-chart-box-{name}) {{
  height: max({height}px, {height}vh / 7.2) !important; flex: none !important; overflow: visible;
}}</style>"""


def chart(figure: go.Figure, name: str, numbers: pd.DataFrame, **options: Any) -> Any:
    """`name` is unique on the page and names the downloads; `numbers` are what the figure shows.

    The figure's height is for a window of 720 pixels, and grows with a taller one.

    Other options, such as `on_select`, go to `st.plotly_chart`, whose result is returned.
    """
    height = figure.layout.height
    recording.add(Chart(name, figure, numbers))
    with st.container(key=f"chart-box-{name}", gap=None, height=height, border=False):
        result = st.plotly_chart(
            figure, key=f"chart.{name}", config=chart_config(name), height="stretch", **options
        )
        # Styles alone would go to a container of Streamlit's, which changes only after the run.
        st.html(_GROW.format(name=name, height=height) + "<i></i>")
    return result
