"""Figures of the results in `analysis/decide/`."""
