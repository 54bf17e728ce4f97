"""A pinned row has one probability, whenever its date's parts became features."""

import numpy as np

from nbviz import NaiveBayes
from nbviz.project import whatif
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
    assert whatif.scenario_described(work, "mine") == "Scenario 'mine': row 1"
    gives_everywhere(work, NaiveBayes(dates=["day"]).fit(X, Y).predict_proba(X)[0])


def test_parts_that_were_made_unknown_stay_so():
    work = opened(dates=["day"])
    whatif.edit(work, dict.fromkeys(work.model.settings.date_parts))
    whatif.pin(work, "mine", whatif.current_row(work))
    gives_everywhere(work, NaiveBayes().fit(X, Y).predict_proba(X)[0])
