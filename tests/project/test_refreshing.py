"""Next month's rows, and a saved model on another table. The customers are generated."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score

from nbviz import NaiveBayes
from nbviz.cli import main
from nbviz.errors import InputError
from nbviz.project import changes, tuning, whatif
from nbviz.project.files import File
from nbviz.project.refreshing import refresh
from nbviz.project.workspace import build, meet_table, settle, take_step
from nbviz.storage import archive, saved_model
from nbviz.views.refreshed import refreshed
from nbviz.views.script import script_of
from tests.tables import months

TABLE = months()
JANUARY, FEBRUARY = TABLE[:400], TABLE[400:]


def file(table, name="february.csv", **how):
    return File(name, table.to_csv(index=False, **how).encode())


def opened(table=JANUARY, **settings):
    project = archive.opened(file(table, "january.csv"))
    project.start_with(project.recipe.but(target="churn", **settings))
    return settle(project).project


def add(project, later=FEBRUARY, instead=False):
    later = later if isinstance(later, File) else file(later)
    refresh(build(project), later, instead, {}, {})
    return build(project)


def chances(work):
    return work.model.score(TABLE)[0].posterior


def assert_same(work, expected):
    pd.testing.assert_frame_equal(work.table.frame, expected.table.frame)
    np.testing.assert_allclose(chances(work), chances(expected), atol=1e-12)
    pd.testing.assert_frame_equal(work.held_out.probabilities, expected.held_out.probabilities)


RESPELLED = FEBRUARY.assign(plan=FEBRUARY["plan"].str.upper(), rank=1).iloc[:, ::-1]
LATER = {
    "plain": file(FEBRUARY),
    "the whole year so far": file(TABLE),
    "an overlap": file(TABLE[350:]),
    "written another way": file(RESPELLED.rename(columns=str.title), sep=";", decimal=","),
    "Parquet": File("february.parquet", FEBRUARY.to_parquet()),
}


@pytest.mark.parametrize("later", LATER)
def test_a_refreshed_project_equals_one_built_on_the_joined_file(later):
    settings = {"smoothing": 3, "kinds": {"tenure": "binned"}, "costs": {"yes": {"no": 4}}}
    project = opened(**settings)
    before = chances(build(project))
    assert_same(add(project, LATER[later]), build(opened(TABLE, **settings)))
    assert [step.label for step in project.history.steps[1:]] == [
        f"Added 200 rows from {LATER[later].name}"
    ]
    again = settle(archive.loads(archive.dumps(project)))
    assert_same(again, build(project))
    project.history.at = project.history.previous.number
    np.testing.assert_array_equal(chances(build(project)), before)


def test_a_gap_or_an_empty_column_is_typed_as_in_one_file():
    table = TABLE.assign(
        calls=pd.array([1, 2] * 299 + [None, 3]), late=[None] * 400 + [0.5, 2.5] * 100
    )
    assert_same(add(opened(table[:400]), table[400:]), build(opened(table)))


def test_texts_stay_as_written_and_a_tally_that_recurs_is_counted_again():
    notes = [f"this is what customer number {at} wrote to us" for at in range(400)]
    table = TABLE.assign(note=[*notes, *(note.replace("to us", "TOUS") for note in notes[:200])])
    assert_same(add(opened(table[:400]), table[400:]), build(opened(table)))
    tally = pd.DataFrame({"plan": list("aabb"), "churn": ["yes", "no"] * 2, "n": [3, 20, 9, 30]})
    assert len(add(opened(tally, count="n"), tally.assign(n=[3, 25, 9, 10])).training) == 62 + 47


def test_rows_that_are_used_instead_are_the_only_ones_and_end_the_caveat():
    project = opened(smoothing=3, picked=["smoothing"])
    assert_same(work := add(project, instead=True), build(opened(FEBRUARY, smoothing=3)))
    assert (work.assessment.caveat, project.stem) == ("", "february")


@pytest.mark.parametrize("scorecard", [False, True])
def test_a_tuned_model_is_searched_again_in_one_step_and_keeps_its_edits(scorecard):
    def tuned_and_edited(table):
        tuning.tune_now(build(project := opened(table)), scorecard)
        spec = project.recipe.spec.with_column("plan", weight=0.123).but(smoothing=7.0)
        take_step(project, "Edited", project.recipe.but(spec=spec))
        return project

    project = tuned_and_edited(JANUARY)
    first, work = project.recipe, add(project)
    assert_same(work, build(tuned_and_edited(TABLE)))
    assert work.search.result != first.tuned.result
    assert project.history.previous.recipe == first


@pytest.mark.parametrize(
    ("later", "why"),
    [
        (JANUARY, "has every row of february.csv already"),
        (FEBRUARY.drop(columns="tenure"), "lacks 'tenure'"),
        (FEBRUARY.drop(columns="churn"), "lacks 'churn'"),
        (FEBRUARY.assign(churn=None), "No new row"),
        (pd.DataFrame({"x": [1, 2], "y": [3, 4]}), "none of the table's columns"),
    ],
)
def test_a_file_that_cannot_serve_is_refused_and_leaves_nothing(later, why):
    project = opened()
    with pytest.raises(InputError, match=why):
        add(project, later)
    assert project == opened()


def test_the_rows_stay_through_another_target_and_back():
    add(project := opened())
    for target in ("plan", "churn"):
        take_step(project, target, changes.for_target(project, target))
        assert len(build(project).training) == 600


def test_old_against_new():
    project, later = opened(), file(TABLE[350:])
    project.pages.new.budget, project.pages.tune.measure = 50, "accuracy"
    change = refreshed(add(project, later), later)
    X, y = TABLE.drop(columns="churn"), TABLE["churn"]
    old, new = NaiveBayes().fit(X[:400], y[:400]), NaiveBayes().fit(X, y)
    accuracy = accuracy_score(y[400:], old.predict(X[400:]))
    said = " ".join(change.sentences)
    assert "50 rows were there already. On the 200 new rows, the old model's accuracy is" in said
    assert f"is {100 * accuracy:.3g}%, against" in said
    then, now = ({*np.argsort(-m.predict_proba(X[350:])[:, 1])[:50] + 1} for m in (old, new))
    rows = change.turnover[1].groupby("list")["row"].agg(set)
    assert (rows["entered"], rows["left"]) == (now - then, then - now)

    def factor(table):
        counts = pd.crosstab(table["plan"], table["churn"]) + 1
        shares = counts.loc["gold"] / counts.sum()
        return shares["yes"] / shares["no"]

    first = change.moved()[1].iloc[0]
    assert first.tolist()[:3] == ["plan", "gold", str((TABLE["plan"] == "gold").sum())]
    shown = [float(text[1:]) ** (-1 if text[0] == "÷" else 1) for text in first.tolist()[3:]]
    assert shown == pytest.approx([factor(JANUARY), factor(TABLE)], rel=0.04)


def test_the_script_reads_every_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    work = add(opened(), TABLE[350:].rename(columns=str.title).assign(rank=1))
    for one in work.project.files.values():
        (tmp_path / one.name).write_bytes(one.content)
    exec(script_of(work), made := {})
    np.testing.assert_allclose(made["model"].predict_proba(TABLE).T, chances(work), atol=1e-12)


def test_the_command_writes_the_project_and_prints_what_changed(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.nbviz").write_bytes(archive.dumps(opened()))
    FEBRUARY.rename(columns={"tenure": "months"}).to_csv("february.csv", index=False)
    command = ["refresh", "old.nbviz", "february.csv", "-o", "new.nbviz"]
    assert main(command) == 2
    assert "lacks 'tenure'" in capsys.readouterr().err
    for flags, rows in (([], TABLE), (["--replace"], FEBRUARY)):
        assert main([*command, "--column", "tenure=months", *flags]) == 0
        said = capsys.readouterr().out
        assert all(part in said for part in ("On the 200 new rows", "gold", "Rows that entered"))
        expected = NaiveBayes().fit(rows.drop(columns="churn"), rows["churn"]).predict_proba(TABLE)
        np.testing.assert_allclose(NaiveBayes.load("new.nbviz").predict_proba(TABLE), expected)


def saved_scorecard():
    tuning.tune_now(build(project := opened()), True)
    return archive.opened(File("january-model.json", saved_model.dumps(build(project).saved)))


def test_a_saved_model_is_refitted_on_another_table_and_undo_brings_it_back():
    project = saved_scorecard()
    as_saved = chances(settle(project))
    project.table = file(TABLE, "year.csv")
    work = meet_table(project)
    assert work.model.statistics.class_counts.sum() == 600
    assert "of 400 rows. It is refitted here on 600 rows" in work.refitted
    assert (project.stem, work.saved.model.tuned.nested) == ("year", None)
    project.history.at = project.history.previous.number
    np.testing.assert_array_equal(chances(work := build(project)), as_saved)
    assert (project.stem, "any change refits it" in work.assessment.origin) == ("january", True)
    tuning.tune_now(work, True)
    counts = build(project).saved.model.statistics.class_counts
    assert (project.stem, counts.sum()) == ("year", 600)


def test_a_saved_model_takes_a_file_in_place_of_the_rows_that_it_lacks():
    project = settle(saved_scorecard()).project
    with pytest.raises(InputError, match="no table to add these rows to"):
        add(project)
    work = add(project, instead=True)
    assert (work.model.statistics.class_counts.sum(), work.search.nested.rows) == (200, 200)
    assert "On the 200 new rows" in refreshed(work, file(FEBRUARY)).sentences[0]


def test_an_older_project_keeps_its_saved_model_beside_another_table():
    saved = saved_model.dumps(build(opened()).saved)
    index = {
        "version": 2,
        "model": {"name": "model.json", "content": "model"},
        "table": {"name": "year.csv", "content": "table"},
        "history": {"steps": [{"number": 0, "label": "Opened", "recipe": {"target": "churn"}}]},
    }
    project = archive.project_from(index, {"model": saved, "table": file(TABLE).content}.get)
    expected = (
        NaiveBayes().fit(JANUARY.drop(columns="churn"), JANUARY["churn"]).predict_proba(TABLE)
    )
    np.testing.assert_allclose(chances(settle(project)).T, expected)


def test_a_cut_target_keeps_its_ranges_so_its_costs_and_the_saved_model_still_apply():
    project = archive.opened(file(JANUARY))
    project.start_with(project.recipe.but(target="charge", cut=2))
    edge = JANUARY["charge"].sort_values().iloc[200]
    low, high = settle(project).model.names
    take_step(project, "Costs", project.recipe.but(costs={high: {low: 4}}))
    alone = archive.opened(File("model.json", saved_model.dumps(build(project).saved)))
    dearer = FEBRUARY.assign(charge=FEBRUARY["charge"] + 15)
    above = (dearer["charge"] >= edge).sum()
    for work, expected in (
        (add(project, dearer), [400 - above, 200 + above]),
        (add(settle(alone).project, dearer, instead=True), [200 - above, above]),
    ):
        assert (work.model.names, work.reading.cut_edges) == ((low, high), (edge,))
        assert work.model.statistics.class_counts.tolist() == expected
    with pytest.raises(InputError, match="No row's 'charge' lies in the class '1: "):
        add(project, FEBRUARY.assign(charge=500), instead=True)


@pytest.mark.parametrize("how", ["tuned", "saved", "saved, and given a table"])
def test_a_code_that_comes_with_later_rows_is_no_amount(how):
    def coded(table, code, step):
        return table.assign(tenure=table["tenure"].mask(table.index % step == 0, code))

    project, later = opened(coded(JANUARY, -999, 10)), coded(FEBRUARY, 9999, 7)
    if how == "tuned":
        tuning.tune_now(build(project), False)
    else:
        project = archive.opened(File("model.json", saved_model.dumps(build(project).saved)))
        settle(project)
    if how.endswith("table"):
        project.table = file(later)
    work = meet_table(project) if how.endswith("table") else add(project, later, how == "saved")
    assert work.model.settings.codes_of("tenure") == (-999, 9999)


def test_only_the_rows_that_count_are_said_to_be_added():
    project = opened(where=["plan = basic"])
    change = refreshed(add(project), file(FEBRUARY))
    basic, new = (TABLE["plan"] == "basic").sum(), (FEBRUARY["plan"] == "basic").sum()
    assert f"from {basic} rows, after adding {new} from" in change.headline
    assert project.history.now.label == f"Added {new} rows from february.csv"


def test_a_what_if_stays_with_its_own_row_when_other_rows_are_used_instead():
    work = build(opened())
    whatif.start_from(work, 150)
    whatif.edit(work, {"tenure": 99})
    expected = JANUARY.drop(columns="churn").iloc[149].to_dict() | {"tenure": 99}
    assert whatif.current_row(add(work.project, instead=True)) == expected


def test_a_file_is_refused_if_the_project_could_not_be_opened_with_it(monkeypatch):
    project = opened()
    monkeypatch.setattr("nbviz.project.project.MAX_BYTES", len(project.table.content) + 100)
    with pytest.raises(InputError, match="A project holds up to"):
        add(project)
    assert project == opened()
