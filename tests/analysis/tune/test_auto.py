import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from nbviz import NaiveBayes, auto_tune, load_example


@pytest.fixture(scope="module")
def awkward():
    """Generated: a column with two humps in one class, and a weak one copied five times."""
    random, y = np.random.default_rng(0), np.arange(600) % 2
    humps = random.choice([-1, 1], 600) + 0.1 * random.normal(size=600)
    weak = random.normal(size=600) + 0.8 * y
    copies = {f"copy {at}": weak + 0.01 * random.normal(size=600) for at in range(5)}
    return pd.DataFrame({"humps": np.where(y, humps, random.normal(size=600)), **copies}), y


def test_it_mends_a_wrong_shape_and_drops_copies(awkward):
    found = auto_tune(NaiveBayes(), *awkward)
    kinds = found.model.kinds_
    assert kinds["humps"] in ("parzen", "binned")
    assert list(kinds.values()).count("ignore") >= 3
    assert found.nested.accuracy > found.untuned.accuracy + 0.1
    listed = {change.what for change in found.changes} - {"λ"}
    assert listed >= {name for name, kind in kinds.items() if kind != "gaussian"}


def test_nested_scores_equal_tuning_from_scratch_without_the_fold(awkward):
    X, y = awkward
    nested = auto_tune(NaiveBayes(), X, y, seed=3).nested
    for held in nested.folds.tests[:3]:
        alone = auto_tune(NaiveBayes(), X.drop(held), np.delete(y, held), seed=3, nested=False)
        assert alone.nested is None
        expected = alone.model.predict_proba(X.iloc[held])
        np.testing.assert_allclose(nested.probabilities.iloc[held], expected, atol=1e-9)


def test_the_users_own_choices_stay(awkward):
    X, y = awkward
    model = NaiveBayes(kinds={"copy 0": "ignore"}, priors="uniform", costs={1: {0: 3}}, bins=4)
    tuned = auto_tune(model, X, y, nested=False).model
    assert (tuned.kinds_["copy 0"], tuned.priors, tuned.costs) == ("ignore", "uniform", {1: {0: 3}})
    assert model.kinds == {"copy 0": "ignore"}
    np.testing.assert_array_equal(clone(tuned).fit(X, y).predict_proba(X), tuned.predict_proba(X))


@pytest.mark.slow
def test_noise_earns_nothing():
    tables = (np.random.default_rng(seed).normal(size=(300, 10)) for seed in range(20))
    scores = [auto_tune(NaiveBayes(), X, np.arange(300) % 2).nested.accuracy for X in tables]
    assert np.mean(scores) <= 0.53


def test_a_model_that_is_already_right_is_left_alone():
    y = np.arange(300) % 2
    X = np.random.default_rng(0).normal(size=(300, 40)) + 0.3 * y[:, None]
    assert auto_tune(NaiveBayes(), X, y, nested=False).changes == ()


def test_a_tiny_table_keeps_the_defaults():
    table = load_example("weather_numeric")
    with pytest.warns(UserWarning, match="could be luck"):
        found = auto_tune(NaiveBayes(), table.drop(columns="play"), table["play"])
    assert found.changes == ()


def test_counts_are_one_term_and_a_drowning_lambda_is_lowered():
    random, y = np.random.default_rng(0), np.arange(200) % 4 == 0
    X = random.poisson(np.where(y[:, None], [3, 1, 1], [1, 1, 3]))
    found = auto_tune(NaiveBayes("multinomial", smoothing=1e5), X, y, nested=False)
    assert [change.what for change in found.changes] == ["λ"]
    assert found.model.smoothing <= 3
