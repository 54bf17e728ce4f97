import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.naive_bayes import GaussianNB

from nbviz import InputError, NaiveBayes, learning_curve
from nbviz.analysis.compare.learning import crossover, describe_lead, draw
from nbviz.analysis.compare.names import BAYES, LOGISTIC


def curve_of(bayes, logistic, margin=0.001):
    errors = {"size": [10, 100, 1000], BAYES: bayes, LOGISTIC: logistic}
    curve = pd.DataFrame(errors).melt("size", var_name="model", value_name="error")
    return curve.assign(low=curve.error - margin, high=curve.error + margin)


def test_each_draw_holds_every_class_and_the_rest_are_the_test():
    labels, random = np.array([0] * 97 + [1, 1, 2]), np.random.default_rng(0)
    for size in (3, 4, 50):
        drawn, rest = draw(labels, size, random)
        assert (len(drawn), set(labels[drawn])) == (size, {0, 1, 2})
        assert sorted([*drawn, *rest]) == list(range(100))


def test_errors_are_those_of_refitting_on_each_draw():
    y = np.arange(200) % 2
    X = np.random.default_rng(1).normal(size=(200, 3)) + y[:, None]
    curve = learning_curve(NaiveBayes(smooth_prior=False), X, y, [30], repeats=6, seed=4)
    random = np.random.default_rng(4)
    draws = [draw(y, 30, random) for _ in range(6)]
    errors = [1 - GaussianNB().fit(X[own], y[own]).score(X[rest], y[rest]) for own, rest in draws]
    interval = stats.t.interval(0.95, 5, np.mean(errors), stats.sem(errors))
    assert list(curve) == ["size", "model", "error", "low", "high"]
    assert curve.iloc[0, 2:].tolist() == pytest.approx([np.mean(errors), *interval])


def test_a_free_shape_pays_where_a_class_has_two_humps():
    random, y = np.random.default_rng(0), np.arange(600) % 2
    x = np.where(
        y, random.choice([-1, 1], 600) + 0.1 * random.normal(size=600), random.normal(size=600)
    )
    curve = learning_curve(NaiveBayes(), x[:, None], y, [300], repeats=3, shapes=True)
    errors = curve.set_index("model")["error"]
    # Both classes have mean 0 and variance near 1, so bell curves can only guess.
    assert errors["all Parzen"] < 0.3 < 0.4 < errors["all Gaussian"] == errors[BAYES]


def test_the_crossover_is_interpolated_in_logs():
    crossing = curve_of([0.2, 0.15, 0.15], [0.4, 0.2, 0.1])
    assert crossover(crossing) == pytest.approx(10**2.5)
    assert describe_lead(crossing).endswith("logistic regression overtakes it at about 320 rows")
    for apart in (curve_of([0.2] * 3, [0.1] * 3), curve_of([0.1] * 3, [0.2] * 3)):
        assert crossover(apart) is None


@pytest.mark.parametrize("sizes", [[1], [10], [], [2.5], 4])
def test_impossible_sizes_are_refused(sizes):
    with pytest.raises(InputError, match=r"from 2.*to 9"):
        learning_curve(NaiveBayes(), np.arange(10.0)[:, None] / 3, [0, 1] * 5, sizes)


def test_all_gaussian_is_so_for_a_column_with_a_direction_too():
    y = np.arange(200) % 2
    X = np.random.default_rng(1).normal(size=(200, 1)) + y[:, None]
    directed, gaussian = (
        learning_curve(model, X, y, [20], repeats=4, shapes=True).set_index("model")["error"]
        for model in (NaiveBayes(monotone={"x0": 1}), NaiveBayes())
    )
    assert directed["all Gaussian"] == gaussian[BAYES] != directed[BAYES]


@pytest.mark.parametrize(
    ("bayes", "said"),
    [
        ([0.29, 0.31, 0.29], "Neither clearly leads at any size, up to 1,000 rows"),
        ([0.29, 0.29, 0.29], "Neither clearly leads at any size, up to 1,000 rows"),
        ([0.29, 0.29, 0.31], "Neither clearly leads at any size, up to 1,000 rows"),
        ([0.2, 0.2, 0.2], "Naive Bayes leads at every size, up to 1,000 rows"),
        ([0.31, 0.2, 0.2], "Naive Bayes leads from 100 rows on, and is never clearly behind"),
        ([0.2, 0.2, 0.31], "Naive Bayes leads from 10 to 100 rows, and is never clearly behind"),
        ([0.29, 0.29, 0.4], "Logistic regression leads at 1 of the 3 sizes, and is never clearly"),
        ([0.4, 0.4, 0.2], "Logistic regression leads with few rows; naive Bayes overtakes it at"),
        ([0.2, 0.4, 0.2], "The lead changes hands more than once, and naive Bayes has it last"),
    ],
)
def test_a_lead_within_the_bands_is_none(bayes, said):
    curve = curve_of(bayes, [0.3] * 3, margin=0.02)
    assert describe_lead(curve).startswith(said)
    assert crossover(curve) is None
