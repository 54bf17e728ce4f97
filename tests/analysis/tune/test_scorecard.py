"""Tuning as a scorecard, and what auto-tune keeps. Every table here is generated."""

import numpy as np
import pandas as pd
import pytest

from nbviz import InputError, NaiveBayes, auto_tune
from nbviz.analysis.tune.steps import fewest_steps
from nbviz.likelihoods.edges import roundest
from nbviz.project import changes, tuning
from nbviz.project.files import File
from nbviz.project.workspace import build, settle, take_step
from nbviz.storage import archive
from tests.tables import keywords


def applicants(rows=1500):
    """Income lowers the risk, age is risky at both ends, and so is an income that is not given."""
    random = np.random.default_rng(0)
    income, age = random.lognormal(10, 0.5, rows).round(2), random.uniform(18, 80, rows).round(1)
    home, unstated = random.choice(["own", "rent", "boat", "van"], rows), random.random(rows) < 0.15
    odds = -2 * (np.log(income) - 10) + ((age - 49) / 18) ** 2 + (home == "rent") + 2 * unstated - 2
    y = np.where(random.logistic(size=rows) < odds, "bad", "good")
    return pd.DataFrame({"income": np.where(unstated, np.nan, income), "age": age, "home": home}), y


X, Y = applicants()
POOL = {"home": {"mobile": ["boat", "van"]}}


def test_a_scorecard_has_few_round_steps_that_keep_a_direction_unless_the_rows_object():
    model = auto_tune(NaiveBayes(), X, Y, nested=False, scorecard=True).model
    assert model.kinds_ == {"income": "binned", "age": "binned", "home": "categorical"}
    assert (model.monotone, model.pairs, model.gaps) == ({"income": "good"}, None, ["income"])
    assert all(2 <= len(edges) <= 9 for edges in model.bins.values())
    assert all(edge % 500 == 0 for edge in model.bins["income"])
    assert all(edge % 1 == 0 for edge in model.bins["age"])


def test_with_three_classes_the_steps_are_free_and_text_goes():
    y = np.where(X["age"] > 70, "old", Y)
    table = X.assign(note=[f"we met on day {at} of the year" for at in range(len(X))])
    tuned = auto_tune(NaiveBayes(kinds={"note": "text"}), table, y, nested=False, scorecard=True)
    assert (tuned.model.monotone, tuned.model.kinds_["note"]) == (None, "ignore")
    assert any("'note' is switched off" in sentence for sentence in tuned.summary)
    with pytest.raises(InputError, match="only text"):
        auto_tune(NaiveBayes(kinds={"note": "text"}), table[["note"]], y, scorecard=True)


@pytest.mark.parametrize(
    ("above", "up_to", "near", "edge"),
    [
        (17, 23, 22, 20),
        (0.31, 0.36, 0.32, 0.35),
        (-3, 4, 2, 0),
        (0, 1, 1, 1),
        (-130, -90, -95, -100),
    ],
)
def test_the_roundest_edge(above, up_to, near, edge):
    assert roundest(above, up_to, near) == edge


@pytest.mark.parametrize("scorecard", [False, True])
def test_what_was_set_by_hand_stays(scorecard):
    given = {"bins": {"age": [30, 50]}, "pool": POOL, "monotone": {"income": "bad"}}
    model = NaiveBayes(kinds={"age": "binned"}, **given)
    tuned = auto_tune(model, X, Y, nested=False, keep=["age"], scorecard=scorecard).model
    assert (tuned.bins["age"], tuned.pool, tuned.monotone["income"]) == ([30, 50], POOL, "bad")
    assert not any("income" in pair for pair in tuned.pairs or ())
    with pytest.raises(InputError, match="no feature 'agee'"):
        auto_tune(model, X, Y, keep=["agee"])


def test_the_search_adds_a_gap_that_tells():
    assert auto_tune(NaiveBayes(), X, Y, nested=False).model.gaps == ["income"]


def test_what_one_search_chose_does_not_bind_the_next():
    card = auto_tune(NaiveBayes(), X, Y, nested=False, scorecard=True).model
    again, afresh = (auto_tune(m, X, Y, nested=False).model for m in (card, NaiveBayes()))
    np.testing.assert_allclose(again.predict_proba(X), afresh.predict_proba(X))


def test_a_project_lists_what_it_will_keep_and_releases_it():
    content = X[:400].assign(y=Y[:400]).to_csv(index=False).encode()
    project = archive.opened(File("t.csv", content))
    project.start_with(project.recipe.but(target="y"))
    tuning.tune_now(settle(project), scorecard=True, nested=False)
    assert tuning.set_by_hand(build(project)) == []
    bins = keywords(project.recipe)["bins"] | {"income": [15000, 30000]}
    take_step(project, "Edited", project.recipe.but(bins=bins, pool=POOL))
    for scorecard in (True, False):
        kept = [each.key for each in tuning.set_by_hand(build(project))]
        assert kept == ["kind:income", "pools:home"]
        tuning.tune_now(build(project), scorecard, nested=False)
        arguments = keywords(project.recipe)
        assert (arguments["bins"]["income"], arguments["pool"]) == ([15000, 30000], POOL)
    assert "monotone" not in arguments
    assert keywords(changes.for_family(project, "categorical"))["bins"] == {
        "income": [15000, 30000]
    }
    project.pages.tune.released = kept
    tuning.tune_now(build(project), scorecard=False, nested=False)
    assert "pool" not in keywords(project.recipe)
    assert tuning.set_by_hand(build(project)) == []


def test_no_step_rests_on_a_few_rows():
    months = np.append(np.tile([12.0, 24, 36, 48], 100), 72)
    y = np.append(np.arange(400) % 8 == 3, True)
    edges = fewest_steps(months, y.astype(int), 2, (20.0, 30.0, 40.0, 70.0), direction=1)
    assert edges == (40.0,)


def test_a_direction_does_not_make_the_searchs_edges_the_users():
    content = X[:600].assign(y=Y[:600]).to_csv(index=False).encode()
    project = archive.opened(File("t.csv", content))
    project.start_with(project.recipe.but(target="y"))
    tuning.tune_now(settle(project), scorecard=True, nested=False)
    directions = keywords(project.recipe)["monotone"] | {"age": "bad"}
    take_step(project, "Edited", project.recipe.but(monotone=directions))
    assert [kept.key for kept in tuning.set_by_hand(build(project))] == ["direction:age"]
