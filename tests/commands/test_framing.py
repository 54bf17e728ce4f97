"""A framed table gives what a file edited in the same way gives."""

import json

import numpy as np
import pandas as pd
import pytest

from nbviz import NaiveBayes, load_example
from nbviz.cli import main
from tests.headless import run_page, text_of
from tests.pages.test_share import keep, run_script

# One stray word makes `doses` a column of words, until its row is gone.
TABLE = load_example("penguins").assign(
    doses=lambda t: np.where(t.index == 3, "many", (t.index % 17 + 0.5).astype(str))
)
HEAVY, DREAM = TABLE["body_mass_g"] >= 3500, TABLE["island"] != "Torgersen"
FRAMINGS = {
    "rows": (
        {"where": ["body_mass_g >= 3500", "island not in Torgersen"]},
        TABLE[HEAVY & DREAM],
    ),
    "merged": (
        {"merge": {"small": ["Adelie", "Chinstrap"]}},
        TABLE.replace({"species": {"Adelie": "small", "Chinstrap": "small"}}),
    ),
    "swapped": (
        {"merge": {"Adelie": ["Gentoo"], "Gentoo": ["Adelie"]}},
        TABLE.replace({"species": {"Adelie": "Gentoo", "Gentoo": "Adelie"}}),
    ),
    "dropped": ({"where": ["species != Adelie"]}, TABLE[TABLE["species"] != "Adelie"]),
    "all three": (
        {"where": ["body_mass_g >= 3500"], "merge": {"A": ["Adelie"]}, "positive": "A"},
        TABLE[HEAVY].assign(species=lambda t: np.where(t["species"] == "Adelie", "A", "not A")),
    ),
}
each_framing = pytest.mark.parametrize(("framing", "edited"), FRAMINGS.values(), ids=FRAMINGS)


def flags(where=(), merge=None, positive=None):
    return [
        *(f"--where={text}" for text in where),
        *(f"--merge={new}={','.join(old)}" for new, old in (merge or {}).items()),
        *[f"--positive={positive}"] * bool(positive),
        "--target=species",
    ]


@pytest.fixture(autouse=True)
def whole(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TABLE.to_csv("upload", index=False)


@pytest.fixture
def run(capsys):
    def command(*words, status=0):
        assert main(list(words)) == status
        return capsys.readouterr()

    return command


@each_framing
def test_scores_and_the_saved_model(framing, edited, run):
    edited.to_csv("edited", index=False)
    scores = [
        json.loads(run("evaluate", file, "--json", *flags(**own)).out)
        for file, own in (("upload", framing), ("edited", {}))
    ]
    for key in ("rows", "accuracy", "log_loss"):
        assert scores[0][key] == scores[1][key]
    run("fit", "upload", "-o", "framed.json", *flags(**framing))
    run("fit", "edited", "-o", "edited.json", *flags())
    framed, plain = (NaiveBayes.load(name) for name in ("framed.json", "edited.json"))
    assert (list(framed.classes_), framed.kinds_) == (list(plain.classes_), plain.kinds_)
    rows = pd.read_csv("edited")
    np.testing.assert_allclose(framed.predict_proba(rows), plain.predict_proba(rows), rtol=1e-12)
    # The whole file is scored, but only the rows that count are marked, by their new labels.
    right = (plain.predict(rows) == rows["species"]).sum()
    assert f"{right} of {len(rows)} right" in run("predict", "framed.json", "upload").err


@pytest.mark.slow
@each_framing
def test_the_dashboard_and_its_script(framing, edited):
    app = keep(TABLE, target="species", **framing)
    rebuilt = run_script(app)["model"]
    edited.to_csv("upload", index=False)
    plain, rows = run_script(keep(edited, target="species"))["model"], pd.read_csv("upload")
    np.testing.assert_array_equal(rebuilt.predict_proba(rows), plain.predict_proba(rows))
    assert list(rebuilt.classes_) == list(plain.classes_)
    pages = (
        run_page("compare", TABLE, target="species", **framing),
        run_page("compare", edited, target="species"),
    )
    framed, direct = (text_of(page.main).partition("Their log losses")[0] for page in pages)
    assert framed == direct
    assert "In force" in text_of(app.sidebar)


@pytest.mark.slow
def test_the_report_says_what_is_in_force(run, tmp_path):
    run(
        "report", "upload", "-o", "r.html", "--sections", "data", *flags(**FRAMINGS["all three"][0])
    )
    said = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "rows where body_mass_g &gt;= 3500" in said
    assert "against the rest" in said


@pytest.mark.parametrize(
    ("framing", "cause"),
    [
        ({"where": ["body_mass_g > 9000"]}, "No row is left where body_mass_g > 9000"),
        ({"where": ["island = Torgersen"]}, "just the class 'Adelie' is left"),
        ({"merge": {"all": ["Adelie", "Gentoo", "Chinstrap"]}}, "just the class 'all' is left"),
        ({"merge": {"a": ["Adelie"], "b": ["Adelie"]}}, "merged twice"),
        ({"positive": "Gento"}, "There is no class 'Gento'"),
        ({"where": ["island = Dream"], "positive": "Gentoo"}, "in the rows that are kept"),
    ],
)
@pytest.mark.parametrize("command", [["evaluate"], ["fit", "-o", "m.json"]])
def test_a_framing_that_leaves_nothing_to_classify_is_refused(command, framing, cause, run):
    assert cause in run(*command, "upload", *flags(**framing), status=2).err


@pytest.mark.parametrize("tune", [[], ["--tune"]], ids=["streamed", "whole"])
def test_a_condition_reads_its_number_as_the_file_does(tmp_path, capsys, tune):
    rows = "".join(f"1,5{at:02};{'ab'[at % 2]}\n" for at in range(60))
    (tmp_path / "glass.csv").write_text(f"RI;type\n{rows}1,6;a\n")
    arguments = [str(tmp_path / "glass.csv"), "--target", "type", "--where", "RI < 1,540", *tune]
    main(["fit", *arguments, "-o", str(tmp_path / "model.json")])
    assert "40 rows, 2 classes" in capsys.readouterr().err
