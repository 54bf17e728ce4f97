"""What a chance is worth. Every table here is generated."""

import io

import numpy as np
import pandas as pd
import pytest

from nbviz import NaiveBayes, cross_validate
from nbviz.analysis.heldout.observed import ObservedRates
from nbviz.cli import main
from nbviz.report.document import render
from nbviz.views.lecture import ready_talk
from nbviz.views.reporting import subject_of
from tests.analysis.check.test_leaks import opened
from tests.headless import run_page, talk_of, text_of


def echoed(times, rows=2000):
    """One clue, which naive Bayes counts so many times."""
    random, y = np.random.default_rng(0), np.arange(rows) % 2
    clue = random.normal(0.6 * y)
    table = pd.DataFrame({f"x{at}": random.normal(clue, 0.05) for at in range(times)})
    return table.assign(y=np.where(y, "yes", "no")).sort_values("x0", ascending=False)


def held_out(table, **settings):
    return cross_validate(NaiveBayes(**settings), table.drop(columns="y"), table["y"])


@pytest.mark.parametrize(("rows", "near"), [(2000, 100), (300, 50)])
def test_it_is_the_share_among_the_rows_nearest_in_rank(rows, near):
    scores = held_out(table := echoed(3, rows))
    order = np.argsort(scores.probabilities["yes"].to_numpy())
    hits = (table["y"] == "yes").to_numpy()[order]
    rates = ObservedRates.of(scores, 1).rates(scores.verdict.take(order[[0, rows // 2, -1]]))
    middle = hits[(rows - near) // 2 :][:near]
    np.testing.assert_allclose(rates, [hits[:near].mean(), middle.mean(), hits[-near:].mean()])


def test_it_needs_200_rows_and_is_silent_where_the_chances_hold():
    assert ObservedRates.of(held_out(echoed(8, 199)), 1) is None
    assert not ObservedRates.of(held_out(echoed(1)), 1).ever_differs
    assert ObservedRates.of(held_out(echoed(8)), 1).ever_differs
    assert not ObservedRates.of(held_out(echoed(1), priors=[0.8, 0.2]), 1).ever_differs
    assert "scored like this" not in text_of(run_page("explain", echoed(1), target="y").main)


def test_rows_of_one_score_share_their_hits_whatever_their_order():
    table = pd.DataFrame({"x": ["a", "b"] * 1000, "y": ["no"] * 1000 + ["yes"] * 1000})
    scores = cross_validate(NaiveBayes(), table[["x"]], table["y"], np.arange(2000) // 2 % 2)
    np.testing.assert_allclose(ObservedRates.of(scores, 1).rates(scores.verdict), 0.5)


def test_it_stands_in_explain_the_report_and_the_list(tmp_path, capsys):
    table = echoed(8)
    top = held_out(table).verdict.log_posterior[0].argsort()[:100]
    share = (table["y"].iloc[top] == "yes").mean()
    said = f"Of 100 held-out rows that scored like this, {share:.0%} were"
    app = run_page("explain", table, target="y")
    assert said in text_of(app.main)
    assert app.button("observed.tune")
    assert said in repr(talk_of(app.button("keep view").click().run())[0].slide)
    assert any(said in slide.sentence for slide in ready_talk(opened(table), "table"))
    assert said in render(subject_of(opened(table)), ["breakdown"]).decode()
    table.to_csv(path := tmp_path / "t.csv", index=False)
    assert main(["predict", str(path), str(path), "--target", "y", "--list", "yes"]) == 0
    first = pd.read_csv(io.StringIO(capsys.readouterr().out)).iloc[0]
    assert first["observed rate"] == pytest.approx(share)
    assert first["P(yes)"] > 0.99
