"""Codes in the dashboard, on the command line and in a project of an earlier release."""

import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

from nbviz import NaiveBayes
from nbviz.cli import main
from nbviz.project.workspace import build
from nbviz.views.script import script_of
from tests.headless import project_of, run_page, text_of
from tests.tables import with_codes

X, Y = with_codes()
TABLE = X.assign(outcome=Y)
BOTH = (-999, 999)


def codes_in(app):
    return build(project_of(app)).model.settings.codes_of("age")


def box(app, label):
    return next(one for one in app.text_input if one.label.startswith(label))


def test_data_says_what_was_done_and_offers_the_way_back():
    app = run_page("data", TABLE, target="outcome")
    assert "age: -999 and 999 are taken as codes" in text_of(app.main)
    next(one for one in app.button if "as an amount" in one.label).click().run()
    assert codes_in(app) == ()
    assert "taken as codes" not in text_of(app.main)
    assert "codes={'age': []}" in script_of(build(project_of(app)))


def test_the_editor_keeps_changes_and_clears_them():
    app = run_page("model", TABLE, target="outcome", **{"model.view": "One feature"})
    assert box(app, "Codes").value == "−999, 999"
    box(app, "Edges").set_value("30, 45").run()
    assert (build(project_of(app)).model.kinds["age"], codes_in(app)) == ("binned", BOTH)
    assert "codes={'age': [-999, 999]}" in script_of(build(project_of(app)))
    for typed, codes in (("−999", (-999,)), ("many", (-999,)), ("", ())):
        box(app, "Codes").set_value(typed).run()
        assert codes_in(app) == codes


@pytest.mark.parametrize(
    ("flags", "codes"),
    [([], None), (["--codes", "age=-999"], {"age": [-999]}), (["--codes", "age=none"], {})],
)
def test_the_flag(tmp_path, capsys, flags, codes):
    TABLE.to_csv(path := str(tmp_path / "t.csv"), index=False)
    assert main(["predict", path, path, "--target", "outcome", *flags]) == 0
    scored = pd.read_csv(io.StringIO(capsys.readouterr().out))
    expected = NaiveBayes(codes=codes).fit(X, Y).predict_proba(X)
    np.testing.assert_allclose(scored["P(bad)"], expected[:, 0])


def test_an_earlier_project_takes_codes_and_long_ids_as_amounts_still(tmp_path):
    accounts = np.random.default_rng(0).integers(10**8, 10**9, len(X))
    rows = X[["age"]].fillna(40).assign(account=accounts)
    step = {"number": 0, "label": "Opened", "recipe": {"target": "outcome"}}
    index = {"format": "nbviz-project", "version": 2, "history": {"steps": [step], "at": 0}}
    index["table"] = {"name": "t.csv", "content": "table/t.csv"}
    with zipfile.ZipFile(path := tmp_path / "old.nbviz", "w") as archive:
        archive.writestr("nbviz.json", json.dumps(index))
        archive.writestr("table/t.csv", rows.assign(outcome=Y).to_csv(index=False))
    priors = (Y.value_counts().sort_index() + 1) / (len(Y) + 2)
    expected = GaussianNB(priors=priors, var_smoothing=0).fit(rows, Y).predict_proba(rows)
    model = NaiveBayes.load(path)
    np.testing.assert_allclose(model.predict_proba(rows), expected)
    np.testing.assert_allclose(model.fit(rows, Y).predict_proba(rows), expected)
