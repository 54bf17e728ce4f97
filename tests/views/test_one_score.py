"""One model has one score, wherever it is shown and whatever was done to it."""

import io
import json
import re
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

from nbviz import NaiveBayes, auto_tune, cross_validate
from nbviz.cli import main
from nbviz.project import changes, picks, tuning
from nbviz.project.files import File
from nbviz.project.shaping import set_direction
from nbviz.project.workspace import build, settle, take_step
from nbviz.report.document import render
from nbviz.storage import archive, saved_model
from nbviz.table.framing import Framing
from nbviz.views import assessing, deciding, trials
from nbviz.views.comparing import compared
from nbviz.views.regions import choice_of
from nbviz.views.reporting import subject_of
from nbviz.views.slicing import sliced
from nbviz.wording import number, percent
from tests.headless import project_of, run_page, text_of
from tests.tables import keywords

SAMPLES = Path(__file__).parents[1] / "samples"
COSTS = {"yes": {"no": 4}}


def generated(seed=0, rows=200, columns=24, signal=0.8):
    """Two columns tell the class, and the many others invite a search to overfit."""
    random, y = np.random.default_rng(seed), np.arange(rows) % 2
    cells = random.normal(size=(rows, columns)).round(3)
    cells[:, :2] += signal * y[:, None]
    table = pd.DataFrame(cells, columns=[f"x{at}" for at in range(columns)])
    shops = [f"s{at}" for at in random.integers(20, size=rows)]
    return table.assign(shop=shops, label=np.where(y, "yes", "no"))


def opened(table):
    project = archive.opened(File("t.csv", table.to_csv(index=False).encode()))
    project.start_with(project.recipe.but(target="label"))
    return settle(project).project


def edit(project, picked=False, **settings):
    now, new = project.recipe, project.recipe.but(**settings)
    take_step(project, "Edited", picks.marked(now, new) if picked else new)
    return build(project)


def tuned(table, scorecard=False):
    tuning.tune_now(build(project := opened(table)), scorecard)
    return project


def same_everywhere(project, expected, tmp_path, capsys):
    """`expected` is from Python's `cross_validate`."""
    work, rows = build(project), len(expected.right)
    np.testing.assert_allclose(work.held_out.probabilities, expected.probabilities, atol=1e-9)
    truth, said = np.take(["no", "yes"], expected.folds.labels), expected.predictions.to_numpy()
    hits, costs = int((truth == said).sum()), work.model.settings.costs
    cost = np.where(truth == said, 0, np.where(truth == "yes", 4, 1)).mean()
    headline = f"A row costs {number(cost)}" if costs else f"gets {percent(hits / rows)} right"
    shown = number(cost) if costs else percent(hits / rows)

    step = assessing.score_of(project, project.history.now)
    assert (step.hits, step.log_loss) == (hits, pytest.approx(expected.log_loss))
    assert assessing.last_step(work).effect.after["accuracy"] == hits / rows
    curve = trials.along_smoothing(work).set_index("smoothing").loc[work.model.settings.smoothing]
    assert (curve.accuracy, curve.log_loss) == pytest.approx((hits / rows, expected.log_loss))
    slices = sliced(work, "x0")
    assert slices.rows @ slices.accuracy == pytest.approx(hits)
    scores = compared(work)[0].scores.loc["naive Bayes"]
    assert (scores.accuracy, scores.auc) == pytest.approx((hits / rows, expected.auc))
    assert np.trace(deciding.mistakes(work)) == hits
    likeliest = expected.probabilities[work.model.names[work.interest]]
    np.testing.assert_allclose(deciding.gains_of(work).shares, np.sort(likeliest)[::-1], atol=1e-9)
    assert headline in render(subject_of(work), []).decode()

    (saved := tmp_path / "work.nbviz").write_bytes(content := archive.dumps(project))
    assert main(["evaluate", str(saved), "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["accuracy"], printed["auc"]) == pytest.approx((hits / rows, expected.auc))
    if costs:
        assert printed["cost"] == scores.cost == step.cost == pytest.approx(cost)
    views = {"tune": "Weights", "check": "Findings", "decide": "Costs and priors"}
    for page, view in views.items():
        app = run_page(page, content, **{f"{page}.view": view})
        assert re.search(rf"Held-out [a-z ]+ {re.escape(shown)} Against", text_of(app.sidebar))
        if page != "check" or assessing.last_step(work).label:
            assert re.search(rf"Held-out [a-z ]+ (\S+ → )?{re.escape(shown)} ", text_of(app.main))


@pytest.mark.slow
def test_every_surface_gives_the_same_figures_at_every_step(tmp_path, capsys):
    X = generated(columns=8)
    project, y = opened(X), X.pop("label")

    def check(model, columns=X, **folds):
        same_everywhere(project, cross_validate(model, columns, y, **folds), tmp_path, capsys)

    check(NaiveBayes())
    tuning.tune_now(build(project), scorecard=False)
    check(model := auto_tune(NaiveBayes(), X, y).model)
    weights = {**model.weights, "x1": 0.3}
    edit(project, temperature=1.4, weights=list(weights.items()))
    check(model := model.with_settings(temperature=1.4, weights=weights))
    edit(project, costs=COSTS)
    check(model := model.with_settings(costs=COSTS))
    assert build(project).assessment.nested

    take_step(project, "Grouped", changes.for_role(project, "group", "shop"))
    assert (build(project).assessment.nested, build(project).assessment.caveat) == (True, "")
    rest = X.drop(columns="shop")
    tuning.tune_now(build(project), scorecard=False)
    project = settle(archive.loads(archive.dumps(project))).project
    assert build(project).assessment.caveat == ""
    check(
        auto_tune(NaiveBayes(costs=COSTS), rest, y, groups=X["shop"]).model, rest, groups=X["shop"]
    )


def test_an_edit_equals_the_same_edit_of_a_search_without_the_fold():
    X = generated(columns=5).drop(columns="shop")
    y = X.pop("label")
    model = auto_tune(NaiveBayes(), X, y).model
    held_out = cross_validate(model.with_settings(weights={**model.weights, "x3": 2}, cap=4), X, y)
    for test in held_out.folds.tests[:2]:
        alone = auto_tune(NaiveBayes(), X.drop(test), y.drop(test), nested=False).model
        edited = alone.with_settings(weights={**alone.weights, "x3": 2}, cap=4)
        np.testing.assert_allclose(
            held_out.probabilities.iloc[test], edited.predict_proba(X.iloc[test]), atol=1e-9
        )


def test_an_edit_needs_no_new_search_even_after_reopening(monkeypatch):
    content = archive.dumps(tuned(generated(1, columns=4)))
    monkeypatch.setattr("nbviz.analysis.tune.nesting.Searcher", None)
    project = settle(archive.loads(content)).project
    before = build(project).held_out.predictions
    work = edit(project, picked=True, temperature=1.7)
    assert work.assessment.nested
    assert work.assessment.caveat.endswith("you picked the temperature on these rows.")
    assert (work.held_out.predictions == before).mean() > 0.97
    assert edit(project, temperature=None).assessment.caveat == ""


@pytest.mark.slow
def test_on_noise_no_surface_beats_the_baseline_without_a_caveat():
    accuracies = []
    for seed in range(6):
        project = tuned(generated(seed, rows=150, signal=0), scorecard=seed % 2 == 1)
        for work in (build(project), edit(project, cap=30), edit(project, temperature=0.5)):
            assert work.assessment.caveat == ""
            assert compared(work)[0].winner("accuracy", "majority") != "naive Bayes"
            accuracies.append(work.held_out.accuracy)
    assert np.mean(accuracies) < 0.55


def test_pools_that_were_picked_by_their_rates_are_named():
    table = generated(signal=0, columns=1)
    project, rates = tuned(table), (table["label"] == "yes").groupby(table["shop"]).mean()
    pools = {"high": list(rates.index[rates > 0.5]), "low": list(rates.index[rates <= 0.5])}
    work = edit(project, picked=True, pool={"shop": pools})
    assert "you picked the pools of 'shop'" in work.assessment.caveat
    assert compared(work)[0].flattered
    tuning.tune_now(work, scorecard=False)
    assert "you picked the pools of 'shop'" in build(project).assessment.caveat


def test_on_other_rows_the_search_is_repeated_in_the_folds():
    project = tuned(strong := generated(columns=4, signal=3))
    nested = build(project).held_out.log_loss
    take_step(project, "Filtered", changes.for_framing(project, Framing(("x0 > -99",))))
    assert (build(project).assessment.nested, build(project).held_out.log_loss) == (True, nested)
    take_step(project, "Filtered", changes.for_framing(project, Framing(("x2 > -1",))))
    work = build(project)
    kept = strong[strong["x2"] > -1]
    expected = auto_tune(NaiveBayes(), kept.drop(columns="label"), kept["label"]).nested
    np.testing.assert_allclose(work.held_out.probabilities, expected.probabilities, atol=1e-9)
    assert (work.assessment.caveat, compared(work)[0].flattered) == ("", False)
    assert work.saved.model.tuned.nested is None

    noise = generated(1, columns=4, signal=0)
    again = archive.opened(File("model.json", saved_model.dumps(build(tuned(strong)).saved)))
    again.table = File("noise.csv", noise.to_csv(index=False).encode())
    work = settle(again)
    assert work.held_out.accuracy < 0.62
    assert work.assessment.nested
    y = strong.pop("label")
    model = auto_tune(NaiveBayes(), strong, y, nested=False).model
    assert cross_validate(model, noise.drop(columns="label"), noise["label"]).accuracy < 0.62


def test_typed_priors_give_a_cost_for_those_shares():
    table = generated(columns=3)
    work = edit(opened(table), costs=COSTS, priors={"yes": 0.05, "no": 0.95})
    said, truth = work.held_out.predictions, table["label"]
    missed, alarms = ((said != truth)[truth == name].mean() for name in ("yes", "no"))
    expected = 0.05 * 4 * missed + 0.95 * alarms
    said = r"At your priors a row costs (.*), against 0.2 for the cheapest fixed decision"
    assert float(re.fullmatch(said, work.assessment.headline)[1]) == pytest.approx(expected, 0.005)
    scores = compared(work)[0].scores.loc["naive Bayes"]
    assert scores.cost == work.held_out.value("cost") == pytest.approx(expected)
    assert deciding.costs_by_threshold(work, 1, 4.0, 4.0).cost(4.0) == pytest.approx(expected)


def test_a_lopsided_table_leads_with_auc_and_the_user_can_pick_another():
    table = generated(rows=400, columns=3)
    table = table[(table["label"] == "no") | (table.index % 10 == 1)]
    work = build(opened(table))
    assert work.assessment.headline.endswith("against 0.5 for guessing")
    work.pages.tune.measure = "accuracy"
    assert work.assessment.headline.endswith("against 83.3% for guessing the majority")


def test_a_tuned_project_of_version_1_keeps_its_model_and_is_searched_again():
    """The sample was tuned by that release, which scored it as the step says, and then edited."""
    content = (SAMPLES / "project-version-1-tuned.nbviz").read_bytes()
    work = settle(project := archive.loads(content))
    written = json.loads(ZipFile(SAMPLES / "project-version-1-tuned.nbviz").read("nbviz.json"))
    steps = written["history"]["steps"]
    arguments = steps[-1]["recipe"]["arguments"]
    assert keywords(project.recipe) == arguments | {
        "weights": dict(arguments["weights"]),
        "codes": {},
    }
    assert work.assessment.nested
    as_tuned = build(project, project.history.steps[1].recipe)
    then = steps[1]["recipe"]["tuned"]["nested"]
    assert as_tuned.held_out.right.sum() == then["hits"]
    assert as_tuned.held_out.log_loss == pytest.approx(then["log_loss"], rel=1e-3)
    assert as_tuned.assessment.caveat == ""
    assert len(archive.loads(archive.dumps(project)).searches) == 1


@pytest.mark.parametrize(
    "change", [{"variance": "shared"}, {"pool": {"shop": {"p": [f"s{at}" for at in range(15)]}}}]
)
def test_a_second_search_is_scored_by_its_own_choices(change):
    X = generated(columns=3)
    project, y, first = opened(X), X.pop("label"), {"pool": {"shop": {"p": ["s0", "s1"]}}}
    for settings in (first, change):
        tuning.tune_now(edit(project, **settings), scorecard=False)
    project = archive.loads(archive.dumps(project))
    for step, settings in ((2, first), (4, first | change)):
        work = build(project, project.history.steps[step].recipe)
        expected = auto_tune(NaiveBayes(**settings), X, y).nested
        np.testing.assert_allclose(work.held_out.probabilities, expected.probabilities, atol=1e-9)


def test_a_threshold_that_is_picked_while_a_search_runs_keeps_its_caveat():
    start = build(project := opened(generated(columns=2)))
    edit(project, picked=True, threshold={"yes": 0.3})
    tuning.take(start, tuning.run(start, scorecard=False))
    assert keywords(project.recipe)["threshold"] == {"yes": 0.3}
    assert build(project).assessment.caveat.endswith("you picked the threshold on these rows.")


def test_a_search_keeps_its_costs_if_another_target_with_the_same_classes_is_open():
    table = generated(columns=2)
    project = opened(table.assign(other=np.where(table["x1"] > 1, "yes", "no")))
    start = edit(project, costs=COSTS)
    take_step(project, "Other target", changes.for_target(project, "other"))
    tuning.take(start, tuning.run(start, scorecard=False))
    assert (project.recipe.target, keywords(project.recipe).get("costs")) == ("label", COSTS)


def test_a_project_of_version_1_that_was_tuned_twice_starts_from_the_untuned_model():
    with ZipFile(SAMPLES / "project-version-1-tuned.nbviz") as sample:
        index = json.loads(sample.read(archive.INDEX))
        table = sample.read(member := index["table"]["content"])
    first, once, *_ = index["history"]["steps"]
    record = once["recipe"]["tuned"] | {"before": once["recipe"]["tuned"]["nested"]}
    twice = once | {"number": 2, "after": 1, "recipe": once["recipe"] | {"tuned": record}}
    index["history"] = {"steps": [first, once, twice], "at": 2}
    with ZipFile(content := io.BytesIO(), "w") as copy:
        copy.writestr(archive.INDEX, json.dumps(index))
        copy.writestr(member, table)
    work = settle(archive.loads(content.getvalue()))
    X = pd.read_csv(io.BytesIO(table))
    textbook = cross_validate(NaiveBayes(), X, X.pop("status"))
    assert tuning.before_tuning(work).held_out.log_loss == pytest.approx(textbook.log_loss)
    assert keywords(tuning.starting_recipe(work)) == {"codes": {}}  # None were guessed then.


def test_a_test_file_is_judged_by_the_measure_of_the_headline():
    """Accuracy leads the even table, and AUC would lead the lopsided test file."""
    table = generated(rows=800, columns=3)
    test = table[400:]
    test = test[(test["label"] == "no") | (test.index % 10 == 1)]
    project = opened(table[:400])
    project.test = File("test.csv", test.to_csv(index=False).encode())
    work = build(project)
    comparison = compared(work)[0]
    assert comparison.tested
    assert comparison.measure == work.assessment.measure == "accuracy"
    work.pages.tune.measure = "auc"
    assert compared(work)[0].measure == "auc"


def test_any_shape_outlives_tuning_again_until_it_is_released():
    project = tuned(generated(columns=2, signal=1.5), scorecard=True)
    assert build(project).model.settings.direction_of("x0") == "yes"
    take_step(
        project, "Freed", project.recipe.but(spec=set_direction(build(project), "x0", None).spec)
    )
    tuning.tune_now(build(project), scorecard=True)
    work = build(project)
    assert work.model.spec.by_column("direction") == {"x1": "yes"}
    assert not any(spec.column("x0").direction for spec in work.folds.search.by_fold)
    by_hand = {edit.sentence: edit.key for edit in tuning.set_by_hand(work)}
    work.pages.tune.released = [by_hand["'x0' may take any shape"]]
    tuning.tune_now(work, scorecard=True)
    assert build(project).model.settings.direction_of("x0") == "yes"


def test_going_back_to_the_untuned_model_keeps_a_cost():
    table = generated(rows=400, columns=1, signal=0)
    # The textbook's bell curves are exactly right here, and a few steps lose by them.
    table["x0"] *= np.where(table["label"] == "yes", 8, 1)
    project = tuned(table.drop(columns="shop"), scorecard=True)
    edit(project, costs=COSTS)
    app = run_page("tune", archive.dumps(project))
    assert "So tuning has not lowered it." in text_of(app.main)
    app.button("tune.back").click().run()
    assert (keywords(project_of(app).recipe), project_of(app).recipe.tuned) == (
        {"costs": COSTS},
        None,
    )


def test_the_most_telling_pair_of_noise_gains_nothing():
    gains = []
    for seed in range(4):
        work = build(opened(generated(seed, columns=40, signal=0)))
        ladder = choice_of(work).layout.ladder(work)
        gains.append(ladder.lookup.mean() - 0.5)
        assert ladder.other_pairs
    assert np.mean(gains) < 0.03
