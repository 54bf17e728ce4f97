"""`NaiveBayes.load` opens a project as well as a saved model."""

import numpy as np
import pandas as pd
import pytest

from nbviz import InputError, NaiveBayes
from nbviz.project import archive
from nbviz.project.files import File
from nbviz.project.project import Project
from nbviz.project.workspace import settle, take_step


def test_a_project_gives_the_model_of_its_last_step(tmp_path):
    # The dashboard puts "grade 2" first, and Python "grade 10".
    table = pd.DataFrame({"size": [*"ssmmlls"], "y": ["grade 2"] * 3 + ["grade 10"] * 4})
    project = settle(Project.of(File("grades.csv", table.to_csv(index=False).encode()))).project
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
