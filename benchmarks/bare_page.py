"""The peer for the browser's timings: Streamlit with one slider and one plotly chart."""

import plotly.graph_objects as go
import streamlit as st

value = st.slider("Value", 0, 20, 10)
st.plotly_chart(go.Figure(go.Bar(x=[value, 20 - value, 5], orientation="h")), key="chart")
st.html(f'<div class="nb-table">{value}</div>')
