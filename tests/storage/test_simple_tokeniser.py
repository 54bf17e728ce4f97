"""A model or a project of an earlier release splits its text as it did, and predicts the same."""

from pathlib import Path

import pytest

from nbviz import NaiveBayes
from nbviz.project.workspace import settle
from nbviz.storage import archive, saved_model
from tests.tables import saved_bytes

SAMPLES = Path(__file__).parents[1] / "samples"
MODEL, PROJECT = SAMPLES / "model-version-2-text.json", SAMPLES / "project-version-1-text.nbviz"
ROW = {"note": "SPASS 😡", "tags": "SPASS", "thai": "อาหารสกปรก"}
# Both were saved by the release of version 1 projects, from the table in the project. In the
# notes, 'spass' is 2 of the 15 words of bad rows and none of the 15 of good ones. In the
# tags, it is 2 of 7 and none of 7. The emoji was no word, and Thai was left out.
ODDS_OF_BAD = (2 + 1) / (0 + 1) * (2 + 1) / (0 + 1)


def odds(model):
    posterior = model.explain(ROW).posterior
    return posterior["bad"] / posterior["good"]


def test_a_model_keeps_its_rules_when_it_is_saved_again(tmp_path):
    model = NaiveBayes.load(MODEL)
    assert odds(model) == pytest.approx(ODDS_OF_BAD)
    model.save(tmp_path / "again.json")
    assert odds(NaiveBayes.load(tmp_path / "again.json")) == pytest.approx(ODDS_OF_BAD)


def test_a_project_keeps_its_rules_though_it_is_counted_anew(tmp_path):
    project = archive.loads(archive.dumps(archive.loads(PROJECT.read_bytes())))
    work = settle(project)
    assert odds(NaiveBayes.holding(work.model)) == pytest.approx(ODDS_OF_BAD)
    project.start_with(project.recipe.but(kinds={"tags": "phrases"}))
    saved_model.write(settle(project).saved, tmp_path / "newer.json")
    assert odds(NaiveBayes.load(tmp_path / "newer.json")) == pytest.approx(ODDS_OF_BAD)


def test_fitting_again_takes_the_new_rules():
    work = settle(archive.loads(PROJECT.read_bytes()))
    model = NaiveBayes.load(MODEL).fit(work.X, work.table.frame["class"])
    assert model.kinds_["thai"] == "text"
    assert "😡" in model.explain(ROW).log_likelihood.index
    assert b"tokeniser" not in saved_bytes(model)
