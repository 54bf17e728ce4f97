import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.base import clone
from sklearn.metrics import log_loss

from nbviz import InputError, NaiveBayes, cross_validate, smoothing_curve
from nbviz.analysis.heldout.assessment import Assessment
from nbviz.analysis.heldout.folds import Fold, Folds, split
from nbviz.analysis.heldout.metrics import describe_rate, rate_interval
from nbviz.analysis.heldout.validation import validate
from nbviz.analysis.tune.smoothing import sweep
from nbviz.model.estimators import prepare
from nbviz.model.training import Training
from tests.tables import KINDS, WEIGHTED, mixed, smoothings, tables, weightings


def refitted(model, X, y, folds):
    found = pd.DataFrame(0.0, X.index, np.unique(y))
    for fold in np.unique(folds):
        held = folds == fold
        own = clone(model).partial_fit(X[~held], y[~held])
        found.loc[held, own.classes_] = own.predict_proba(X[held])
    return found


@given(tables, smoothings, st.sampled_from([3, "supervised"]), st.integers(2, 5), weightings)
def test_fast_equals_refit(table, smoothing, bins, count, weighting):
    X, y = table
    model, folds = (
        NaiveBayes(kinds=KINDS, smoothing=smoothing, bins=bins, **weighting),
        np.arange(len(X)) % count,
    )
    found = cross_validate(model, X, y, folds).probabilities
    np.testing.assert_allclose(found, refitted(model, X, y, folds), atol=1e-9)


def test_fast_equals_refit_with_rounded_values_an_outlier_and_a_lone_class():
    random = np.random.default_rng(0)
    y = pd.Series(random.choice(["a", "b"], 7000))
    X = pd.DataFrame(
        random.normal((y == "a").to_numpy()[:, None], size=(7000, 3)), columns=[*"pqr"]
    )
    X["s"] = random.choice(["yes", "no"], 7000)
    X.loc[0, "r"], X.loc[1, "s"], y[2] = 1e12, "YES", "lone"
    model = NaiveBayes(kinds={"p": "parzen", "q": "binned"}, priors="uniform")
    folds = np.arange(7000) % 3  # Each training part has under 5,000 values, and the whole more.
    found = cross_validate(model, X, y, folds).probabilities
    np.testing.assert_allclose(found, refitted(model, X, y, folds), atol=1e-9)
    assert found.loc[2, "lone"] == 0


def test_scores_are_those_of_the_probabilities():
    X, y = mixed(rows=90)
    held = cross_validate(NaiveBayes(kinds=KINDS), X.set_axis(X.index + 5), y)
    assert held.probabilities.index[0] == 5
    assert held.accuracy == np.mean(held.probabilities.idxmax(axis=1).to_numpy() == y)
    assert held.log_loss == pytest.approx(log_loss(y, held.probabilities.to_numpy()))


def test_log_loss_clips_an_impossible_truth():
    X = pd.DataFrame({"x": list("ppqq")})
    held = cross_validate(NaiveBayes(smoothing=0), X, list("abba"), folds=[0, 1, 0, 1])
    assert (held.accuracy, held.log_loss) == (0, pytest.approx(-np.log(1e-15)))


def test_the_majority_of_a_small_balanced_table_gets_half_and_there_is_no_auc():
    X = pd.DataFrame({"x": list("pqpqpq")})
    held = cross_validate(NaiveBayes(), X, list("aaabbb"), folds=[0, 0, 0, 1, 1, 1])
    assert held.baseline("accuracy") == 0.5
    assert np.isnan(held.auc)
    assert "a fold holds under 20 rows" in Assessment(held).auc_absence


def test_with_folds_by_time_the_majority_is_that_of_the_earlier_rows():
    X, y = pd.DataFrame({"x": list("pq") * 6}), list("aaaabbbbbbbb")
    held = cross_validate(NaiveBayes(), X, y, 2, time=np.arange(12) // 4)
    assert held.baseline("accuracy") == 0  # A tie goes to the first class.


def deal(labels, count, seed):
    return split(Training.of(labels[:, None], labels), count, seed).fold_of


def test_folds_need_not_score_every_row_nor_train_on_all_the_others():
    X, y = mixed(rows=80)
    training, settings, _ = prepare(model := NaiveBayes(kinds=KINDS), X, y)
    block = np.arange(80) % 4
    folds = Folds(training, block, [Fold((range(at),), at) for at in (1, 2, 3)])
    found = validate(folds, settings)
    assert found.probabilities.index.tolist() == np.flatnonzero(block).tolist()
    for at in (1, 2, 3):
        assert folds.train(at - 1).tolist() == np.flatnonzero(block < at).tolist()
        expected = model.fit(X[block < at], y[block < at]).predict_proba(X[block == at])
        np.testing.assert_allclose(found.probabilities.loc[X.index[block == at]], expected)
    right = found.probabilities.idxmax(axis=1) == y[block > 0]
    assert sweep(folds, settings, [1]).at[0, "accuracy"] == pytest.approx(right.mean())


def test_folds_keep_their_rows_apart_within_a_part_of_the_table():
    X, y = mixed(rows=80)
    folds, rows = (
        split(Training.of(X, y), np.arange(80) % 4),
        np.flatnonzero(np.arange(80) % 4 != 1),
    )
    some = folds.within(rows, folds.training.take(rows))
    assert [set(rows[test] % 4) for test in some.tests] == [{0}, {2}, {3}]
    assert [set(rows[some.train(at)] % 4) for at in range(3)] == [{2, 3}, {0, 3}, {0, 2}]
    assert folds.within(rows[::3], folds.training.take(rows[::3])) is None


def test_folds_are_stratified_shuffled_and_seeded():
    labels = np.repeat([0, 1, 2, 3], [70, 26, 2, 2])
    folds = deal(labels, 10, seed=0)
    table = pd.crosstab(folds, labels)
    assert (table.max() - table.min() <= 1).all()
    assert (table.sum(axis=1) == 10).all()
    assert (folds == deal(labels, 10, seed=0)).all()
    assert (folds != deal(labels, 10, seed=1)).any()
    assert sorted(deal(np.array([0, 0, 1, 1]), 10, seed=0)) == [0, 1, 2, 3]


def test_given_folds_may_include_rows_without_a_target():
    X, y = mixed()
    folds, model = np.arange(60) % 4, NaiveBayes(kinds=KINDS)
    found = cross_validate(model, X, y.mask(X.index < 3), folds).probabilities
    np.testing.assert_allclose(found, refitted(model, X[3:], y[3:], folds[3:]), atol=1e-9)


@pytest.mark.parametrize("folds", [1, [0, 1], np.zeros(60), 2.5])
def test_bad_folds(folds):
    with pytest.raises(InputError, match="folds"):
        cross_validate(NaiveBayes(), *mixed(), folds)


@pytest.mark.parametrize("rows", [60, 3000])
@pytest.mark.parametrize("weighting", [{}, WEIGHTED], ids=["textbook", "weighted"])
def test_the_curve_is_one_validation_for_each_value(rows, weighting, monkeypatch):
    monkeypatch.setattr("nbviz.model.posterior._CELLS_TOGETHER", 4000)  # Three at a time, or all.
    X, y = mixed(rows=rows)
    settings = {"kinds": KINDS, "temperature": 1.5, "costs": {"class 0": {"class 1": 4}}}
    settings |= weighting
    values, folds = [0, 0.1, 1, 50], np.arange(rows) % 7
    curve = smoothing_curve(NaiveBayes(**settings), X, y, values, folds)
    assert curve["smoothing"].tolist() == values
    for point in curve.itertuples():
        held = cross_validate(NaiveBayes(smoothing=point.smoothing, **settings), X, y, folds)
        assert (point.accuracy, point.log_loss) == pytest.approx((held.accuracy, held.log_loss))
        by_fold = pd.Series(held.losses).groupby(folds).mean()
        assert point.log_loss_se == pytest.approx(stats.sem(by_fold))


@pytest.mark.parametrize("hits", [0, 9, 14])
def test_the_interval_is_the_exact_one(hits):
    assert rate_interval(hits, 14) == pytest.approx(stats.binomtest(hits, 14).proportion_ci())


def test_few_rows_are_shown_as_a_count():
    assert describe_rate(np.arange(14) < 9) == ("9 of 14 right", "95% interval 35.1% to 87.2%")
    assert describe_rate(np.arange(50) < 40) == ("80%", "40 of 50 right")


def test_a_class_that_the_other_folds_lack_is_never_decided_on_however_cheap():
    X, y = [["u"], ["v"], ["u"], ["v"], ["u"]], list("ababc")
    model = NaiveBayes("categorical", costs=[[0, 9, 1], [9, 0, 1], [9, 9, 0]])
    held_out = cross_validate(model, X, y, folds=[0, 0, 1, 1, 1])
    assert list(held_out.predictions) == list("ccaba")
