import numpy as np
import pandas as pd

from nbviz import region_grid


def of_counts(counts, classes=None):
    """The grid of two categorical features that has these counts [across, up, class]."""
    counts = np.asarray(counts)
    a, u, y = np.repeat(np.indices(counts.shape).reshape(3, -1), counts.ravel(), axis=1)
    X = pd.DataFrame({"a": [f"a{at}" for at in a], "u": [f"u{at}" for at in u]})
    return region_grid(X, y if classes is None else np.array(classes)[y], "a", "u")
