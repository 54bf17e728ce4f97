"""--dates on every command, and the script that rebuilds a shaped model."""

import io
import json

import numpy as np
import pandas as pd
import pytest

from nbviz import NaiveBayes, cross_validate
from nbviz.cli import main
from nbviz.project.workspace import build
from nbviz.storage import archive
from tests.headless import project_of, run_page
from tests.tables import drifting

TABLE = drifting(200)
X, Y = TABLE.drop(columns="label"), TABLE["label"]


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TABLE.to_csv("upload", index=False)
    return ["upload", "--target", "label"]


@pytest.mark.parametrize("role", [[], ["--time", "day"]])
def test_the_commands_agree_with_python(table, role, capsys):
    model = NaiveBayes(dates=["day"]).fit(X, Y)
    assert main(["evaluate", *table, "--dates", "Day", *role, "--json"]) == 0
    said = json.loads(capsys.readouterr().out)
    assert said["kinds"] == model.kinds_
    held_out = cross_validate(model, X, Y, time=X["day"] if role else None)
    assert said["log_loss"] == pytest.approx(held_out.log_loss)
    assert main(["fit", *table, "--dates", "Day", *role, "-o", "m.json"]) == 0
    assert main(["predict", "m.json", "upload", "--reasons"]) == 0
    scored = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert list(scored)[: TABLE.shape[1] + 1] == [*TABLE, "prediction"]
    np.testing.assert_allclose(scored["P(1)"], model.predict_proba(X)[:, 1], atol=1e-6)


def test_the_note_names_the_flag_and_a_wrong_name_is_refused(table, capsys):
    assert main(["evaluate", *table]) == 0
    assert "use its parts (--dates)" in capsys.readouterr().err
    assert main(["evaluate", *table, "--dates", "dya"]) == 2
    assert "Did you mean 'day'?" in capsys.readouterr().err


def test_a_report_explains_a_row_by_the_parts(table, tmp_path):
    assert (
        main(["report", *table, "--dates", "day", "--sections", "breakdown", "-o", "r.html"]) == 0
    )
    assert X["day"][0].day_name() in (tmp_path / "r.html").read_text("utf-8")


@pytest.mark.parametrize("role", [{}, {"time": "day"}])
def test_the_script_and_the_project_file_rebuild_the_model(table, role, tmp_path, capsys):
    shaped = {"dates": ["day"], "pool": {"kind": {"ab": ["a", "b"]}}, "monotone": {"x": "1"}}
    app = run_page(
        "share", TABLE, target="label", **shaped, **role, **{"share.view": "Save and code"}
    )
    expected = NaiveBayes(**shaped).fit(X, Y).predict_proba(X)
    (script,) = (code.value for code in app.code if "import nbviz" in code.value)
    exec(script, names := {})
    np.testing.assert_allclose(names["model"].predict_proba(X), expected)
    np.testing.assert_allclose(names["why"].posterior, expected[0])
    (tmp_path / "p.nbviz").write_bytes(archive.dumps(build(project_of(app)).project))
    capsys.readouterr()
    assert main(["predict", "p.nbviz", "upload"]) == 0
    scored = pd.read_csv(io.StringIO(capsys.readouterr().out))
    np.testing.assert_allclose(scored["P(1)"], expected[:, 1], atol=1e-6)


@pytest.mark.parametrize("role", [[], ["--time", "day"]])
def test_a_date_may_be_the_only_feature(table, role, capsys):
    TABLE[["day", "label"]].to_csv("upload", index=False)
    assert main(["evaluate", *table, "--dates", "day", *role, "--json"]) == 0
    parts = pd.DataFrame({"weekday": X["day"].dt.day_name(), "month": X["day"].dt.month_name()})
    expected = cross_validate(NaiveBayes(), parts, Y, time=X["day"] if role else None)
    assert json.loads(capsys.readouterr().out)["log_loss"] == pytest.approx(expected.log_loss)


def test_a_kind_is_for_the_feature_that_is_meant_or_is_refused(table, capsys):
    kinds = ["--kind", "X=binned", "Day (Month)=ignore"]
    assert main(["evaluate", *table, "--dates", "day", *kinds, "--json"]) == 0
    said = json.loads(capsys.readouterr().out)["kinds"]
    assert (said["x"], said["day (month)"]) == ("binned", "ignore")
    for command in (["evaluate"], ["report", "-o", "r.html"]):
        for flags in (["knid=text"], ["label=text"], ["kind=text", "--group", "kind"]):
            assert main([*command, *table, "--kind", *flags]) == 2
            assert "to set the kind of" in capsys.readouterr().err
    assert main(["evaluate", *table, "--dates", "label"]) == 2
