"""Framing, roles and families together: no setting is lost, and no score outlives its rows."""

import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

from nbviz import NaiveBayes
from nbviz.project import changes
from nbviz.project.files import File
from nbviz.project.tuning import tune_now
from nbviz.project.workspace import build, settle, take_step
from nbviz.storage import archive, saved_model
from nbviz.table.framing import Framing
from nbviz.views import moving
from nbviz.views.comparing import compared
from nbviz.views.exporting import sql_of
from tests.headless import project_of, run_page, text_of

RANDOM = np.random.default_rng(0)
AT = RANDOM.integers(3, size=150)
TABLE = pd.DataFrame({
    "shop": [f"s{at % 15}" for at in range(150)], "day": np.arange(150) // 3,
    "x": RANDOM.normal(AT).round(2), "z": RANDOM.normal(AT).round(2),
    "label": np.take(["left", "paused", "stayed"], AT),
})  # fmt: skip


def file(table, name="t.csv"):
    return File(name, table.to_csv(index=False).encode())


def opened(table=TABLE, tune=False, **choices):
    project = settle(archive.opened(file(table))).project
    take_step(project, "chosen", project.recipe.but(**choices))
    if tune:
        tune_now(build(project), scorecard=False)
    return project


def change(project, how, *to):
    take_step(project, "changed", how(project, *to))
    return build(project)


@pytest.mark.parametrize(
    "between",
    [(changes.for_role, "time", "day"), (changes.for_role, "group", "shop"),
     (changes.for_framing, Framing(positive="left")), (changes.for_framing, Framing(("x > 0",)))],
)  # fmt: skip
def test_a_family_brings_no_nested_score_back_to_other_rows(between):
    project = opened(tune=True)
    change(project, changes.for_family, "gaussian")
    assert change(project, changes.for_family, "auto").assessment.nested
    change(project, changes.for_family, "gaussian")
    change(project, *between)
    assert not change(project, changes.for_family, "auto").assessment.nested


def test_settings_follow_a_new_name_and_return_with_their_classes():
    project = opened(costs={"left": {"stayed": 5}}, weights={"x": 0.5})
    before = build(project).held_out.predictions
    renamed = Framing.of(merge={"went": ["left"]})
    work = change(project, changes.for_framing, renamed)
    assert work.recipe.spec.costs == {"went": {"stayed": 5}}
    assert work.model.settings.weights == {"x": 0.5}
    assert work.model.names == ("paused", "stayed", "went")
    assert change(project, changes.for_framing, Framing(positive="left")).recipe.spec.costs is None
    after = change(project, changes.for_framing, Framing()).held_out.predictions
    assert after.equals(before)


@pytest.mark.parametrize("role", [{"group": "shop"}, {"count": "day"}])
def test_a_saved_model_meets_its_table_in_the_same_roles(role):
    work = build(opened(**role))
    again = archive.opened(File("model.json", saved_model.dumps(work.saved)))
    again.table = file(TABLE)
    reopened = settle(again)
    assert not reopened.other_table_caveat
    assert reopened.held_out.probabilities.equals(work.held_out.probabilities)


def test_a_tuned_model_with_costs_leads_with_the_cost_that_compare_finds():
    project = opened(tune=True, costs={"left": {"stayed": 5}})
    work = build(project)
    found = compared(work)[0]
    called = np.take(work.model.names, found.verdicts["naive Bayes"].decision)
    dear = (TABLE["label"] == "left") & (called == "stayed")
    cost = np.where(dear, 5, TABLE["label"] != called).mean()
    assert work.held_out.value("cost") == pytest.approx(cost)
    app = run_page("tune", archive.dumps(project))
    assert f"A row costs {cost:.3g}," in text_of(app.main)
    assert f"cost per row {cost:.3g} " in text_of(app.sidebar)


@pytest.mark.parametrize(
    ("role", "said"),
    [({"group": "shop"}, "50 test rows are of groups"), ({"time": "day"}, "50 test rows are from")],
)
def test_a_test_file_that_undoes_a_role_is_pointed_out(role, said):
    project = opened(TABLE[50:], **role)
    project.test = file(TABLE[:50])
    assert any(said in str(note) for note in compared(build(project))[0].notes)


def test_scoring_the_training_file_is_no_test():
    app = run_page("decide", TABLE[:100], **{"decide.view": "Score a file"})
    for rows, warned in ((TABLE[:100], True), (TABLE[100:], False)):
        project_of(app).new = file(rows)
        assert ("fitted on 100 of these rows" in text_of(app.run().main)) == warned


def test_a_what_if_picks_rows_by_any_column():
    work = build(opened(group="shop", where=["x > 0"]))
    kept = TABLE[TABLE["x"] > 0]
    expected = kept.index[(kept["label"] == "left") & (kept["shop"] != "s1")]
    ranks = moving.ranks_meant(work, source := moving.source_of(work), "label = left; shop != s1")
    assert sorted(moving.with_moves(source, ranks)["row"] - 1) == expected.tolist()


def test_an_id_tells_nothing():
    ids = pd.DataFrame({"customer": [f"c{at % 150}" for at in range(600)]})
    table = ids.assign(label=np.random.default_rng(1).choice(["a", "b", "b"], 600))
    page = run_page("model", table, kinds={"customer": "categorical"})
    assert "No feature tells much" in text_of(page.main)


def test_a_saved_model_that_is_counted_anew_shares_no_result_with_itself_as_saved():
    numbers = TABLE[["x", "label"]]
    project = archive.opened(File("m.json", saved_model.dumps(build(opened(numbers[:70])).saved)))
    project.table = file(numbers[70:])
    project.start_with(project.recipe.but(as_saved=True))
    as_saved, anew = settle(project), change(project, changes.for_family, "gaussian")
    assert as_saved.model.kinds == anew.model.kinds
    for work, rows in ((as_saved, numbers[:70]), (anew, numbers[70:])):
        with closing(sqlite3.connect(":memory:")) as database:
            numbers.to_sql("new_rows", database)
            scored = pd.read_sql(sql_of(work, "sqlite", "", "", ()), database)
        expected = NaiveBayes().fit(rows[["x"]], rows["label"]).predict_proba(numbers[["x"]])
        np.testing.assert_allclose(scored.drop(columns="prediction"), expected, atol=1e-9)
