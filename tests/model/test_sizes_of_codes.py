"""Codes are kept in the smallest type that holds them, so each type's last size is tried."""

import numpy as np
import pandas as pd
import pytest

from nbviz import NaiveBayes


@pytest.mark.parametrize("size", [126, 127, 128, 255, 32_766, 32_767, 32_768])
@pytest.mark.parametrize("kind", ["categorical", "text", "phrases"])
def test_a_gap_gets_the_prior_among_any_number_of_values(kind, size):
    X = pd.DataFrame({"x": [*(f"word{at}" for at in range(size)), None]})
    y = np.arange(size + 1) % 3 == 0
    model = NaiveBayes(kinds={"x": kind}, smooth_prior=False).fit(X, y)
    assert model.predict_proba(X)[-1, 1] == pytest.approx(y.mean())
