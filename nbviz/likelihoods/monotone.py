"""Neighbouring bins joined, so that one class's share never falls as the value rises."""

import numpy as np

from nbviz.arrays import Floats, Ints


def first_bins(counts: Floats, added: Floats, rising: int) -> Ints:
    """The bin with which each cell starts, by pooling adjacent violators.

    `counts` is (K, B), and `added` (K,) is what smoothing adds to each bin that has rows. A bin
    without rows starts no cell, so it joins the one below it, or else the one above.
    """
    filled = np.flatnonzero(counts.any(axis=0))
    smoothed = counts[:, filled] + added[:, None]
    bins = zip(
        filled.tolist(), smoothed[rising].tolist(), smoothed.sum(axis=0).tolist(), strict=True
    )
    cells: list[tuple[int, float, float]] = []
    for first, part, whole in bins:
        while cells and cells[-1][1] / cells[-1][2] > part / whole:
            first, part_below, whole_below = cells.pop()
            part, whole = part + part_below, whole + whole_below
        cells.append((first, part, whole))
    return np.array([0, *(first for first, _, _ in cells[1:])], dtype=np.intp)
