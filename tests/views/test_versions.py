"""Named steps as rivals. The customers are generated."""

import numpy as np
import pytest
from sklearn.metrics import log_loss

from nbviz import InputError, NaiveBayes, cross_validate
from nbviz.analysis.compare.disagreement import disagreements, evidence
from nbviz.analysis.heldout import sampling
from nbviz.project import tuning, versions
from nbviz.project.history import MAX_STEPS, MAX_VERSIONS, History
from nbviz.project.recipe import Recipe
from nbviz.project.workspace import build, settle, take_step
from nbviz.storage import archive
from nbviz.views.comparing import compared
from nbviz.views.versions import among_versions, profits
from tests.project.test_refreshing import FEBRUARY, JANUARY, TABLE, add, file, opened

X, y = JANUARY.drop(columns="churn"), JANUARY["churn"]


def step(project, name="", **changes):
    take_step(project, "Changed", project.recipe.but(**changes))
    project.history.name(project.history.now, name)


def side_by_side(project):
    work = build(project)
    return among_versions(work, compared(work)[0], sampling.unwatched)


def test_a_version_outlives_the_oldest_steps_and_names_are_checked():
    history = History.of(Recipe())
    for at in range(1, 2 * MAX_STEPS):
        history.take("λ", Recipe().but(smoothing=at + 1))
        if at <= MAX_VERSIONS:
            history.name(history.now, f" v{at} ")
    assert len(history.steps) == MAX_STEPS
    assert [step.name for step in history.versions] == [f"v{n + 1}" for n in range(MAX_VERSIONS)]
    for name, why in (("v1", "Step 1 is called 'v1'"), ("x" * 41, "up to 40"), ("new", "up to 12")):
        with pytest.raises(InputError, match=why):
            history.name(history.now, name)


def test_the_families_are_scored_as_in_python_and_one_is_taken_up():
    project = opened()
    assert versions.add_families(project) == []
    assert (project.history.at, project.history.following) == (0, None)
    project = settle(archive.loads(archive.dumps(project))).project
    found = side_by_side(project)
    assert found.title("naive Bayes") == "'Auto', in use"
    assert list(found.versions) == ["'Categorical'", "'Gaussian'", "'Multinomial'"]
    for version in project.history.versions[1:]:
        expected = cross_validate(NaiveBayes(family=version.name.lower()), X, y).log_loss
        assert found.scores.at[f"'{version.name}'", "log_loss"] == pytest.approx(expected)
    assert found.remarks["'Gaussian'"] == "The gaussian family; without 'plan'."
    assert versions.lacking_families(build(project)) == []
    versions.use(project, project.history.versions[3])
    found = side_by_side(project)
    assert found.verdict_on_versions.endswith("ranks the rows better than 'Multinomial'")
    assert "'Auto'" in found.versions


def test_each_difference_is_named_and_later_costs_hold_for_all():
    step(project := opened(), "Old", smoothing=5, weights={"plan": 0.5}, kinds={"charge": "ignore"})
    step(project, smoothing=1, weights=None, kinds=None, costs={"yes": {"no": 5}})
    found = side_by_side(project)
    said = "Without 'charge'; 'plan' at weight 0.5, not 1; with λ 5, not 1."
    assert found.remarks == {"'Old'": said}
    model = NaiveBayes(smoothing=5, weights={"plan": 0.5}, costs={"yes": {"no": 5}})
    called = cross_validate(model, X.drop(columns="charge"), y).predictions
    cost = np.where(called == y, 0, np.where(y == "yes", 5, 1)).mean()
    assert found.scores.at["'Old'", "cost"] == pytest.approx(cost)
    rows = disagreements(found, "'Old'")
    bars = evidence(found, rows[0], "'Old'").set_index("feature")["'Old'"]
    assert bars[:-1].sum() == pytest.approx(bars.iloc[-1])
    assert bars.filter(like="charge").tolist() == [0]


def test_the_profit_is_that_of_each_models_own_top_rows():
    step(project := opened(), "Plan alone", kinds={"charge": "ignore"})
    step(project, kinds=None)
    choices = project.pages.decide
    choices.budget, choices.gain, choices.price = 40, 100, 10
    chances = cross_validate(NaiveBayes(), X.drop(columns="charge"), y).probabilities["yes"]
    hits = (y[chances.nlargest(40).index] == "yes").sum()
    assert profits(build(project), side_by_side(project))["'Plan alone'"] == 100 * hits - 400


def test_a_version_that_was_picked_on_these_rows_is_named_no_winner():
    for picked, winner in (([], "'Good'"), (["smoothing"], None)):
        step(project := opened(), "Good", smoothing=2, picked=picked)
        step(project, kinds={"tenure": "ignore", "charge": "ignore"})
        assert side_by_side(project).winner("log_loss", "'Good'") == winner


@pytest.mark.parametrize("large", [False, True])
def test_a_tuned_version_has_the_score_that_it_has_in_use(large, monkeypatch):
    if large:
        monkeypatch.setattr(sampling, "_SMALL_CELLS", 0)
    project = opened(JANUARY[: 390 + large])  # Each has a table, and so a cache, of its own.
    tuning.tune_now(build(project), False)
    project.history.name(project.history.now, "Tuned")
    in_use = side_by_side(project).scores.loc["naive Bayes"].drop("fit_seconds")
    project.history.at = 0
    found = side_by_side(project)
    assert bool(found.sampled) == large
    assert found.scores.loc["'Tuned'"].equals(in_use)


def test_versions_on_other_rows_are_compared_on_a_test_file_or_not_at_all():
    project = opened()
    project.history.name(project.history.now, "January")
    add(project, FEBRUARY[:100])
    found = side_by_side(project)
    assert not found.versions
    assert "of other rows needs a test file" in found.remarks["'January'"]
    project.test = file(test := TABLE[500:].assign(churn=TABLE["churn"].mask(TABLE.index == 510)))
    found, test = side_by_side(project), test.dropna()
    expected = log_loss(test["churn"], NaiveBayes().fit(X, y).predict_proba(test))
    assert found.scores.at["'January'", "log_loss"] == pytest.approx(expected)
    assert "It learnt from 400 rows, against 500." in found.remarks["'January'"]
    project.history.name(project.history.now, "Both")
    project.history.at, project.test = 0, file(FEBRUARY)
    assert "learnt from the test file's rows" in side_by_side(project).remarks["'Both'"]
    step(project, target="plan")
    project.test = None
    assert "the same classes" in side_by_side(project).remarks["'Both'"]
