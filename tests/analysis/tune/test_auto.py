import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from sklearn.base import clone
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import log_loss

from nbviz import InputError, NaiveBayes, auto_tune, compare, cross_validate, load_example
from nbviz.analysis.heldout.folds import split
from nbviz.analysis.tune import search
from nbviz.analysis.tune.pairs import scored_pairs
from nbviz.analysis.tune.weights import Weigher
from nbviz.model.estimators import prepare
from tests.tables import KINDS, mixed


@pytest.fixture(scope="module")
def awkward():
    """Generated: a column with two humps in one class, and a weak one copied five times."""
    random, y = np.random.default_rng(0), np.arange(600) % 2
    humps = random.choice([-1, 1], 600) + 0.1 * random.normal(size=600)
    weak = random.normal(size=600) + 0.8 * y
    copies = {f"copy {at}": weak + 0.01 * random.normal(size=600) for at in range(5)}
    return pd.DataFrame({"humps": np.where(y, humps, random.normal(size=600)), **copies}), y


@pytest.fixture(scope="module")
def tuned(awkward):
    return auto_tune(NaiveBayes(), *awkward, seed=3)


def test_it_mends_a_wrong_shape_and_counts_copies_once(tuned):
    kinds, weights = tuned.model.kinds_, tuned.model.weights
    assert kinds["humps"] in ("parzen", "binned")
    assert sum(weights[f"copy {at}"] for at in range(5)) == pytest.approx(1, abs=0.3)
    assert tuned.nested.accuracy > tuned.untuned.accuracy + 0.1
    assert {change.what for change in tuned.changes} >= {*kinds, "cap"}
    assert "'copy 0', 'copy 1', 'copy 2', 'copy 3' and 1 more overlap" in tuned.summary[0]


def test_nested_scores_equal_tuning_from_scratch_without_the_fold(awkward, tuned):
    X, y = awkward
    for held in tuned.nested.folds.tests[:3]:
        alone = auto_tune(NaiveBayes(), X.drop(held), np.delete(y, held), seed=3, nested=False)
        assert alone.nested is None
        expected = alone.model.predict_proba(X.iloc[held])
        np.testing.assert_allclose(tuned.nested.probabilities.iloc[held], expected, atol=1e-9)


def test_the_users_own_choices_stay_and_the_rest_is_set_anew(awkward):
    X, y = awkward
    own = {"kinds": {"copy 0": "ignore"}, "priors": "uniform", "costs": {1: {0: 3}}}
    model = NaiveBayes(**own, bins=4, temperature=5, weights={"humps": 0}, cap=2)
    tuned = auto_tune(model, X, y, nested=False).model
    assert (tuned.kinds_["copy 0"], tuned.priors, tuned.costs) == ("ignore", "uniform", {1: {0: 3}})
    assert tuned.temperature == 1
    assert tuned.weights.get("humps", 1) > 0.5
    assert model.kinds == {"copy 0": "ignore"}
    np.testing.assert_array_equal(clone(tuned).fit(X, y).predict_proba(X), tuned.predict_proba(X))


def test_a_tuned_model_leaks_nothing_into_tuning_again(awkward, tuned):
    X, y = awkward[0][:300], awkward[1][:300]
    again, afresh = (auto_tune(m, X, y, nested=False).model for m in (tuned.model, NaiveBayes()))
    np.testing.assert_allclose(again.predict_proba(X), afresh.predict_proba(X))


@pytest.mark.slow
def test_noise_earns_nothing():
    tables = (np.random.default_rng(seed).normal(size=(300, 10)) for seed in range(20))
    scores = [auto_tune(NaiveBayes(), X, np.arange(300) % 2).nested.accuracy for X in tables]
    assert np.mean(scores) <= 0.53


def test_on_noise_it_returns_about_the_prior():
    random, y, gaps = np.random.default_rng(0), np.arange(400) % 4 == 0, []
    for _ in range(10):
        model = auto_tune(NaiveBayes(), random.normal(size=(400, 10)), y, nested=False).model
        gaps.append(np.abs(model.predict_proba(random.normal(size=(400, 10)))[:, 1] - 0.25).mean())
    assert np.mean(gaps) < 0.02


def test_on_exclusive_or_it_finds_the_pair():
    X = load_example("xor")
    found = auto_tune(NaiveBayes(), X, X.pop(X.columns[-1]))
    assert list(found.model.pairs) == [("x", "y")]
    assert found.nested.accuracy > 0.95


def test_most_pairs_limits_the_pairs():
    X = load_example("xor")
    y = X.pop(X.columns[-1])
    assert auto_tune(NaiveBayes(), X, y, nested=False, most_pairs=0).model.pairs is None
    with pytest.raises(InputError, match="most_pairs must be"):
        auto_tune(NaiveBayes(), X, y, most_pairs=-1)


@pytest.mark.parametrize("own_weights", [search.OWN_WEIGHTS, 10])
def test_a_model_that_is_already_right_loses_next_to_nothing(own_weights, monkeypatch):
    monkeypatch.setattr(search, "OWN_WEIGHTS", own_weights)
    y = np.arange(6000) % 2
    X = np.random.default_rng(0).normal(size=(6000, 40)) + 0.3 * y[:, None]
    models = (
        NaiveBayes().fit(X[:1000], y[:1000]),
        auto_tune(NaiveBayes(), X[:1000], y[:1000], nested=False).model,
    )
    plain, weighted = (log_loss(y[1000:], model.predict_proba(X[1000:])) for model in models)
    assert weighted < 1.05 * plain


def test_a_tiny_table_keeps_the_defaults():
    table = load_example("weather_numeric")
    with pytest.warns(UserWarning, match="could be luck"):
        found = auto_tune(NaiveBayes(), table.drop(columns="play"), table["play"])
    assert found.changes == ()


def test_counts_are_one_term_and_a_drowning_lambda_is_lowered():
    random, y = np.random.default_rng(0), np.arange(200) % 4 == 0
    X = random.poisson(np.where(y[:, None], [3, 1, 1], [1, 1, 3]))
    found = auto_tune(NaiveBayes("multinomial", smoothing=1e5), X, y, nested=False)
    assert len(set((found.model.weights or {0: 1}).values())) == 1
    assert found.model.smoothing <= 3


def test_every_kind_with_gaps_and_a_class_of_one_row():
    X, y = mixed(rows=150, gaps=0.3)
    y[0] = "lone"
    found = auto_tune(NaiveBayes(kinds=KINDS), X, y)
    assert found.nested.accuracy > 0.6


def test_the_quick_scores_of_pairs_are_the_models():
    X, y = mixed(rows=200)
    y[0] = "lone"
    training, settings, _ = prepare(NaiveBayes(kinds=KINDS, cap=1.5), X, y)
    folds = split(training, 5)
    found = dict(scored_pairs(folds, settings, ["colour", "height", "faults"]))
    assert len({pair.columns for pair in found}) == 3
    for pair, logs in found.items():
        np.testing.assert_allclose(logs, folds.log_likelihood(settings, [pair]), atol=1e-6)


def test_the_weights_are_those_of_least_penalised_log_loss():
    X, y = mixed(rows=120)
    X, names = X[["colour", "height"]], ["colour", "height"]
    training, settings, _ = prepare(NaiveBayes(cap=100), X, y)
    weigher = Weigher(folds := split(training, 5), settings)
    terms = [weigher.relative(folds.log_likelihood(settings, [term])) for term in settings.terms]

    def loss(weights):
        model = NaiveBayes(cap=100, weights=dict(zip(names, weights, strict=True)))
        return 120 * cross_validate(model, X, y, 5).log_loss + 2 * np.square(weights - 0.5).sum()

    expected = minimize(loss, [1, 1], bounds=[(0, 5)] * 2).x
    np.testing.assert_allclose(weigher.fit(np.array(terms), 0.5, 2, 0).weights, expected, atol=0.01)


def test_the_nested_score_is_saved_as_history_until_rows_are_added(awkward, tuned, tmp_path):
    tuned.model.save(tmp_path / "model.json", everything=True)
    loaded = NaiveBayes.load(tmp_path / "model.json")
    score = loaded.fitted_model().tuned.nested
    assert (score.hits / score.rows, score.log_loss) == (
        tuned.nested.accuracy,
        tuned.nested.log_loss,
    )
    assert loaded.with_settings(cap=5).fitted_model().tuned.nested == score
    assert loaded.partial_fit(*awkward).fitted_model().tuned.nested is None


@pytest.mark.slow
def test_a_comparison_nests_a_tuned_model_before_and_after_an_edit(awkward, tuned):
    X, y = awkward
    asked = compare(NaiveBayes(), X, y, seed=3, also=["tuned naive Bayes"]).scores.log_loss
    own = compare(tuned.model, X, y, seed=3)
    assert asked["tuned naive Bayes"] == own.scores.log_loss["naive Bayes"] == tuned.nested.log_loss
    assert own.verdict.startswith("Naive Bayes is more accurate")
    edited = tuned.model.with_settings(cap=99)
    nested = cross_validate(edited, X, y, seed=3).log_loss
    assert compare(edited, X, y, seed=3).scores.log_loss["naive Bayes"] == nested
    assert nested == pytest.approx(tuned.nested.log_loss, rel=0.01)


def test_gradient_boosting_is_scikit_learns(awkward):
    X, y = awkward
    found = compare(
        NaiveBayes(), X[:400], y[:400], test=(X[400:], y[400:]), also=["gradient boosting"]
    )
    peer = HistGradientBoostingClassifier(random_state=0).fit(X[:400], y[:400])
    expected = log_loss(y[400:], peer.predict_proba(X[400:]))
    assert found.scores.log_loss["gradient boosting"] == pytest.approx(expected, rel=0.02)
    with pytest.raises(InputError, match="also takes"):
        compare(NaiveBayes(), X, y, also=["forest"])


def test_it_says_which_of_your_settings_it_set_anew(awkward, tuned):
    by_hand = NaiveBayes(smoothing=5, temperature=2, weights={"humps": 0.01})
    said = auto_tune(by_hand, *awkward, nested=False).summary
    assert "It changed λ from 5 to 1 and the temperature from 2 to 1." in said
    assert "It set the weight of 'humps' anew." in said
    assert not any(sentence.startswith(("It changed", "It set")) for sentence in tuned.summary)
