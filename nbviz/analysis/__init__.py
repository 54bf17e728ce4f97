"""Questions asked of a model and its rows. Results are frozen dataclasses or DataFrames."""
