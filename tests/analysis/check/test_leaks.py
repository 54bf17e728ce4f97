"""Columns that give the target away. Every table here is generated."""

import numpy as np
import pandas as pd
import pytest

from nbviz import NaiveBayes, cross_validate
from nbviz.analysis.check.checkup import checkup
from nbviz.cli import main
from nbviz.project import links
from nbviz.project.files import File
from nbviz.project.workspace import settle
from nbviz.storage import archive
from nbviz.table.examples import examples
from nbviz.views.assessing import doubts
from nbviz.wording import number
from tests.headless import run_page, text_of


def opened(table):
    project = archive.opened(File("t.csv", table.to_csv(index=False).encode()))
    project.start_with(project.recipe.but(target="y"))
    return settle(project)


def loans():
    random, bad = np.random.default_rng(0), np.arange(1000) < 300
    table = pd.DataFrame(random.normal(size=(1000, 4)) + 0.45 * bad[:, None]).add_prefix("x")
    chased = np.where(np.arange(1000) < 251, "yes", "no")
    return table.round(2).assign(chased=chased, y=np.where(bad, "bad", "good"))


def test_a_column_far_above_all_the_others_is_asked_about_beside_the_score(tmp_path, capsys):
    (finding,) = doubts(opened(table := loans()))
    asked = "Is 'chased' known before the outcome is? On its own it gets 95.1% right"
    assert finding.sentence.startswith(asked)
    assert asked in text_of(run_page("explain", table, target="y").sidebar)
    assert asked in text_of(run_page("check", table, target="y").main)
    table.to_csv(tmp_path / "t.csv", index=False)
    assert main(["evaluate", str(tmp_path / "t.csv"), "--target", "y"]) == 0
    printed = capsys.readouterr().err
    without = cross_validate(NaiveBayes(), table.drop(columns=["chased", "y"]), table["y"])
    assert asked in printed
    assert f"Without it, the model's AUC is {number(without.auc)}." in printed


def test_each_serious_leak_stands_beside_the_score_with_the_score_without_them():
    table = loans().drop(columns="chased")
    table["fee"] = np.where(table["y"] == "bad", table["x0"].abs() + 1, 0)
    table["closed"] = np.where(table["y"] == "bad", table["x1"], np.nan)
    worst, other = doubts(opened(table))
    assert {*worst.columns, *other.columns} == {"fee", "closed"}
    without = cross_validate(NaiveBayes(), table.drop(columns=["fee", "closed", "y"]), table["y"])
    assert worst.sentence.endswith(f"the model's AUC is {number(without.auc)}.")


@pytest.mark.parametrize("names", [("B", "G"), (1, 0), (True, False), ("yes", None)])
def test_the_target_under_another_name_starts_switched_off(names):
    table = loans().drop(columns="chased")
    X, y = table.drop(columns="y"), table["y"]
    copied = X.assign(again=y.map(dict(zip(["bad", "good"], names, strict=True))))
    model = NaiveBayes().fit(copied, y)
    assert "again: left out, because it is the target under another name" in str(model.notes_[0])
    np.testing.assert_array_equal(
        model.predict_proba(copied), NaiveBayes().fit(X, y).predict_proba(X)
    )
    assert opened(copied.assign(y=y)).model.kinds["again"] == "ignore"
    assert NaiveBayes(kinds={"again": "categorical"}).fit(copied, y).kinds_["again"] != "ignore"


def test_a_column_with_one_exception_is_not_the_target():
    table = loans()
    table["chased"] = table["y"].mask(table.index == 999, "bad")
    assert NaiveBayes().fit(table.drop(columns="y"), table["y"]).kinds_["chased"] == "categorical"


@pytest.mark.parametrize("name", [name for name, example in examples().items() if example.path])
def test_the_examples_stay_quiet(name):
    assert doubts(settle(links.of_example(name))) == []


def test_exact_copies_are_named_among_any_number_of_features():
    random, y = np.random.default_rng(0), np.arange(300) % 2
    X = pd.DataFrame(random.normal(size=(300, 50)) + 0.4 * y[:, None]).add_prefix("x")
    X["idle"] = X["idle again"] = random.normal(size=300)
    findings = checkup(NaiveBayes().fit(X, y).fitted_model(), cross_validate(NaiveBayes(), X, y))
    assert any(finding.columns == ("idle", "idle again") for finding in findings.findings)


def test_the_hour_of_a_date_is_not_offered_as_a_group():
    """It is no ID, since new rows have the same hours, and no column that could take the role."""
    random = np.random.default_rng(0)
    when = pd.Timestamp("2022-01-01") + pd.to_timedelta(random.integers(365 * 24, size=600), "h")
    load = 9 * random.normal(size=24)[when.hour] + random.normal(size=600) / 10
    X, y = pd.DataFrame({"when": when, "load": load}), when.hour >= 12
    model = NaiveBayes(kinds={"load": "binned"}, bins=40, dates=["when"]).fit(X, y)
    findings = checkup(model.fitted_model(), cross_validate(model, X, y)).findings
    assert [finding.sentence for finding in findings if finding.topic == "Folds"] == []
