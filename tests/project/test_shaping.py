"""Pools, directions and dates in a project, through every other change to it."""

import numpy as np
import pandas as pd
import pytest

from nbviz import NaiveBayes
from nbviz.project import changes, shaping
from nbviz.project.files import File
from nbviz.project.offers import offer_for, offers
from nbviz.project.tuning import tune_now
from nbviz.project.workspace import build, settle, take_step
from nbviz.storage import archive, saved_model
from nbviz.table.framing import Framing
from nbviz.views.slicing import sliced
from tests.headless import panel_of, project_of, run_page, text_of

RANDOM = np.random.default_rng(0)
ROWS = 240
TABLE = pd.DataFrame({
    "when": pd.Timestamp("2024-01-01") + pd.to_timedelta(RANDOM.integers(0, 9000, ROWS), "h"),
    "quarter": [f"Q{1 + at % 4} {1980 + at % 3}" for at in range(ROWS)],
    "store": RANDOM.integers(100, 130, ROWS),
    "home": RANDOM.choice(["own", "rent", "boat", "van"], ROWS),
    "income": RANDOM.normal(50, 10, ROWS).round(1),
    "grade": RANDOM.choice(["10", "9"], ROWS),  # Reading order is not the order of strings.
})  # fmt: skip
TABLE["grade"] = "grade " + TABLE["grade"]
SHAPED = {
    "pool": {"home": {"mobile": ["boat", "van"]}},
    "monotone": {"income": "grade 9"},
    "dates": ["when"],
    "weights": {"when (hour)": 0.5},
    "pairs": [["when (weekday)", "home"]],
    "gaps": ["when (month)"],
}
FILE = File("t.csv", TABLE.to_csv(index=False).encode())


def opened(**choices):
    project = settle(archive.opened(FILE)).project
    take_step(project, "chosen", project.recipe.but(target="grade", **choices))
    return project


def change(project, how, *to):
    take_step(project, "changed", how(project, *to))
    return build(project)


def chances(work):
    verdict = work.model.score(TABLE)[0]
    return verdict.posterior[work.model.names.index("grade 9")]


def test_a_project_its_saved_model_and_python_agree():
    work = build(opened(**SHAPED))
    model = NaiveBayes(**SHAPED).fit(TABLE.drop(columns="grade"), TABLE["grade"])
    assert work.model.names == tuple(model.classes_)
    np.testing.assert_allclose(chances(work), model.predict_proba(TABLE)[:, 1])
    assert work.X["when (weekday)"].tolist() == TABLE["when"].dt.day_name().tolist()
    again = settle(archive.opened(File("m.json", saved_model.dumps(work.saved))))
    np.testing.assert_allclose(chances(again), chances(work))


def test_a_saved_model_with_its_table_can_drop_and_gain_dates():
    model = File("m.json", saved_model.dumps(build(opened(**SHAPED)).saved))
    project = settle(archive.opened(model)).project
    project.table = FILE
    before = chances(build(project))
    take_step(project, "off", offer_for(build(project), "when (hour)").recipe)
    assert build(project).model.used == ("quarter", "store", "home", "income")
    take_step(project, "on", offer_for(build(project), "when").recipe)
    np.testing.assert_allclose(chances(build(project)), before)


@pytest.mark.parametrize(
    ("there", "back"),
    [
        ((changes.for_target, "home"), (changes.for_target, "grade")),
        ((changes.for_target, "income"), (changes.for_target, "grade")),
        ((changes.for_family, "gaussian"), (changes.for_family, "auto")),
        ((changes.for_family, "multinomial"), (changes.for_family, "auto")),
        ((changes.for_role, "time", "when"), (changes.for_role, "time", None)),
        ((changes.for_role, "time", "income"), (changes.for_role, "time", None)),
        ((changes.for_framing, Framing(positive="grade 10")), (changes.for_framing, Framing())),
    ],
)
def test_no_other_change_fails_on_them_or_loses_them(there, back):
    project = opened(**SHAPED)
    before = chances(build(project))
    away = change(project, *there)
    assert "when (weekday)" in away.model.used
    assert np.isfinite(away.held_out.log_loss)
    np.testing.assert_allclose(chances(change(project, *back)), before)


def test_a_direction_follows_its_class_and_waits_while_there_are_three():
    project = opened(monotone={"income": "grade 9"})
    renamed = change(project, changes.for_framing, Framing.of(merge={"pass": ["grade 9"]}))
    assert renamed.model.spec.by_column("direction") == {"income": "pass"}
    change(project, changes.for_target, "home")
    change(project, changes.for_framing, Framing(positive="own"))
    take_step(project, "rising", project.recipe.but(monotone={"income": "own"}))
    assert not change(project, changes.for_framing, Framing()).model.spec.by_column("direction")
    again = change(project, changes.for_framing, Framing(positive="own"))
    assert again.model.spec.by_column("direction") == {"income": "own"}


def test_a_direction_stays_on_going_back_to_a_tuned_family():
    project = opened()
    tune_now(build(project), scorecard=False, nested=False)
    change(project, changes.for_family, "gaussian")
    take_step(project, "rising", project.recipe.but(monotone=SHAPED["monotone"]))
    back = change(project, changes.for_family, "auto")
    assert back.recipe.tuned
    assert back.model.spec.by_column("direction") == SHAPED["monotone"]


def test_a_time_gives_its_parts_but_is_no_feature_itself():
    project = opened(time="quarter")
    take_step(project, "parts", offer_for(build(project), "quarter").recipe)
    work = build(project)
    assert work.folds.timed
    assert (work.model.kinds["quarter"], work.model.inputs[-1]) == ("ignore", "quarter")
    assert sliced(work, "quarter (month)")["value"].tolist() == [
        "January",
        "April",
        "July",
        "October",
    ]


def test_slices_of_dates_come_in_date_order():
    work = build(opened(dates=["when"]))
    starts = [value.split()[1] for value in sliced(work, "when")["value"]]
    assert starts == sorted(starts)
    assert sliced(work, "quarter")["value"].tolist()[3:5] == ["Q4 1980", "Q1 1981"]
    assert sliced(work, "when (hour)")["value"].tolist() == [str(hour) for hour in range(24)]


def test_data_offers_dates_and_labels_in_one_click():
    app = run_page("data", TABLE, target="grade")
    said = text_of(app.main)
    assert "when: left out, because it holds dates. To learn from a date's weekday" in said
    assert "quarter: its quarters or months are taken as words" in said
    assert "store: is taken as an amount, but looks like a label" in said
    assert [offer.action for offer in offers(build(project_of(app)))] == [
        "Use the weekday, month and hour of 'when'",
        "Use the month of 'quarter'",
        "Make 'store' a category",
    ]
    app.button("offer.Used the weekday, month and hour of 'when'").click().run()
    app.button("offer.Made 'store' a category").click().run()
    model = build(project_of(app)).model
    assert (model.kinds["when (hour)"], model.kinds["store"]) == ("categorical", "categorical")
    assert [note.column for note in model.notes] == ["quarter"]


def test_the_panel_has_each_smoothings_own_pooled_counts():
    """The shares of good are 1/1 and then 8/10: they fall at λ = 0, and rise at λ = 1."""
    table = pd.DataFrame({"x": [1.5] + [2.5] * 10, "y": ["good"] * 9 + ["bad"] * 2})
    panel = panel_of(run_page("explain", table, target="y", monotone={"x": "good"}))
    (factor,) = panel["factors"]
    state = factor["reads"][0]["steps"][0]
    layers = (factor["say"][panel["smoothings"].index(smoothing)] for smoothing in (0, 1))
    assert [factor["says"][layer[state]]["how"][1] for layer in layers] == [
        "(9 + 2λ) / (9 + 2λ)",
        "(1 + λ) / (9 + 2λ)",
    ]


def test_a_pooled_value_is_no_stranger_to_the_panel():
    panel = panel_of(run_page("explain", TABLE[TABLE["home"] != "rent"], target="grade", **SHAPED))
    (home,) = (control for control in panel["controls"] if control["column"] == "home")
    assert (home["values"], home["warnings"]) == (["boat", "own", "van"], {})


def test_pooling_the_rare_categories_takes_each_of_them():
    project = opened(min_rows=100)  # Each home has about 60 rows.
    edit = shaping.pool(build(project), "home", ["(any other)"], "all")
    assert edit.spec.column("home").pools == {"all": ("boat", "own", "rent", "van")}
