"""A sample with a pool, a direction and the parts of a date.

Promised for good: never write the file again. Its rows are made up:

             bad                           good
    home     boat  van   rent  rent        own   own   own   van
    income   10    10    20    30          20    20    30    40
    weekday  Sat   Sun   Sat   Mon         Mon   Mon   Sat   Mon
    month    Jan   Jan   Jan   Feb         Jan   Feb   Feb   Feb
    hour     9     22    22    22          9     9     9     22
"""

import json
from pathlib import Path

import numpy as np
import pytest

from nbviz import InputError, NaiveBayes

SAMPLE = Path(__file__).parents[1] / "samples" / "model-version-3.json"


def test_it_predicts_as_arithmetic_says():
    factors = [  # Each is (bad, good).
        [3 / 7, 2 / 7],  # A boat or a van, among 3 sorts of home.
        [4 / 8, 5 / 8],  # Smoothed, good's shares are 1/4, 3/5, 2/4, 2/3, so 20 and 30 are pooled.
        [4 / 6, 2 / 6],  # The weekend, or Monday.
        [2 / 6, 4 / 6],  # February.
        [4 / 6, 2 / 6],  # 22 o'clock.
    ]
    joint = np.prod(factors, axis=0)
    why = NaiveBayes.load(SAMPLE).explain(
        {"home": "boat", "income": 35, "when": "2030-02-03 22:59"}
    )
    np.testing.assert_allclose(np.exp(why.log_likelihood), factors)
    np.testing.assert_allclose(why.posterior, joint / joint.sum())


@pytest.mark.parametrize(
    "damage",
    [{"monotone": {"income": "fine"}}, {"pool": {"home": 3}}, {"dates": ["home"]}],
)
def test_settings_that_do_not_fit_are_damage(damage, tmp_path):
    document = json.loads(SAMPLE.read_bytes())
    document["settings"] |= damage
    (tmp_path / "m.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match="This saved model is damaged"):
        NaiveBayes.load(tmp_path / "m.json")
