"""`NaiveBayes.load` opens a project as well as a saved model."""

import numpy as np
import pandas as pd
import pytest

from nbviz import InputError, NaiveBayes, auto_tune
from nbviz.model.other_rows import Reader
from nbviz.project.files import File
from nbviz.project.workspace import settle, take_step
from nbviz.storage import archive, saved_model


def test_a_project_gives_the_model_of_its_last_step(tmp_path):
    # The dashboard puts "grade 2" first, and Python "grade 10".
    table = pd.DataFrame({"size": [*"ssmmlls"], "y": ["grade 2"] * 3 + ["grade 10"] * 4})
    project = settle(archive.opened(File("grades.csv", table.to_csv(index=False).encode()))).project
    settings = {"smoothing": 3, "threshold": {"grade 2": 0.3}}
    take_step(project, "Set both", project.recipe.but(target="y", **settings))
    (tmp_path / "grades.nbviz").write_bytes(archive.dumps(project))

    loaded = NaiveBayes.load(tmp_path / "grades.nbviz")
    fitted = NaiveBayes(**settings).fit(table[["size"]], table["y"])
    assert loaded.classes_.tolist() == ["grade 10", "grade 2"]
    np.testing.assert_allclose(loaded.predict_proba(table), fitted.predict_proba(table))
    assert loaded.predict(table).tolist() == fitted.predict(table).tolist()


def test_a_damaged_or_absent_project_is_named(tmp_path):
    (tmp_path / "cut.nbviz").write_bytes(b"PK\x03\x04")
    with pytest.raises(InputError, match="This project is damaged"):
        NaiveBayes.load(tmp_path / "cut.nbviz")
    with pytest.raises(InputError, match=r"Cannot read .*none\.nbviz"):
        NaiveBayes.load(tmp_path / "none.nbviz")


def test_fitting_anew_forgets_how_the_earlier_table_was_read(tmp_path):
    rows = "".join(f"{at}.5%,{at * 1.5}\n" for at in range(1, 31))
    project = archive.opened(File("rates.csv", f"rate,y\n{rows}".encode()))
    project.start_with(project.recipe.but(target="y", cut=3))
    (tmp_path / "rates.nbviz").write_bytes(archive.dumps(settle(project).project))

    X = pd.DataFrame({"rate": [0.1, 0.2, 0.3, 0.4]})
    NaiveBayes.load(tmp_path / "rates.nbviz").fit(X, [*"aabb"]).save(tmp_path / "anew.json")
    saved = saved_model.read(tmp_path / "anew.json")
    rows = Reader(saved.model, saved.reading).read(b"rate\n15%\n35%\n")
    assert rows.features["rate"].numbers.tolist() == [0.15, 0.35]


@pytest.mark.parametrize("edit", [{"monotone": {"rooms": True}}, {"kinds": {"rooms": "gaussian"}}])
def test_a_model_that_was_tuned_again_after_an_edit_to_a_paired_column(edit, tmp_path):
    random = np.random.default_rng(0)
    X = pd.DataFrame({"rooms": random.integers(5, size=100), "side": random.choice([*"ab"], 100)})
    y = X["rooms"] + random.normal(size=100) > 2
    once = auto_tune(NaiveBayes(pairs=[("rooms", "side")]), X, y, nested=False, most_pairs=0).model
    twice = auto_tune(once.set_params(**edit).fit(X, y), X, y, nested=False).model
    twice.save(tmp_path / "model.json")
    loaded = NaiveBayes.load(tmp_path / "model.json")
    assert loaded.fitted_model().tuned.start == twice.fitted_model().tuned.start
    np.testing.assert_allclose(loaded.predict_proba(X), twice.predict_proba(X))
