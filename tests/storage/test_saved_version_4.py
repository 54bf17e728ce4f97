"""A trimmed sample with a code, counts by bin, rare categories as one, and a column that is off.

Promised for good: never write the file again. Its rows are made up:

             bad                           good
    home     boat  van   rent  rent        own   own   own   rent
    income   -999  -999  10    30          10    30    35    40
    secret   a     b     c     d           a     b     c     d
"""

from pathlib import Path

import numpy as np

from nbviz import NaiveBayes

SAMPLE = Path(__file__).parents[1] / "samples" / "model-version-4.json"
BOAT = [3 / 7, 1 / 7]  # Each is (bad, good). A boat or a van, among 3 sorts of home.


def assert_factors(row, factors):
    joint = np.prod(factors, axis=0)
    np.testing.assert_allclose(NaiveBayes.load(SAMPLE).explain(row).posterior, joint / joint.sum())


def test_an_amount_counts_by_its_bin_and_by_being_no_code():
    assert_factors({"home": "boat", "income": 25}, [BOAT, [2 / 4, 4 / 6], [3 / 6, 5 / 6]])


def test_a_code_counts_only_as_a_code():
    assert_factors({"home": "castle", "income": -999, "secret": "a"}, [BOAT, [3 / 6, 1 / 6]])
