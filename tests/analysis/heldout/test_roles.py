import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from nbviz import InputError, NaiveBayes, auto_tune, compare, cross_validate, smoothing_curve
from nbviz.analysis.check.checkup import checkup
from nbviz.analysis.heldout.metrics import held_out_interval
from nbviz.cli import main
from tests.tables import KINDS, customers, drifting, mixed, summary


def test_groups_share_a_fold_and_each_fold_equals_a_refit():
    X, y = mixed(rows=90)
    groups = np.arange(90) // 4
    found = cross_validate(NaiveBayes(kinds=KINDS), X, y, 5, groups=groups)
    assert pd.Series(found.folds.fold_of).groupby(groups).nunique().max() == 1
    for test in found.folds.tests:
        refit = NaiveBayes(kinds=KINDS).fit(X.drop(index=test), y.drop(index=test))
        expected = refit.predict_proba(X.loc[test])
        assert found.probabilities.loc[test].to_numpy() == pytest.approx(expected, abs=1e-9)


def test_each_block_of_time_is_scored_from_the_earlier_ones():
    X, y = mixed(rows=80)
    X.index = y.index = X.index + 100
    days = pd.Series(np.random.default_rng(0).permutation(80) // 4, X.index)
    dates = pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D")
    found = cross_validate(NaiveBayes(kinds=KINDS), X, y, 3, time=dates)
    assert found.probabilities.index.tolist() == X.index[days >= 5].tolist()
    for start in (5, 10, 15):
        refit = NaiveBayes(kinds=KINDS).fit(X[days < start], y[days < start])
        test = X[days.between(start, start + 4)]
        own = found.probabilities.loc[test.index].to_numpy()
        assert own == pytest.approx(refit.predict_proba(test), abs=1e-9)


@pytest.mark.parametrize("role", ["groups", "time"])
def test_every_analysis_follows_the_role(role):
    X, y = mixed(rows=80)
    X, given, model = X[["height", "colour"]], {role: np.arange(80) // 4}, NaiveBayes()
    expected = cross_validate(model, X, y, **given)
    assert smoothing_curve(model, X, y, [1], **given).log_loss[0] == pytest.approx(
        expected.log_loss
    )
    scores = compare(model, X, y, **given).scores
    assert scores.at["naive Bayes", "log_loss"] == pytest.approx(expected.log_loss)
    assert auto_tune(model, X, y, **given).untuned.log_loss == pytest.approx(expected.log_loss)
    inner = expected.folds.resplit(rows := expected.folds.train(9), 5)
    for at, test in enumerate(inner.tests):
        seen, unseen = given[role][rows[inner.train(at)]], given[role][rows[test]]
        assert seen.max() < unseen.min() if role == "time" else not set(seen) & set(unseen)


@pytest.mark.parametrize(
    ("given", "why"),
    [({"groups": [1] * 60}, "1 value"), ({"time": [None, *range(59)]}, "missing.* in 1 row"),
     ({"groups": [1, 2]}, "each of the 60"),
     ({"groups": range(60), "time": range(60)}, "not both")],
)  # fmt: skip
def test_bad_roles_are_refused(given, why):
    with pytest.raises(InputError, match=why):
        cross_validate(NaiveBayes(), *mixed(), **given)


def test_copies_within_a_group_do_not_narrow_an_interval():
    right = np.arange(200) < 150
    expected = binomtest(150, 200).proportion_ci()
    copies = held_out_interval(right.repeat(20), np.arange(200).repeat(20))
    assert copies == pytest.approx(expected, abs=0.002)


def test_a_count_is_its_rows_repeated(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (table := summary()).to_csv("counted.csv", index=False)
    table.loc[table.index.repeat(table.pop("Freq"))].to_csv("long.csv", index=False)

    def run(words):
        assert main([*words.split(), "--target", "admit"]) == 0
        return capsys.readouterr().out

    assert run("evaluate counted.csv --json --count freq") == run("evaluate long.csv --json")
    assert run("predict counted.csv long.csv --count Freq") == run("predict long.csv long.csv")
    assert "--count" in json.loads(run("evaluate counted.csv --json"))["warnings"][0]
    for count, why in ((-1, "negative"), (None, "missing"), (0.5, "whole"), (10**12, "limit")):
        summary().assign(Freq=[count, *range(1, 6)]).to_csv("bad.csv", index=False)
        assert main(["evaluate", "bad.csv", "--target", "admit", "--count", "Freq"]) == 2
        assert why in capsys.readouterr().err


def offered(table, **folds):
    y = table.pop("label")
    model = NaiveBayes().fit(table, y)
    found = checkup(model.fitted_model(), cross_validate(model, table, y, **folds)).findings
    return [each.remedy.role for each in found if each.topic == "Folds"]


def test_check_offers_the_role_only_where_folds_leak():
    assert offered(customers(), groups=False) == [("group", "customer")]
    assert offered(customers()) == []  # Its customers are held out whole already.
    assert offered(drifting()) == [("time", "day")]
    for table, name in ((customers(), "customer"), (drifting(), "day")):
        table[name] = np.random.default_rng(0).permutation(table[name].tolist())
        assert offered(table) == []


def test_a_comparison_claims_no_more_than_its_rows_allow():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(400, 2)), columns=["a", "b"])
    rare = compare(NaiveBayes(), X, np.arange(400) == 7, 3)
    assert "only 1 row outside the commonest class" in rare.verdict
    y = X.a + random.normal(size=400) > 0
    for test in ((X, y), (X[:100], y[:100])):
        assert "repeats training rows" in compare(NaiveBayes(), X, y, test=test).verdict
    fair = compare(NaiveBayes(), X[:200], y[:200], test=(X[200:], y[200:]))
    assert not fair.seen
    folded = compare(NaiveBayes(costs=[[0, 1], [5, 0]]), X, y, 3)
    assert folded.scores.at["cheapest fixed decision", "cost"] == pytest.approx((~y).mean())
