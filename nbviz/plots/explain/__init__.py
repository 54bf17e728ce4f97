"""Figures of the results in `analysis/explain/`."""
