import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB, MultinomialNB

from nbviz import InputError, NaiveBayes
from tests.tables import KINDS, WEIGHTED, mixed, saved_bytes


@pytest.mark.parametrize(
    "settings",
    [{}, {"kinds": KINDS, **WEIGHTED}, {"kinds": KINDS, "variance": "sample", "bins": "supervised"},
     {"kinds": {"weight": "lognormal"}, "gaps": ["age"]}],
)  # fmt: skip
def test_whole_weights_equal_repeated_rows(settings):
    X, y = mixed()
    times = np.random.default_rng(0).integers(0, 5, len(X))
    rows = X.index.repeat(times)
    weighted = NaiveBayes(**settings).fit(X, y, sample_weight=times)
    repeated = NaiveBayes(**settings).fit(X.loc[rows], y.loc[rows])
    assert weighted.kinds_ == repeated.kinds_
    assert weighted.predict_proba(X) == pytest.approx(repeated.predict_proba(X), abs=1e-9)


@pytest.mark.parametrize("scale", [1e-3, 7.3])
def test_any_weights_in_chunks_equal_scikit_learn(scale):
    random = np.random.default_rng(0)
    X, y, weights = random.gamma(2, size=(60, 3)), np.arange(60) % 3, scale * random.random(60)
    for family, peer in (
        ("gaussian", GaussianNB(var_smoothing=0)),
        ("multinomial", MultinomialNB()),
    ):
        own = NaiveBayes(family, smooth_prior=False)
        for part in (slice(25), slice(25, 60)):
            own.partial_fit(X[part], y[part], sample_weight=weights[part])
        counts = weights / weights[:25].mean() if scale < 0.25 else weights  # Those are shares.
        expected = peer.fit(X, y, sample_weight=counts).predict_proba(X)
        assert own.predict_proba(X) == pytest.approx(expected, abs=1e-9)


def test_tiny_weights_leave_every_kind_a_posterior():
    X, y = mixed()
    model = NaiveBayes(kinds=KINDS, bins="supervised").fit(X, y, np.full(len(X), 1e-3))
    assert model.predict_proba(X).sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize(
    ("weights", "why"),
    [([1, -1, 1, 1], "negative in 1 row"), ([1, None, 1, 1], "missing"), ([0] * 4, "zero"),
     ([1, 1], "each of the 4 rows")],
)  # fmt: skip
def test_bad_weights_are_refused(weights, why):
    with pytest.raises(InputError, match=why):
        NaiveBayes().fit(pd.DataFrame({"x": [*"abab"]}), [0, 1, 0, 1], sample_weight=weights)


def test_a_threshold_decides_whatever_the_costs_and_is_saved(tmp_path):
    X, y = mixed(classes=2)
    plain = NaiveBayes(kinds={"remark": "ignore"}, costs={"class 0": {"class 1": 9}}).fit(X, y)
    shares = plain.predict_proba(X)[:, 1]
    limit = float(np.sort(shares)[20])
    plain.with_settings(threshold={"class 1": limit}).save(tmp_path / "model.json")
    model = NaiveBayes.load(tmp_path / "model.json")
    assert ((model.predict(X) == "class 1") == (shares >= limit)).all()
    assert b"threshold" not in saved_bytes(plain)
    for bad, why in (({"x": 0.5}, "names 'x'"), ({"class 1": 2}, "0 to 1"), (0.5, "one class")):
        with pytest.raises(InputError, match=why):
            plain.with_settings(threshold=bad)
    with pytest.raises(InputError, match="two classes"):
        NaiveBayes(threshold={"class 1": 0.5}).fit(*mixed())


def test_weights_that_are_shares_are_scaled_to_average_1_and_later_rows_keep_that_scale():
    X, y = mixed(rows=64)
    counts = np.resize([0.5, 1.5], len(y))
    expected = NaiveBayes(kinds=KINDS).fit(X, y, counts).predict_proba(X)
    shares = NaiveBayes(kinds=KINDS).fit(X, y, counts / counts.sum())
    np.testing.assert_allclose(shares.predict_proba(X), expected)
    pieces = NaiveBayes(kinds=KINDS).partial_fit(X[:20], y[:20], sample_weight=counts[:20] / 64)
    for rows in (slice(20, None, 2), slice(21, None, 2)):
        pieces.partial_fit(X[rows], y[rows], sample_weight=counts[rows] / 64)
    np.testing.assert_allclose(pieces.predict_proba(X), expected)


def test_the_scale_of_shares_outlives_new_settings_and_a_file(tmp_path):
    X, y = mixed(rows=64)
    shares = np.full(64, 1 / 64)
    NaiveBayes().fit(X, y, shares).with_settings(smoothing=2).save(tmp_path / "model.json")
    model = NaiveBayes.load(tmp_path / "model.json").partial_fit(X, y, sample_weight=shares)
    assert model.fitted_model().statistics.class_counts.sum() == 128
