"""Figures of the results in `analysis/regions/`."""
