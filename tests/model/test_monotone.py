import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.isotonic import isotonic_regression

from nbviz import InputError, NaiveBayes
from nbviz.analysis.heldout.folds import split
from nbviz.model.estimators import prepare
from nbviz.model.terms import Encoded
from nbviz.storage import saved_model
from nbviz.table.features import Features
from tests.tables import KINDS, mixed, saved_bytes

GOOD, BAD = [1, 6, 2, 9], [7, 2, 4, 1]  # Rows with an income of 10, 20, 30 and 40.
RISING = {"income": "good"}


def loans(good=GOOD, bad=BAD):
    incomes = 10.0 * np.arange(1, len(good) + 1)
    X = pd.DataFrame({"income": [*incomes.repeat(good), *incomes.repeat(bad)]})
    return X, ["good"] * sum(good) + ["bad"] * sum(bad)


@given(
    seed=st.integers(0, 10_000),
    rows=st.integers(6, 80),
    gaps=st.sampled_from([0, 0.1, 0.7]),
    favoured=st.sampled_from(["class 0", "class 1"]),
    bins=st.sampled_from([2, 6, 30, "supervised", [-9, -1, -0.2, 0, 0.001, 0.4, 1, 2, 9]]),
    smoothing=st.just(0) | st.floats(1e-6, 1e3),
    cap=st.none() | st.floats(1, 50),
    weight=st.floats(0, 5),
    temperature=st.floats(0.2, 5),
)
def test_a_higher_value_never_counts_against_the_class(
    seed, rows, gaps, favoured, bins, weight, **settings
):
    X, y = mixed(seed, rows, classes=2, gaps=gaps)
    model = NaiveBayes(
        kinds={"colour": "categorical"}, monotone={"height": favoured}, bins=bins,
        weights={"height": weight}, pairs={("colour", "height"): (None, [0, 1])}, gaps=["height"],
        **settings,
    ).fit(X[["height", "colour"]], y)  # fmt: skip
    grid = pd.DataFrame({"height": np.r_[-20, np.linspace(-4, 5, 181), 20], "colour": "g"})
    verdict, _ = model.fitted_model().score(grid)
    possible = ~verdict.impossible  # Where λ = 0 rules out both classes, the prior is given.
    chances = verdict.posterior[list(model.classes_).index(favoured), possible]
    assert (np.diff(chances) >= -1e-12).all()


def test_the_arithmetic_by_hand():
    """Smoothed, the shares of good are 2/10, 7/10, 3/8 and 10/12, so the middle two are pooled."""
    why = NaiveBayes(monotone=RISING).fit(*loans()).explain({"income": 33})
    (factor,) = why.factors
    assert factor.arithmetic == ("(6 + 2) / (14 + 4)", "(8 + 2) / (18 + 4)")
    assert why.label(factor) == "income = 33 (2 bins pooled: [20, 40))"
    np.testing.assert_allclose(np.exp(factor.log), [8 / 18, 10 / 22])


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(1, 9)), min_size=2, max_size=12))
def test_the_shares_are_the_isotonic_regression(counts):
    good, bad = np.array([(1, 1), *counts]).T
    model = NaiveBayes(monotone=RISING, bins=20, smoothing=0.5).fit(*loans(good, bad))
    members = model.fitted_model().members("income")
    table = model.fitted_model().touching["income"][0].likelihood.table
    smoothed = np.exp(table.logs) * (table.counts.sum(axis=1, keepdims=True) + len(good) / 2)
    expected = isotonic_regression((good + 0.5) / (good + bad + 1), sample_weight=good + bad + 1.0)
    np.testing.assert_allclose((smoothed[1] / smoothed.sum(axis=0))[members.cells], expected)


def test_a_bin_without_rows_joins_the_one_below_or_else_above():
    edges = [5, 15, 17, 35, 99]
    model = NaiveBayes(monotone=RISING, bins={"income": edges}).fit(*loans()).fitted_model()
    assert model.members("income").edges == tuple(edges)
    assert model.members("income").cells.tolist() == [0, 0, 0, 1, 2, 2]
    assert model.touching["income"][0].likelihood.table.values == ["< 17", "[17, 35)", "≥ 35"]


def test_each_smoothing_pools_its_own_bins():
    """The shares of good are 1/1 and then 8/10: they fall at λ = 0, and rise at λ = 1."""
    X, y = loans([1, 8], [0, 2])
    model = NaiveBayes(monotone=RISING).fit(X, y)
    swept = model.fitted_model().along_smoothing(Encoded(Features.of(X)), [0, 1])
    for smoothing, verdict, steps in zip([0, 1], swept, [1, 2], strict=True):
        expected = model.with_settings(smoothing=smoothing).predict_proba(X)
        np.testing.assert_allclose(verdict.posterior.T, expected)
        assert len(np.unique(expected[:, 0])) == steps


def test_folds_chunks_and_files_equal_a_plain_fit():
    X, y = mixed(rows=90, classes=2)
    model = NaiveBayes(kinds=KINDS, monotone={"height": "class 0", "age": "class 1"})
    training, settings, _ = prepare(model, X, y)
    folds = split(training, 3)
    held_out = folds.verdict(settings).posterior.T
    for at, test in enumerate(folds.tests):
        refitted = clone(model).fit(X.iloc[folds.train(at)], y.iloc[folds.train(at)])
        np.testing.assert_allclose(held_out[test], refitted.predict_proba(X.iloc[test]))
    whole, pieces = clone(model).fit(X, y), clone(model)
    for label in ("class 1", "class 0"):
        pieces.partial_fit(X[y == label], y[y == label])
    saved = saved_model.loads(saved_bytes(whole))
    for other in (pieces, NaiveBayes.holding(saved.model)):
        np.testing.assert_allclose(other.predict_proba(X), whole.predict_proba(X))


def test_a_direction_can_come_and_go_without_the_rows():
    X, y = loans()
    free = NaiveBayes(kinds={"income": "parzen"}).fit(X, y)
    directed = free.with_settings(monotone=RISING)
    expected = NaiveBayes(monotone=RISING).fit(X, y)
    np.testing.assert_allclose(directed.predict_proba(X), expected.predict_proba(X))
    assert directed.with_settings(monotone=None).kinds_ == {"income": "parzen"}
    for refused in (expected.with_settings(kinds={"income": "parzen"}), clone(directed).fit(X, y)):
        assert "binned and not parzen, because it has a direction" in str(refused.notes_)
    freed = expected.with_settings(monotone=None)
    assert freed.kinds_ == clone(freed).fit(X, y).kinds_ == {"income": "binned"}
    with pytest.raises(InputError, match="needs the rows"):
        NaiveBayes(kinds={"income": "gaussian"}).fit(X, y).with_settings(monotone=RISING)


def test_a_direction_laid_over_settings_bins_its_column_and_ends_its_pairs():
    X, y = mixed(classes=2)
    _, settings, _ = prepare(NaiveBayes(pairs={("colour", "height"): (None, [0])}), X, y)
    directed = settings.with_column("height", direction="class 1")
    assert directed.kinds["height"] == "binned"
    assert not any(term.is_pair for term in directed.terms)
    assert directed != directed.with_column("height", direction="class 0")


@pytest.mark.parametrize(
    ("monotone", "classes", "message"),
    [
        ({"height": "class 0"}, 3, "needs two classes, and there are 3"),
        ({"colour": "class 0"}, 2, "'colour' cannot have a direction: it holds words"),
        ({"height": "up"}, 2, "names 'up', but the classes are 'class 0' and 'class 1'"),
        ({"heigt": "class 0"}, 2, "Did you mean 'height'"),
        (["height"], 2, "must give each column the class"),
    ],
)
def test_a_bad_direction_is_refused(monotone, classes, message):
    with pytest.raises(InputError, match=message):
        NaiveBayes(monotone=monotone).fit(*mixed(classes=classes))


@pytest.mark.parametrize("more", [{}, {"kinds": {"age": "ignore"}}])
def test_a_clone_is_the_same_model_after_a_direction_is_dropped(more):
    X, y = loans()
    X = X.assign(income=X["income"] + 0.5, age=np.arange(len(X)) / 3)
    free = NaiveBayes(monotone=RISING).fit(X, y).with_settings(monotone=None, **more)
    assert free.kinds_["income"] == "binned"
    np.testing.assert_allclose(clone(free).fit(X, y).predict_proba(X), free.predict_proba(X))
