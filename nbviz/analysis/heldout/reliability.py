"""The calibration curve of held-out predictions: what was claimed, against what came true."""

import numpy as np
import pandas as pd

from nbviz.arrays import Floats, Ints
from nbviz.model.posterior import Verdict

_MOST_BINS, _ROWS_A_BIN = 10, 15


def reliability(
    verdict: Verdict, labels: Ints, positive: int | None = None, worths: Floats | None = None
) -> tuple[pd.DataFrame, float]:
    """The probability `claimed` and the share `observed`, in bins of equal width with their `rows`,
    and the mean gap between the two. Without `positive`, for each row's most probable class. A
    row counts its `worths` among the `rows`.
    """
    about = verdict.posterior.argmax(axis=0) if positive is None else positive
    claimed = verdict.posterior[about, np.arange(len(labels))]
    size = min(max(len(labels) // _ROWS_A_BIN, 3), _MOST_BINS)
    bins = np.minimum((claimed * size).astype(np.intp), size - 1)
    counts = np.ones(len(labels), np.intp) if worths is None else worths / worths.mean()
    shares = pd.DataFrame({"claimed": claimed, "observed": labels == about})
    sums = shares.mul(counts, axis=0).assign(rows=counts).groupby(bins).sum()
    sums = sums[sums["rows"] > 0]
    curve = sums[shares.columns].div(sums["rows"], axis=0).assign(rows=sums["rows"])
    curve = curve.reset_index(drop=True)
    gaps = (curve["claimed"] - curve["observed"]).abs()
    return curve, float(np.average(gaps, weights=curve["rows"]))
