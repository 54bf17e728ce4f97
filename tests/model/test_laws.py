import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from nbviz import NaiveBayes
from tests.tables import KINDS, mixed, smoothings, tables, weightings

NEW, _ = mixed(seed=99, rows=12)


def assert_same(one, other, rows=NEW, other_rows=NEW):
    np.testing.assert_allclose(one.predict_proba(rows), other.predict_proba(other_rows), atol=1e-9)


@given(tables, smoothings, st.sampled_from([1, 2.5]), weightings)
def test_terms_sum_to_the_posterior(table, smoothing, temperature, weighting):
    model = NaiveBayes(kinds=KINDS, smoothing=smoothing, temperature=temperature, **weighting)
    model.fit(*table)
    for at, expected in enumerate(model.predict_proba(NEW[:3])):
        why = model.explain(NEW.iloc[at])
        total = why.log_prior + why.log_likelihood.sum() / temperature
        total = total if total.max() > -np.inf else why.log_prior
        np.testing.assert_allclose(softmax(total.to_numpy()), expected, atol=1e-9)
        np.testing.assert_allclose(why.posterior, expected, atol=1e-9)


@given(tables, smoothings, st.randoms(use_true_random=False), weightings)
def test_the_order_of_rows_and_columns_does_not_matter(table, smoothing, random, weighting):
    X, y = table
    rows, columns = random.sample(range(len(X)), len(X)), random.sample(list(X), X.shape[1])
    model = NaiveBayes(kinds=KINDS, smoothing=smoothing, **weighting)
    shuffled = NaiveBayes(kinds=KINDS, smoothing=smoothing, **weighting).fit(
        X.loc[rows, columns], y[rows]
    )
    assert_same(model.fit(X, y), shuffled)


@given(tables, st.sampled_from([2.0**-30, 0.5, 1024, 2.0**40]), st.sampled_from([6, "supervised"]))
def test_units_do_not_matter(table, scale, bins):
    def converted(frame):
        return frame.assign(**{name: frame[name] * scale for name in ("height", "weight", "age")})

    X, y = table
    rescaled = NaiveBayes(kinds=KINDS, bins=bins).fit(converted(X), y)
    assert_same(NaiveBayes(kinds=KINDS, bins=bins).fit(X, y), rescaled, NEW, converted(NEW))


@given(tables, smoothings, st.integers(1, 9), weightings)
def test_merged_equals_whole(table, smoothing, size, weighting):
    X, y = table
    order = np.argsort(y.to_numpy(), kind="stable")[::-1]  # Classes arrive late, and out of order.
    pieces = NaiveBayes(kinds=KINDS, smoothing=smoothing, **weighting)
    for rows in np.array_split(order, min(size, len(X))):
        pieces.partial_fit(X.iloc[rows], y.iloc[rows])
    assert_same(NaiveBayes(kinds=KINDS, smoothing=smoothing, **weighting).fit(X, y), pieces)


@pytest.mark.parametrize(
    "settings",
    [
        {"smoothing": 0},
        {"smoothing": 3, "smooth_prior": False},
        {"priors": "uniform", "temperature": 2},
        {"variance": "sample", "variance_floor": 0.9},
        {"variance": "shared"},
        {"weights": {"colour": 0.2, "visits": 3, "remark": 0}, "cap": 2},
        {"bins": {"age": [30, 45]}},
        {"kinds": {"height": "ignore", "calls": "ignore"}},
        {"kinds": {"weight": "binned", "age": "parzen"}},
    ],
)
def test_new_settings_equal_a_refit(settings):
    X, y = mixed()
    X["orders"] = X["visits"].shift(1)
    kinds = KINDS | {"orders": "counts"}
    model = NaiveBayes(kinds=kinds).fit(X, y)
    before = model.predict_proba(X)
    changed = model.with_settings(**settings)
    refit = NaiveBayes(**settings | {"kinds": kinds | settings.get("kinds", {})}).fit(X, y)
    assert_same(changed, refit, X, X)
    assert changed.get_params() == refit.get_params()
    assert not np.allclose(changed.predict_proba(X), before)
    np.testing.assert_array_equal(model.predict_proba(X), before)


def test_a_column_switched_off_comes_back():
    model = NaiveBayes(kinds=KINDS).fit(*mixed())
    off = model.with_settings(kinds={"colour": "ignore", "calls": "ignore"})
    assert off.kinds_["colour"] == "ignore"
    assert_same(model, off.with_settings(kinds={"colour": "categorical", "calls": "counts"}))
    assert_same(model, off.with_settings(kinds=None))


def test_a_huge_offset_costs_no_precision():
    X = pd.DataFrame({"x": [0.0, 1, 2, 3, 2, 4, 6, 8]})
    y = list("aaaabbbb")
    pieces = NaiveBayes("gaussian")
    for rows in ([0, 4, 5], [1, 6], [2, 3, 7]):
        pieces.partial_fit(X.iloc[rows] + 1e9, np.take(y, rows))
    expected = NaiveBayes("gaussian").fit(X, y).predict_proba(X)
    np.testing.assert_allclose(pieces.predict_proba(X + 1e9), expected, atol=1e-6)
