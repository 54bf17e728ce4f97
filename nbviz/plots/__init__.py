"""The main figures, as plotly figures."""
