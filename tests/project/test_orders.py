"""An order changes how values are shown, and nothing else. The customers are generated."""

import pandas as pd

from nbviz import NaiveBayes
from nbviz.cli import main
from nbviz.project import changes, tuning, versions
from nbviz.project.files import File
from nbviz.project.workspace import build, meet_table, settle, take_step
from nbviz.storage import archive, saved_model
from tests.project.test_refreshing import FEBRUARY, JANUARY, file, opened


def put_in_order(project):
    take_step(project, "Ordered", project.recipe.but(orders={"churn": ["yes", "no"]}))


def test_a_tuned_model_comes_back_with_its_family():
    tuning.tune_now(build(project := opened()), False)
    tuned = project.recipe.tuned
    take_step(project, "Family", changes.for_family(project, "categorical"))
    put_in_order(project)
    assert changes.for_family(project, "auto").tuned == tuned


def test_versions_stay_as_they_are_and_take_the_order():
    versions.add_families(project := opened())
    put_in_order(project)
    auto, other, *_ = project.history.versions
    assert versions.is_in_use(project, auto)
    assert versions.lacking_families(build(project)) == []
    versions.use(project, other)
    assert build(project).model.names.shown == ("yes", "no")


def test_a_saved_model_takes_the_order_and_keeps_its_counts():
    saved = saved_model.dumps(build(opened()).saved)
    for table in (JANUARY, FEBRUARY):
        project = settle(archive.opened(File("model.json", saved))).project
        project.table = file(table)
        meet_table(project)
        project.history.at = 0
        put_in_order(project)
        model = build(project).saved.model
        assert (model.names.shown, model.statistics.class_counts.sum()) == (("yes", "no"), 400)


def test_the_command_keeps_a_declared_order(tmp_path):
    churn = pd.Categorical(JANUARY["churn"], ["yes", "no"], ordered=True)
    JANUARY.assign(churn=churn).to_parquet(table := tmp_path / "table.parquet")
    assert main(["fit", str(table), "--target", "churn", "-o", str(tmp_path / "m.json")]) == 0
    assert NaiveBayes.load(tmp_path / "m.json").fitted_model().names.shown == ("yes", "no")
