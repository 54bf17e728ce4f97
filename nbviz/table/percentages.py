"""One scale for percentages, which are 0.35 in a workbook and 35% in the CSV saved from it."""

import numpy as np
import pandas as pd

from nbviz.arrays import Floats
from nbviz.table.reading.notation import Percent

_LARGEST_SHARE = 2  # Bare numbers beyond this are not taken for shares.


def percent_factor(
    values: Floats, shown: Percent | None, trained: Percent | None, largest: float
) -> float:
    """1, 100 or 0.01: what puts a column on the scale of training.

    One of the two files shows it as percentages. If the other has bare numbers, their size tells
    the scale: `largest` is that of the greatest training value.
    """
    sizes = np.abs(values[np.nan_to_num(values) != 0])
    points = np.median(sizes) * (100 if shown == "share" else 1)
    far_above_training = points > largest * (2 if largest <= 1 or trained else 10)
    if trained is None:
        if np.isnan(largest):
            return 1
        trained = "share" if far_above_training else "points"
    elif shown is None and trained == "share":
        shown = "points" if far_above_training else "share"
    elif shown is None:
        far_below_training = sizes.max() <= _LARGEST_SHARE and sizes.max() < largest / 10
        shown = "share" if far_below_training and (sizes % 1).any() else "points"
    return 1 if shown == trained else 100 if trained == "points" else 0.01


def rescaled(values: Floats, factor: float) -> Floats:
    """As if typed so: 0.35 × 100 is 35, and not a hair more, which might cross a bin's edge."""
    codes, distinct = pd.factorize(values)
    scaled = [float(f"{value * factor:.15g}") for value in distinct]
    return np.asarray(np.append(scaled, np.nan).take(codes))
