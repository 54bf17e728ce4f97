"""The row in Explain stays the same row, and a pinned one keeps its probability."""

import numpy as np
import pandas as pd
import pytest

from nbviz import NaiveBayes
from nbviz.project import links, whatif
from nbviz.project.files import File
from nbviz.project.workspace import build, settle, take_step
from nbviz.storage import archive, saved_model
from tests.tables import drifting

TABLE = drifting(200)
X, Y = TABLE.drop(columns="label"), TABLE["label"]


def opened(**settings):
    project = archive.opened(File("t.csv", TABLE.to_csv(index=False).encode()))
    project.start_with(project.recipe.but(target="label", **settings))
    return settle(project)


def gives_everywhere(work, expected):
    """As it is listed, opened, and saved with the model."""
    saved = settle(archive.opened(File("m.json", saved_model.dumps(work.saved))))
    for each in (work, saved):
        row = whatif.scenarios(each)["mine"]
        np.testing.assert_allclose(whatif.explained(each, row).posterior, expected)
        whatif.start_from(each, row)
        opened_row = whatif.current_row(each)
        np.testing.assert_allclose(whatif.explained(each, opened_row).posterior, expected)


def test_a_row_that_was_pinned_before_the_parts_were_used_gets_them():
    work = opened()
    whatif.pin(work, "blank", {})
    whatif.pin(work, "mine", whatif.current_row(work))
    take_step(work.project, "Used the parts", work.recipe.but(dates=["day"]))
    work = build(work.project)
    assert whatif.scenarios(work)["blank"] == {}
    assert whatif.scenarios(work)["mine"] == whatif.current_row(work)
    gives_everywhere(work, NaiveBayes(dates=["day"]).fit(X, Y).predict_proba(X)[0])


def test_parts_that_were_made_unknown_stay_so():
    work = opened(dates=["day"])
    whatif.edit(work, dict.fromkeys(work.model.settings.date_parts))
    whatif.pin(work, "mine", whatif.current_row(work))
    gives_everywhere(work, NaiveBayes().fit(X, Y).predict_proba(X)[0])


PEOPLE = pd.DataFrame({
    "age": np.arange(101, 161),
    "town": ["north", "south", "west"] * 20,
    "label": [None, None, *["no", "yes"] * 29],
})  # fmt: skip


def people(**values):
    project = archive.opened(File("people.csv", PEOPLE.to_csv(index=False).encode()))
    links.lay_over(project, {"target": "label", **values})
    return settle(project)


def filtered(work, condition):
    take_step(work.project, "Kept some rows", work.recipe.but(where=[condition]))
    return build(work.project)


@pytest.mark.parametrize(("town", "position"), [("south", 4), ("north", None)])
def test_a_what_if_stays_on_its_row_through_a_filter_and_back(town, position):
    work = people()
    whatif.start_from(work, 17)
    whatif.edit(work, {"town": "west"})
    narrowed = filtered(work, f"town = {town}")
    assert whatif.position(narrowed) == position
    for each in (narrowed, work):
        assert whatif.current_row(each) == {"age": 117, "town": "west"}
        assert whatif.described(each) == "Row 17, with town changed from 'south' to 'west'"


def test_a_what_if_on_the_row_that_showed_first_stays_on_it():
    by_hand, by_link = people(), people(**{"explain.edits": {"age": 5}})
    whatif.edit(by_hand, {"age": 5})
    for work in (by_hand, by_link):
        described = whatif.described(filtered(work, "town = north"))
        assert described == "Row 3, with age changed from 103 to 5"


def test_a_position_becomes_a_number_as_the_project_opens():
    work = people(where=["town = south"], **{"explain.position": 4})
    assert whatif.described(filtered(work, "town = north")) == "Row 17"


@pytest.mark.parametrize("number", [0, -1, 61, 10**30])
def test_a_number_that_no_row_has_is_no_other_row(number):
    assert whatif.described(people(**{"explain.row": number})) == "An empty row"


def test_a_row_that_is_left_out_has_its_dates_parts():
    work = opened(dates=["day"])
    whatif.start_from(work, 1)
    narrowed = filtered(work, f"day > {TABLE['day'][9]}")
    assert whatif.position(narrowed) is None
    assert whatif.current_row(narrowed) == whatif.current_row(work)
