import io
import json
import socket
from functools import partial

import numpy as np
import pandas as pd
import pytest

from nbviz import NaiveBayes, auto_tune, load_example, read_table
from nbviz.cli import main
from nbviz.commands import inputs
from nbviz.places import APP
from nbviz.wording import percent
from tests.tables import KINDS, mixed

PENGUINS = str(APP / "datasets" / "penguins.csv")


@pytest.mark.parametrize(
    ("name", "target", "least"),
    [("penguins", "species", 0.97), ("titanic", "survived", 0.74), ("sms_spam", "label", 0.98)],
)
def test_the_defaults_are_accurate(name, target, least, capsys):
    assert (
        main(["evaluate", str(APP / "datasets" / f"{name}.csv"), "--target", target, "--json"]) == 0
    )
    assert json.loads(capsys.readouterr().out)["accuracy"] >= least


def test_model_options_and_notes(capsys):
    options = ["--family", "gaussian", "--kind", "year=ignore", "sex=categorical", "--json"]
    assert main(["evaluate", PENGUINS, "--target", "species", *options]) == 0
    out, err = capsys.readouterr()
    summary = json.loads(out)
    assert (summary["rows"], summary["classes"]) == (344, ["Adelie", "Chinstrap", "Gentoo"])
    assert [summary["kinds"][name] for name in ("island", "year", "sex")] == [
        "ignore",
        "ignore",
        "categorical",
    ]
    assert "island: left out" in summary["warnings"][0]
    assert "island: left out" in err


def test_compare_prints_every_model(capsys):
    assert main(["evaluate", PENGUINS, "--target", "species", "--compare"]) == 0
    out = capsys.readouterr().out
    assert all(name in out for name in ("naive Bayes", "logistic regression", "decision tree"))


def test_reading_flags_override_the_guesses(tmp_path, capsys):
    path = tmp_path / "flags.txt"
    path.write_text("x~y\n" + "1~Yes\n2~yes\n3~unknown\n" * 2, encoding="utf-8")
    flags = ["--separator", "~", "--keep-case", "--missing", "unknown", "--json"]
    assert main(["evaluate", str(path), "--target", "y", *flags]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert (summary["rows"], summary["classes"]) == (4, ["Yes", "yes"])


@pytest.mark.parametrize("command", [["evaluate"], ["fit", "-o", "model.json"], []])
@pytest.mark.parametrize(
    ("content", "target", "message"),
    [
        (None, "y", "table.csv"),
        ("", "y", "empty"),
        ("x,y\n1,a\n2,a\n", "y", "only one class, 'a'"),
        ("x,label\n1,a\n2,b\n", "lable", "Did you mean 'label'?"),
    ],
)
def test_bad_input_exits_with_one_message(
    command, content, target, message, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    if content is not None:
        (tmp_path / "table.csv").write_text(content)
    assert main([*command, "table.csv", "--target", target]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert not (tmp_path / "model.json").exists()


def test_a_busy_port_is_refused(capsys):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert main(["--port", str(busy.getsockname()[1])]) == 2
    assert "Try another --port" in capsys.readouterr().err


def test_the_input_is_never_overwritten(tmp_path, capsys):
    path = tmp_path / "table.csv"
    path.write_text("x,y\np,a\nq,b\n")
    assert main(["fit", str(path), "--target", "y", "-o", str(path)]) == 2
    assert path.read_text() == "x,y\np,a\nq,b\n"


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_fitting_in_chunks_equals_fitting_in_memory(suffix, tmp_path, monkeypatch):
    X, y = mixed(rows=30_000)
    table = X.assign(label=y).sort_values("label", ignore_index=True)  # Classes come late.
    table.loc[29_999, "colour"] = "late"
    path, sizes = tmp_path / f"table.{suffix}", []
    getattr(table, f"to_{suffix}")(path, index=False)
    small = partial(inputs.read_chunks, rows=4000)
    monkeypatch.setattr(
        inputs, "read_chunks", lambda *a: (sizes.append(len(c[0].frame)) or c for c in small(*a))
    )
    kinds = [f"{name}={kind}" for name, kind in KINDS.items()]
    saved = str(tmp_path / "model.json")
    assert main(["fit", str(path), "--target", "label", "-o", saved, "--kind", *kinds]) == 0
    assert len(sizes) > 3
    rows = read_table(path)
    whole = NaiveBayes(kinds=KINDS).fit(rows.drop(columns="label"), rows["label"])
    found = NaiveBayes.load(saved).predict_proba(rows[-500:])
    np.testing.assert_allclose(found, whole.predict_proba(rows[-500:]), atol=1e-9)


@pytest.mark.slow
def test_tune_gives_every_command_the_tuned_model_and_its_nested_score(tmp_path, capsys):
    table, path = load_example("xor"), str(APP / "datasets" / "xor.csv")
    target = table.columns[-1]
    expected = auto_tune(NaiveBayes(), table, table.pop(target))
    tuned, saved, report = ["--target", target, "--tune"], tmp_path / "m.json", tmp_path / "r.html"
    assert main(["evaluate", path, *tuned, "--json", "--compare"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["accuracy"] == expected.nested.accuracy
    assert found["scores"]["naive Bayes"]["log_loss"] == pytest.approx(expected.nested.log_loss)
    assert main(["fit", path, *tuned, "-o", str(saved)]) == 0
    assert NaiveBayes.load(saved).fitted_model().tuned.nested.hits == expected.nested.right.sum()
    for source in ([str(saved), path], [path, path, *tuned]):
        assert main(["predict", *source]) == 0
        scored = pd.read_csv(io.StringIO(capsys.readouterr().out)).iloc[:, -2:]
        np.testing.assert_allclose(scored, expected.model.predict_proba(table))
    assert main(["predict", str(saved), path, "--tune"]) == 2
    assert main(["report", path, *tuned, "-o", str(report)]) == 0
    assert f"gets {percent(expected.nested.accuracy)} right" in report.read_text("utf-8")
    assert "auto-tuned anew in each" in report.read_text("utf-8")


def test_the_dashboard_refuses_a_table_that_no_project_could_hold(tmp_path, capsys):
    with (path := tmp_path / "large.csv").open("wb") as file:
        file.truncate(501 * 2**20)
    assert main([str(path), "--no-browser"]) == 2
    assert "takes a table of up to 500 MB" in capsys.readouterr().err
