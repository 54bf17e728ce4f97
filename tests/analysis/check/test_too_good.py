"""Scores that are too good to be true. Every table here is generated."""

import numpy as np
import pandas as pd
import pytest

from nbviz import NaiveBayes, cross_validate
from nbviz.analysis.check.checkup import checkup
from nbviz.cli import main
from nbviz.project import links
from nbviz.project.assessing import doubts
from nbviz.project.files import File
from nbviz.project.remedies import remedied
from nbviz.project.workspace import build, settle, take_step
from nbviz.storage import archive
from nbviz.table.examples import examples
from tests.headless import run_page, text_of


def opened(table):
    project = archive.opened(File("t.csv", table.to_csv(index=False).encode()))
    project.start_with(project.recipe.but(target="y"))
    return settle(project)


def after_the_remedy(work, finding):
    take_step(work.project, "Mended", remedied(work, finding.remedy))
    return build(work.project)


def noise(rows=150, columns=30, values=25):
    random = np.random.default_rng(0)
    cells = np.char.add("v", random.integers(values, size=(rows, columns)).astype(str))
    return pd.DataFrame(cells).add_prefix("c").assign(y=random.choice(["a", "b"], rows))


def subjects(name, rare=False):
    """Each subject has its own class and its own signature, which says nothing of the class."""
    random, ids = np.random.default_rng(0), np.repeat(np.arange(60), 10)
    cells = random.normal(size=(60, 60))[ids] + 0.1 * random.normal(size=(600, 60))
    classes = random.permutation(np.arange(60) % (10 if rare else 2) == 0)
    table = pd.DataFrame(cells.round(3)).add_prefix("x")
    return table.assign(**{name: 100 + ids}, y=np.where(classes[ids], "ill", "well"))


@pytest.mark.parametrize("table", [pd.concat([noise()] * 3), pd.concat([noise(), noise()[:50]])])
def test_repeated_rows_are_named_and_one_click_keeps_them_together(table):
    (finding,) = doubts(work := opened(table))
    assert f"{len(table) - 150} of the {len(table)} rows repeat another" in finding.sentence
    assert work.held_out.accuracy > 0.68
    mended = after_the_remedy(work, finding)
    assert mended.held_out.accuracy < 0.62
    assert "keep the copies of a row together" in mended.assessment.method
    assert doubts(mended) == []


def test_a_few_categories_repeat_rows_naturally():
    table = noise(rows=2000, columns=4, values=3)
    table["y"] = np.where(table["c0"] == table["c1"], "a", "b")
    assert doubts(opened(table)) == []
    assert doubts(opened(noise(rows=2000, columns=4, values=3))) == []


@pytest.mark.parametrize(("name", "rare"), [("subject", False), ("rat", False), ("case", True)])
def test_a_number_whose_rows_share_a_class_is_named(name, rare):
    (finding,) = doubts(work := opened(subjects(name, rare)))
    assert finding.remedy.role == ("group", name)
    assert after_the_remedy(work, finding).held_out.auc < work.held_out.auc - 0.2


def test_a_measurement_that_sets_the_class_is_no_id():
    random = np.random.default_rng(0)
    age = random.integers(18, 80, 600)
    table = pd.DataFrame({"age": age, "pay": random.normal(age, 6).round(1), "y": age > 45})
    assert doubts(opened(table)) == []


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
    assert asked in capsys.readouterr().err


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
