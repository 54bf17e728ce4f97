"""One file gives the same probabilities, and the same list, wherever it is scored."""

import io
import math
import re

import numpy as np
import pandas as pd
import pytest

from nbviz import NaiveBayes, load_example
from nbviz.analysis.compare.names import BAYES
from nbviz.cli import main
from nbviz.project.files import File
from nbviz.project.workspace import settle
from nbviz.storage import archive
from nbviz.views import deciding, new_rows
from nbviz.views.comparing import compared
from nbviz.views.new_rows import OtherFile


def opened(content, **choices):
    project = archive.opened(File("train.csv", content))
    project.start_with(project.recipe.but(**choices))
    return settle(project)


def generated(rows, seed):
    """Semicolons, thousands marks, a code for missing, day-first dates and codes with zeros."""
    random = np.random.default_rng(seed)
    bad = random.random(rows) < 0.4
    late = bad ^ (random.random(rows) < 0.3)
    return pd.DataFrame({
        "credit amount": [f"{x:,.0f}" for x in random.uniform(1000, 5000, rows) + 2000 * bad],
        "age": np.where(random.random(rows) < 0.2, -999, random.integers(20, 60, rows) - 9 * bad),
        "joined": [f"{random.integers(1, 29):02}/{3 + 4 * b:02}/2024" for b in late],
        "zip": np.where(bad ^ (random.random(rows) < 0.3), "02134", "04101"),
        "y": np.where(bad, "bad", "good"),
    })  # fmt: skip


def as_csv(table):
    return table.to_csv(sep=";", index=False).encode()


def test_the_test_file_share_and_predict_agree(tmp_path, capsys, monkeypatch):
    train, clean = generated(200, 0), generated(150, 1)
    clean = clean[clean["joined"].str[:2].astype(int) <= 12]
    new = clean.assign(zip=clean["zip"].astype(int)).rename(
        columns={"credit amount": "credit.amount", "age": "years"}
    )
    read = {"decimal": ".", "missing": ["-999"]}
    work = opened(as_csv(train), target="y", read=read, kinds={"joined": "gaussian"})
    work.project.test = work.project.new = File("new.csv", as_csv(new))
    work.pages.new.columns = work.pages.compare.columns = {"age": "years"}

    def typed(table):
        return pd.DataFrame({
            "credit amount": table["credit amount"].str.replace(",", "").astype(float),
            "age": table["age"].where(table["age"] > 0),
            "joined": pd.to_datetime(table["joined"], format="%d/%m/%Y"),
            "zip": table["zip"],
        })  # fmt: skip

    model = NaiveBayes(kinds={"joined": "gaussian"}).fit(typed(train), train["y"])
    expected = np.exp(model.fitted_model().score(typed(clean))[0].log_posterior[0])
    scoring = OtherFile.of(work, work.project.new, work.pages.new).scored().scoring
    np.testing.assert_allclose(scoring.verdict.posterior[0], expected)
    comparison, refusal = compared(work)
    assert not refusal
    np.testing.assert_allclose(comparison.verdicts[BAYES].posterior[0], expected)

    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.csv").write_bytes(as_csv(train))
    (tmp_path / "new.csv").write_bytes(as_csv(new))
    (tmp_path / "work.nbviz").write_bytes(archive.dumps(work.project))
    flags = "--target y --decimal . --missing=-999 --kind joined=gaussian"
    assert main(f"fit train.csv -o model.json {flags}".split()) == 0
    listing = scoring.action_list(0, 5).with_cells(scoring.cells())[0]
    for line in (
        f"train.csv new.csv --column age=years {flags}",
        "model.json new.csv --column age=years",
        "work.nbviz new.csv",
    ):
        assert main(f"predict {line} --list bad --top 5".split()) == 0
        written = pd.read_csv(io.StringIO(capsys.readouterr().out))
        np.testing.assert_allclose(written.sort_values("row")["P(bad)"], expected)
        assert list(written) == list(listing)
        for name in ("rank", "row", "act", "prediction", "reason 1"):
            assert written[name].fillna("").tolist() == listing[name].fillna("").tolist()
        assert written["act"].tolist() == ["yes"] * 5 + ["no"] * (len(new) - 5)


@pytest.fixture
def titanic():
    table = load_example("titanic")[["sex", "age", "fare", "survived"]]
    return table, opened(table.to_csv(index=False).encode(), costs={"died": {"survived": 0.1}})


def test_the_held_out_list_follows_the_rule_and_gives_each_folds_own_reasons(titanic):
    table, work = titanic
    listing = deciding.ranked_list(work, work.model.names.index("survived"), None)
    assert ((listing["act"] == "yes") == (listing["prediction"] == "survived")).all()
    reasons = listing.filter(like="reason").stack().dropna()
    assert reasons.str.endswith("for survived)").all()
    first = listing[listing["reason 1"].str.startswith("sex") == True].iloc[0]  # noqa: E712
    others = table[work.folds.fold_of != work.folds.fold_of[first["row"] - 1]]
    counts = pd.crosstab(others["sex"], others["survived"]) + 1
    shares = (counts / counts.sum()).loc["female"]
    times = float(re.search(r"×([\d.]+)", first["reason 1"])[1])
    assert times == round(shares["survived"] / shares["died"], 1)


def test_a_budget_of_zero_acts_on_no_row(titanic):
    _, work = titanic
    work.pages.decide.budget, work.pages.decide.gain = 0, 10
    headline, detail = deciding.answer(work)
    assert "no row" in headline
    assert "The profit is 0." in detail
    assert set(deciding.ranked_list(work, 0, deciding.budget(work))["act"]) == {"no"}


def test_with_ties_the_profit_follows_from_the_hits_shown():
    work = opened(load_example("titanic")[["sex", "survived"]].to_csv(index=False).encode())
    choices = work.pages.decide
    choices.budget, choices.gain, choices.price = 7, 1000, 3
    headline, detail = deciding.answer(work)
    hits = float(re.search(r"hold ([\d.]+)", headline)[1])
    assert hits % 1
    assert f"The profit is {hits * 1000 - 21:,.0f}." in detail


def test_the_sentence_names_what_changed_and_how_the_decisions_moved():
    table = load_example("titanic")[["sex", "age", "survived"]]
    work = opened(table.to_csv(index=False).encode())
    new = File("new.csv", table.assign(sex="female").to_csv(index=False).encode())
    scored = OtherFile.of(work, new, work.pages.new).scored()
    headline, detail = new_rows.answer(work, scored, new.name)
    assert headline == "'sex' has changed since training"
    assert re.search(r"'survived' is predicted for 100% of them, against 3\d", detail)
    said = new_rows.outcome(work, scored)
    assert "38.2% (500 of 1,309 right)" in said  # All are predicted to survive.
    assert f"Held out, it is {work.assessment.value}." in said
    bands = scored.scoring.bands(1)
    assert bands[["rows", "actual"]].sum().tolist() == [1309, 500]
    assert math.isclose(bands["expected"].sum(), scored.scoring.verdict.posterior[1].sum())


def test_a_table_of_counts_is_compared_by_its_cases():
    content = b"f,y,n\np,a,90\np,b,10\nq,a,20\nq,b,80\n"
    work = opened(content, target="y", count="n")
    scored = OtherFile.of(work, File("new.csv", content), work.pages.new).scored()
    assert [change.psi for change in scored.changes] == [0]
    assert "cases the accuracy is 85%" in new_rows.outcome(work, scored)  # (90 + 80) / 200
