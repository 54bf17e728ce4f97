"""Comparisons under groups, time and threads. Every table here is generated."""

import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_info, threadpool_limits

from nbviz import NaiveBayes, auto_tune, compare, cross_validate, learning_curve, slices
from nbviz.analysis.heldout.curves import roc
from nbviz.analysis.tune.calibration import fit_temperature
from nbviz.project import links, tuning
from nbviz.project.files import File
from nbviz.project.workspace import settle
from nbviz.storage import archive
from nbviz.views import comparing

RANDOM = np.random.default_rng(0)
Y = RANDOM.integers(2, size=440)
X = pd.DataFrame(RANDOM.normal(size=(440, 3)) + 0.7 * Y[:, None]).add_prefix("x")


def test_auc_is_the_mean_over_the_folds():
    held_out = cross_validate(NaiveBayes(), X, Y)
    by_fold = [roc_auc_score(Y[t], held_out.probabilities[1].iloc[t]) for t in held_out.folds.tests]
    assert held_out.auc == pytest.approx(np.mean(by_fold))
    assert compare(NaiveBayes(), X, Y).scores.auc["naive Bayes"] == held_out.auc


@pytest.mark.parametrize("how", [{}, {"time": np.arange(300)}, {"test": (X[300:], Y[300:])}])
def test_the_auc_is_the_area_under_the_curve_that_is_drawn(how):
    found = compare(NaiveBayes(), X[:300], Y[:300], **how)
    for name, verdict in found.verdicts.items():  # The tree's and the majority's have ties.
        curve, area = roc(verdict, found.folds.labels, 1, found.folds.places)
        assert np.trapezoid(curve.recall, curve.false_alarm_rate) == pytest.approx(area, abs=1e-3)
        assert found.scores.auc[name] == pytest.approx(area)


def test_there_is_no_auc_where_a_fold_holds_under_20_rows_or_one_class():
    assert np.isnan(cross_validate(NaiveBayes(), X[:199], Y[:199]).auc)
    assert compare(NaiveBayes(), X[:199], Y[:199]).scores.auc.isna().all()
    assert cross_validate(NaiveBayes(), X[:200], Y[:200]).auc > 0.5
    for rows, has_auc in ((19, False), (20, True)):
        found = compare(NaiveBayes(), X[:300], Y[:300], test=(X[-rows:], Y[-rows:]))
        assert found.scores.auc.notna().all() == has_auc
    apart = cross_validate(NaiveBayes(), X, Y, folds=2 * Y + np.arange(440) % 2)
    assert "no fold holds rows of two classes" in apart.why_no_auc


def test_intervals_of_folds_by_time_use_their_real_ratio_of_test_to_training_rows():
    comparison = compare(NaiveBayes(), X, Y, time=np.arange(440))
    by_fold = comparison.by_fold
    gaps = by_fold["decision tree"].log_loss - by_fold["naive Bayes"].log_loss
    ratio = np.mean(1 / np.arange(1, 11))
    half = stats.t.ppf(0.975, 9) * np.sqrt((1 / 10 + ratio) * gaps.var())
    _, low, high = comparison.differences.loc["decision tree", "log_loss"]
    assert (high - low) / 2 == pytest.approx(half)


@pytest.mark.parametrize("role", ["groups", "time"])
def test_the_learning_curve_tests_on_other_groups_or_later_rows(role):
    random, ids = np.random.default_rng(0), np.repeat(np.arange(60), 8)
    cells = pd.DataFrame(random.integers(1000, size=(60, 5))[ids].astype(str)).add_prefix("c")
    y, model = random.integers(2, size=60)[ids], NaiveBayes("categorical")
    model.kinds = dict.fromkeys(cells, "categorical")
    assert learning_curve(model, cells, y, [280], 5, groups=False).error.max() < 0.05
    assert learning_curve(model, cells, y, [280], 5).error.min() > 0.3
    assert learning_curve(model, cells, y, [280], 5, **{role: ids}).error.min() > 0.3


def test_comparisons_in_threads_leave_the_process_as_it_was():
    compare(NaiveBayes(), X[:60], Y[:60], 2)  # Importing a library may add a filter.
    with threadpool_limits(2, "blas"):
        filters, pools = list(warnings.filters), threadpool_info()
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda seed: compare(NaiveBayes(), X, Y, seed=seed), range(8)))
        assert (warnings.filters, threadpool_info()) == (filters, pools)


def test_with_costs_slices_go_by_cost():
    """In one shop the mistakes are many and cheap, and in another few and dear."""
    shop, signal = np.repeat(["cheap", "dear", "fine", "good"], 400), np.tile([0, 1], 800)
    y, place = signal.copy(), np.arange(1600) % 400
    y[(shop == "cheap") & (signal == 1) & (place < 240)] = 0
    y[(shop == "dear") & (signal == 0) & (place < 80)] = 1
    table = pd.DataFrame({"signal": signal, "shop": shop})
    kinds = {"signal": "categorical", "shop": "ignore"}
    assert slices(NaiveBayes(kinds=kinds), table, y, "shop").value[0] == "cheap"
    priced = slices(NaiveBayes(kinds=kinds, costs={1: {0: 10}}), table, y, "shop")
    assert priced.value.tolist()[:2] == ["dear", "cheap"]
    assert (priced.cost[0], priced.worse[0]) == (40 * 10 / 400, True)


def test_stated_priors_set_a_slices_cost_and_the_best_temperature():
    """Naive Bayes is right about these rows, so under any priors the best temperature is 1."""
    random, y = np.random.default_rng(0), np.arange(8000) % 2
    table = pd.DataFrame({"x": random.normal(y), "shop": random.choice(["a", "b"], 8000)})
    model = NaiveBayes(priors={0: 0.9, 1: 0.1}, costs={1: {0: 5}})
    held_out, by_shop = cross_validate(model, table, y), slices(model, table, y, "shop")
    inside, worth = table["shop"] == by_shop.value[0], np.where(y, 0.1, 0.9)
    costs = (held_out.predictions != y) * np.where(y, 5, 1)
    expected = np.average(costs[inside], weights=worth[inside])
    assert by_shop.cost[0] == pytest.approx(expected)
    assert not by_shop.off.any()
    settings = model.fit(table, y).fitted_model().settings
    assert fit_temperature(held_out.folds, settings) == pytest.approx(1, abs=0.08)


@pytest.mark.parametrize("test", [None, (X[300:], Y[300:])])
def test_the_cheapest_fixed_decision_is_that_for_the_stated_priors(test):
    model = NaiveBayes(priors=[0.95, 0.05], costs=[[0, 1], [5, 0]])
    costs = compare(model, X[:300], Y[:300], test=test).scores["cost"]
    # Flagging no row costs 0.05 × 5, and flagging all 0.95 × 1.
    assert costs["cheapest fixed decision"] == pytest.approx(0.25)


@pytest.fixture(scope="module")
def staff():
    """As a scorecard, the few grades become steps and the text is switched off."""
    random = np.random.default_rng(1)
    grade = np.clip(random.integers(1, 6, size=440) + Y, 1, 5)
    words = [" ".join(random.choice(40, 8).astype(str)) + " late" * int(y) for y in Y]
    return X.round(2).assign(grade=grade, note=words)


@pytest.mark.parametrize("scorecard", [True, False])
def test_tuning_never_changes_a_rivals_score(staff, scorecard):
    rows, y, test = staff[:300], Y[:300], (staff[300:], Y[300:])
    tuned = auto_tune(NaiveBayes(), rows, y, scorecard=scorecard, nested=False).model
    if scorecard:
        assert tuned.fitted_model().kinds["note"] == "ignore"
    for how in ({"folds": 2}, {"test": test}):
        before, after = (
            compare(model, rows, y, **how).scores.drop("naive Bayes").drop(columns="fit_seconds")
            for model in (NaiveBayes(), tuned)
        )
        pd.testing.assert_frame_equal(before, after)
    before, after = (learning_curve(model, rows, y, [50], 2) for model in (NaiveBayes(), tuned))
    pd.testing.assert_frame_equal(before, after)


def test_nor_does_it_in_a_project(staff):
    table = staff.assign(y=Y)
    project = archive.opened(File("staff.csv", table[:300].to_csv(index=False).encode()))
    links.lay_over(project, {"target": "y"})
    project.test = File("test.csv", table[300:].to_csv(index=False).encode())

    def rivals():
        work = settle(project)
        both = comparing.compared(work)[0], comparing.compared_in_folds(work)
        curve = comparing.learnt(work, 2, shapes=False)[0]
        return [one.scores.log_loss["logistic regression"] for one in both], curve.error.tolist()

    before = rivals()
    tuning.tune_now(settle(project), True, lambda _: None)
    assert settle(project).model.kinds["note"] == "ignore"
    assert rivals() == before
