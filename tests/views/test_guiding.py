"""The next step, and the class of interest that every page shares."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from nbviz.project import links
from nbviz.project.files import File
from nbviz.project.workspace import build, settle, take_step
from nbviz.storage import archive
from nbviz.views import assessing, checking, deciding, guiding, structure
from nbviz.views.regions import heat_to_hand_over
from nbviz.views.reporting import subject_of
from nbviz.views.slicing import slicer

SAMPLES = Path(__file__).parents[1] / "samples"


def loans(rows=400):
    """Generated: a quarter are bad, and two columns each tell a little."""
    random, bad = np.random.default_rng(0), np.arange(rows) % 4 == 0
    return pd.DataFrame({
        "debt": random.normal(bad), "income": random.normal(~bad),
        "class": np.where(bad, "bad", "good"),
    })  # fmt: skip


def uploaded(table, **values):
    project = archive.opened(File("loans.csv", table.to_csv(index=False).encode()))
    links.lay_over(project, {"target": "class", **values})
    return settle(project)


def steps_of(work):
    """Skips each in turn."""
    names = []
    while step := guiding.next_step(work):
        names.append(step.name)
        guiding.pass_step(work, step)
    return names


def test_the_steps_come_in_the_order_of_the_work():
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(400) * 7 % 365, "D")
    table = loans().assign(opened=days, owed=lambda table: table["debt"])
    assert steps_of(uploaded(table)) == ["date opened", "check", "tune", "costs", "list"]


def test_what_is_done_or_sound_is_not_suggested():
    assert steps_of(uploaded(loans(), costs={"bad": {"good": 5}})) == ["tune", "list"]
    assert "tune" not in steps_of(uploaded(loans(40)))
    assert steps_of(build(links.of_example("penguins"))) == []


def test_a_finding_is_named_until_it_is_mended():
    work = uploaded(loans().assign(owed=lambda table: table["debt"]))
    assert "problem with 'debt' and 'owed'" in guiding.next_step(work).reason
    take_step(work.project, "Off", work.recipe.but(kinds={"owed": "ignore"}))
    assert guiding.next_step(build(work.project)).name == "tune"


def test_two_words_of_one_text_name_it_once():
    table = loans(2000)
    said = np.random.default_rng(1).random(2000) < np.where(table["class"] == "bad", 0.6, 0.3)
    note = np.where(said, "terms and conditions apply", "nothing to add")
    work = uploaded(table.assign(note=note), kinds={"note": "text"})
    assert guiding.next_step(work).reason.endswith("problem with 'note'.")


def test_what_stands_beside_the_score_is_not_repeated():
    table = loans()
    work = uploaded(table.assign(written_off=table["class"].mask(table.index == 0, "open")))
    assert "'written_off'" in assessing.doubts(work)[0].sentence
    assert "written_off" not in guiding.next_step(work).reason


def test_neither_a_new_smoothing_nor_a_large_table_runs_the_checks(monkeypatch):
    work = uploaded(loans().assign(owed=lambda table: table["debt"]))
    first = guiding.next_step(work)
    monkeypatch.setattr(checking, "checked", lambda *_: pytest.fail("The checks were run."))
    take_step(work.project, "λ", work.recipe.but(smoothing=5))
    assert guiding.next_step(build(work.project)) == first
    monkeypatch.setattr(guiding, "MOST_CELLS", 100)
    assert guiding.next_step(uploaded(loans(300))).name == "check"


def test_a_skip_is_saved():
    work = uploaded(loans())
    guiding.pass_step(work, guiding.next_step(work))
    assert guiding.next_step(build(archive.loads(archive.dumps(work.project)))).name == "costs"


@pytest.mark.parametrize(("chosen", "name", "at"), [(None, "bad", 0), ("good", "good", 1)])
def test_every_surface_follows_the_class_of_interest(chosen, name, at):
    work = uploaded(loans(), family="categorical", **{"overall.interest": chosen})
    assert f"Given one '{name}' row" in work.assessment.gloss
    assert f"'{name}'" in deciding.answer(work)[0]
    assert slicer(work).positive == subject_of(work).positive == at
    assert heat_to_hand_over(work).sought == at
    assert structure.points_scale(work).positive == 1 - at  # High scores speak against it.


@pytest.mark.parametrize("name", ["decide.positive", "model.focus", "compare.class"])
def test_an_earlier_project_keeps_its_class(name):
    page, choice = name.split(".")
    with (
        zipfile.ZipFile(SAMPLES / "project-version-1-decided.nbviz") as sample,
        zipfile.ZipFile(content := io.BytesIO(), "w") as copy,
    ):
        index = json.loads(sample.read(archive.INDEX))
        index["targets"] = {"status": {page: {choice: "not bad"}}}
        copy.writestr(archive.INDEX, json.dumps(index))
        copy.writestr(table := index["table"]["content"], sample.read(table))
    work = build(archive.loads(content.getvalue()))
    assert work.model.names[work.interest] == "not bad"
