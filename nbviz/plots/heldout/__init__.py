"""Figures of the results in `analysis/heldout/`."""
