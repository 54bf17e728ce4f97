import numpy as np
import pandas as pd
import pytest

from nbviz.likelihoods.counts import Counts
from nbviz.table.features import Features


@pytest.mark.parametrize("classes", [2, 30])
def test_totals_and_ranges_are_those_of_pandas_however_the_rows_are_split(classes):
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.integers(3, 500, (400, 4)) / 2, columns=list("zyxw"))
    X.loc[350, "y"], X.loc[399, "x"], X["w"] = np.nan, 0.5, 0.0
    y, bag = np.arange(400) % classes, Counts.encode(Features.of(X), list(X))
    splits = (slice(0, 0), slice(0, 150), slice(150, None))
    none, first, second = (Counts.count(bag[rows], y[rows], classes) for rows in splits)
    merged = none.merge(first).merge(second)
    np.testing.assert_array_equal(merged.counts, X.groupby(y).sum())
    np.testing.assert_array_equal([merged.low, merged.high], X.fillna(0).agg(["min", "max"]))
