"""Figures of the results in `analysis/compare/`."""
