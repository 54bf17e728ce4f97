import sqlite3
from contextlib import closing
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from nbviz import NaiveBayes, load_example
from nbviz.cli import main

PROJECT = Path(__file__).parents[1] / "samples" / "project-version-1-decided.nbviz"


@pytest.fixture
def lihang(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X = load_example("lihang")
    X.to_csv("table.csv", index=False)
    NaiveBayes(smoothing=0).fit(X.drop(columns="Y"), X["Y"]).save("model.json")


def test_the_sql_of_a_saved_model_gives_the_books_answer(lihang):
    flags = ["--dialect", "sqlite", "--schema", "main", "--table", "my rows", "--keep", "id"]
    assert main(["export", "model.json", "-o", "model.sql", *flags]) == 0
    with closing(sqlite3.connect(":memory:")) as database:
        pd.DataFrame({"id": [7], "X1": 2, "X2": "S"}).to_sql("my rows", database)
        (row,) = database.execute(Path("model.sql").read_text(encoding="utf-8"))
    assert row == (7, "negative", pytest.approx(0.75), pytest.approx(0.25))  # 1/15 against 1/45


def test_a_project_becomes_a_workbook_with_its_decision(tmp_path):
    assert main(["export", str(PROJECT), "-o", str(tmp_path / "model.XLSX")]) == 0
    with (tmp_path / "model.XLSX").open("rb") as file:
        form = openpyxl.load_workbook(file, data_only=True)["Form"]
    model = NaiveBayes.load(PROJECT)
    lines = form.iter_rows(9, 8 + len(model.fitted_model().inputs), 1, 2, values_only=True)
    assert form["B4"].value == str(model.explain(dict(lines)).prediction)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("model.json -o out.csv", "must end in .sql or .xlsx"),
        ("model.json -o out.xlsx --table t", "takes no --table"),
        ("model.json -o out.sql --dialect sqlit", "'sqlite'"),
        ("table.csv -o out.sql", "first save its model with nbviz fit"),
        ("none.json -o out.sql", "Cannot read 'none.json'"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(lihang, capsys, words, cause):
    assert main(["export", *words.split()]) == 2
    assert cause in capsys.readouterr().err
    assert list(Path().glob("out.*")) == []
