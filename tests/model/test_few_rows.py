"""A few rows take a shorter way through the scorer, to the same answers and the same notes."""

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

from nbviz import NaiveBayes
from nbviz.table.features import Features
from tests.tables import KINDS, WEIGHTED, mixed


def assert_as_usual(model, rows):
    """`Features` is never taken the short way."""
    found, notes = model.fitted_model().score(rows)
    expected, usual_notes = model.fitted_model().score(Features.of(rows))
    np.testing.assert_allclose(found.log_posterior, expected.log_posterior, atol=1e-12)
    assert set(notes) == set(usual_notes)


@pytest.mark.parametrize(
    "keywords",
    [{}, {"kinds": KINDS} | WEIGHTED, {"smoothing": 0}, {"min_rows": 30, "temperature": 2}],
)
def test_every_kind_with_gaps_and_values_never_seen(keywords):
    X, y = mixed(rows=120)
    X = X.assign(flag=y == y[0], rank=np.arange(120) % 4)
    model = NaiveBayes(**keywords).fit(X[:80], y[:80])
    X.loc[100, "colour"], X.loc[101, "height"] = "never seen", 1e6
    for at in range(80, 120):
        assert_as_usual(model, X[at : at + 1])
    assert_as_usual(model, X[80:110])


def test_a_gap_is_not_the_category_that_is_spelled_like_one():
    X = pd.DataFrame({"x": ["nan", "None", "a", "a"], "n": [1.0, 2.5, 3.0, 4.5]})
    model = NaiveBayes().fit(X, [0, 0, 1, 1])
    for gap in (np.nan, None):
        row = pd.DataFrame({"x": np.array([gap], object), "n": np.array([gap], object)})
        np.testing.assert_allclose(model.predict_proba(row), [[0.5, 0.5]])


def test_a_row_that_rules_out_every_class_keeps_its_note():
    model = NaiveBayes(smoothing=0).fit(pd.DataFrame({"a": [*"xxyy"], "b": [*"ppqq"]}), [*"0011"])
    with pytest.warns(UserWarning, match="Every class is ruled out"):
        model.predict(pd.DataFrame({"a": ["x"], "b": ["q"]}))


def test_one_row_of_an_array_agrees_with_scikit_learn():
    y = np.arange(90) % 3
    X = np.random.default_rng(0).normal(y[:, None], size=(90, 7))
    ours, theirs = NaiveBayes(smooth_prior=False).fit(X, y), GaussianNB(var_smoothing=0).fit(X, y)
    np.testing.assert_allclose(ours.predict_proba(X[4:5]), theirs.predict_proba(X[4:5]))
    assert_as_usual(ours, X[4:5].astype(np.float32))
