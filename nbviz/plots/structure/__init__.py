"""Figures of the results in `analysis/structure/`."""
