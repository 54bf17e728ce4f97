"""Rows that belong together share a fold unasked. Every table here is generated."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from nbviz import NaiveBayes, auto_tune, compare, cross_validate, learning_curve
from nbviz.cli import main
from nbviz.project.workspace import build
from nbviz.views.assessing import found_together, observed_rates
from nbviz.views.checking import checked
from nbviz.wording import percent
from tests.analysis.check.test_leaks import opened
from tests.headless import project_of, run_page, text_of


def noise(rows=150, columns=30, values=25):
    random = np.random.default_rng(0)
    cells = np.char.add("v", random.integers(values, size=(rows, columns)).astype(str))
    return pd.DataFrame(cells).add_prefix("c").assign(y=random.choice(["a", "b"], rows))


def subjects(name="subject", count=60, each=10, columns=12):
    """Each subject has its own class and its own signature, which says nothing of the class."""
    random, ids = np.random.default_rng(0), np.repeat(np.arange(count), each)
    cells = random.normal(size=(count, columns))[ids] + 0.1 * random.normal(
        size=(len(ids), columns)
    )
    table = pd.DataFrame(cells.round(3)).add_prefix("x")
    return table.assign(**{name: 100 + ids}, y=np.where(ids < count / 2, "ill", "well"))


def scored(table, **folds):
    return cross_validate(NaiveBayes(), table.drop(columns="y"), table["y"], **folds)


@pytest.mark.parametrize("repeats", [1, 7, 50, 300])
def test_copies_share_a_fold_however_few(repeats):
    rows = np.arange(150 + repeats) % 150
    table = noise().iloc[rows].reset_index(drop=True).assign(id=np.arange(len(rows)))
    found, by_hand = scored(table), scored(table, groups=rows)
    pd.testing.assert_frame_equal(found.probabilities, by_hand.probabilities)
    line, shuffled = str(found.notes[-1]), scored(table, groups=False)
    assert line.startswith(f"{repeats} row")
    assert f"{percent(found.accuracy)}, and in shuffled folds {percent(shuffled.accuracy)}" in line
    assert shuffled.folds.groups is None
    assert opened(table).held_out.accuracy == found.accuracy


@pytest.mark.parametrize("matrix", [np.array, sparse.csr_array])
def test_copies_are_found_in_an_array_too(matrix):
    random, rows = np.random.default_rng(0), np.arange(200) % 150
    X, y = random.poisson(1, (150, 30))[rows], random.integers(2, size=150)[rows]
    groups = cross_validate(NaiveBayes("multinomial"), matrix(X), y).folds.groups
    np.testing.assert_array_equal(groups, rows)


def test_copies_and_units_are_found_in_a_long_table():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(30_000, 3))).add_prefix("x")
    table["y"] = random.choice(["a", "b"], len(table))
    assert scored(table).folds.groups is None
    assert "3,000 rows repeat" in str(scored(pd.concat([table, table[:3000]])).notes[0])
    shuffled = subjects("patient", 10_000, 3, 2).sample(frac=1, random_state=0)
    assert scored(shuffled).folds.training.unit == "patient"


@pytest.mark.parametrize(("rows", "columns", "values"), [(2000, 4, 3), (400, 8, 3), (3000, 14, 2)])
def test_rows_that_meet_by_coincidence_are_no_copies(rows, columns, values):
    table = noise(rows, columns, values)
    assert scored(table).folds.groups is None
    table["y"] = np.where(table["c0"] == table["c1"], "a", "b")
    assert scored(table).folds.groups is None


@pytest.mark.parametrize(
    "table",
    [
        subjects("subject").sample(frac=0.8, random_state=0),
        subjects("rat").sample(frac=0.8, random_state=0).sort_index(),
        subjects("rat").sample(frac=1, random_state=0),
        subjects("rat")
        .astype({"rat": str})
        .sample(frac=0.8, random_state=0)
        .replace("^1", "r", regex=True),
    ],
    ids=["named", "in runs", "in equal numbers", "words"],
)
def test_a_unit_is_held_out_whole_and_its_column_adds_nothing(table):
    unit = table.columns[-2]
    expected = scored(table.drop(columns=unit), groups=table[unit])
    pd.testing.assert_frame_equal(scored(table).probabilities, expected.probabilities)
    work = opened(table)
    np.testing.assert_allclose(work.held_out.probabilities, expected.probabilities)
    assert work.model.kinds[unit] == "categorical"


@pytest.mark.parametrize("order", [np.array, np.sort])
def test_a_threshold_on_age_has_no_units(order):
    random = np.random.default_rng(0)
    age = order(random.integers(18, 80, 600))
    table = pd.DataFrame({"age": age, "pay": random.normal(age, 6).round(1), "y": age > 45})
    assert scored(table).folds.groups is None


def test_an_amount_that_sets_the_class_is_no_unit():
    dose = np.random.default_rng(0).integers(60, size=600)
    assert scored(pd.DataFrame({"level": dose, "y": dose > 20})).folds.groups is None


def test_a_model_still_uses_a_merchant_and_auto_tune_leaves_it_at_1():
    table = subjects("merchant", columns=2).astype({"merchant": str}).replace("^1", "m", regex=True)
    X, y = table.drop(columns="y"), table["y"]
    tuning = auto_tune(NaiveBayes(), X, y)
    assert "merchant" not in (tuning.model.weights or {})
    assert tuning.model.score(X, y) == 1
    assert tuning.nested.accuracy < 0.7


def test_rivals_and_the_learning_curve_do_without_the_unit_too():
    table = subjects(columns=3)
    X, y, rest = table.drop(columns="y"), table["y"], table.drop(columns=["y", "subject"])
    found, by_hand = (
        compare(NaiveBayes(), X, y),
        compare(NaiveBayes(), rest, y, groups=X["subject"]),
    )
    pd.testing.assert_series_equal(found.scores["log_loss"], by_hand.scores["log_loss"])
    pd.testing.assert_frame_equal(
        learning_curve(NaiveBayes(), X, y, [50], 2),
        learning_curve(NaiveBayes(), rest, y, [50], 2, groups=X["subject"]),
    )
    assert (
        compare(NaiveBayes(), X[::2], y[::2], test=(X[1::2], y[1::2])).scores.accuracy.iloc[0] > 0.9
    )


def test_one_line_gives_both_scores_and_one_click_swaps_them(tmp_path, capsys):
    table = subjects(columns=3)
    new = scored(table.drop(columns="subject"), groups=table["subject"]).accuracy
    line = f"{percent(new)} for a new 'subject', and 100% for one that the model has seen."
    app = run_page("explain", table, target="y")
    assert line in text_of(app.sidebar)
    app.button("score.folds").click().run()
    work = build(project_of(app))
    assert work.held_out.accuracy == 1
    assert found_together(work).message.endswith(f"It is {percent(new)} for a new 'subject'.")

    table.to_csv(path := tmp_path / "t.csv", index=False)
    for flags, accuracy in (([], new), (["--shuffle"], 1)):
        assert main(["evaluate", str(path), "--target", "y", "--json", *flags]) == 0
        printed = json.loads(capsys.readouterr().out)
        assert printed["accuracy"] == pytest.approx(accuracy)
        assert percent(new) in " ".join(printed["warnings"])
    assert main(["fit", str(path), "--target", "y", "-o", str(tmp_path / "m.json")]) == 0
    assert NaiveBayes.load(tmp_path / "m.json").kinds_["subject"] == "categorical"


def test_a_found_unit_is_no_finding_and_has_no_observed_rate_from_models_without_it():
    work = opened(subjects(columns=6))
    assert [
        found.sentence for found in checked(work).findings if found.columns == ("subject",)
    ] == []
    assert observed_rates(work, 0) is None
