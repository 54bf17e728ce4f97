"""Figures of the results in `analysis/check/`."""
