import numpy as np
import pandas as pd
import pytest
from scipy import stats

from nbviz import InputError, NaiveBayes, flips
from nbviz.analysis.structure.coefficients import linear
from nbviz.analysis.structure.information import information

X = pd.DataFrame({"n": [0, 0, 0, 2, 3, 7, None, None]})
Y = list("aaabbbcc")


def fitted(**settings):
    return NaiveBayes(kinds={"n": "poisson"}, **settings).fit(X, Y)


def test_the_rate_is_the_smoothed_mean_and_a_class_with_no_values_takes_the_columns():
    logs = fitted(smoothing=0.5).explain({"n": 4}).log_likelihood.loc["n"]
    np.testing.assert_allclose(logs, stats.poisson.logpmf(4, [0.5 / 3, 12.5 / 3, 12.5 / 6]))


def test_a_sum_of_zero_rules_a_class_out_only_above_zero_and_only_unsmoothed():
    new = pd.DataFrame({"n": [0, 1]})
    none, one = fitted(smoothing=0).predict_proba(new)[:, 0]
    assert none == pytest.approx(3 / (3 + 3 * np.exp(-4) + 2 * np.exp(-2)))
    assert one == 0 < fitted().predict_proba(new)[1, 0]


@pytest.mark.parametrize("stray", [-1, 2.5])
def test_other_numbers_are_refused_in_training_and_left_out_in_scoring(stray):
    with pytest.raises(InputError, match="'n' cannot be poisson: it holds"):
        NaiveBayes(kinds={"n": "poisson"}).fit(X.replace(7, stray), Y)
    with pytest.warns(UserWarning, match="n: 1 value left out, as not a whole number"):
        found = fitted(smooth_prior=False).predict_proba(pd.DataFrame({"n": [stray]}))
    np.testing.assert_allclose(found, [[3 / 8, 3 / 8, 2 / 8]])


def test_a_flip_is_a_whole_number():
    # With rates of 1 and 4, b leads from x log 4 > 3, which is 2.16.
    model = NaiveBayes(kinds={"x0": "poisson"}, smoothing=0).fit([[0], [2], [1], [7]], list("aabb"))
    assert flips(model, [0]).value.tolist() == [3]


def test_its_information_is_the_sum_over_all_counts():
    model = NaiveBayes(kinds={"x0": "poisson"}, smoothing=0).fit([[0], [2], [1], [7]], list("aabb"))
    masses = stats.poisson.pmf(np.arange(60), [[1], [4]])
    expected = stats.entropy(masses.mean(axis=0), base=2) - stats.entropy(masses.T, base=2).mean()
    assert list(information(model.fitted_model()).values()) == pytest.approx([expected], abs=2e-3)


def test_it_is_linear():
    line = linear(fitted().fitted_model(), 1, 0).coefficients.set_index("value").coefficient
    assert line.to_dict() == pytest.approx({"each unit": np.log(13), "if known": 1 / 3 - 13 / 3})
