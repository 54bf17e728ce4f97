"""Figures of the results in `analysis/tune/`."""
