import numpy as np
import pytest

from nbviz import NaiveBayes, cross_validate
from nbviz.analysis.explain.notable_rows import closest_calls


@pytest.mark.parametrize("miss", [4, 1 / 4])
def test_with_costs_the_closest_call_is_nearest_to_their_threshold(miss):
    y = np.arange(200) % 2
    costs = ((0, 1), (miss, 0))
    X = np.random.default_rng(0).normal(1.5 * y, 1)[:, None]
    held_out = cross_validate(NaiveBayes(costs=costs), X, y)
    gaps = np.abs(held_out.probabilities[1].to_numpy() - 1 / (1 + miss))
    assert list(closest_calls(held_out, costs)[:5]) == list(np.argsort(gaps)[:5])
