import numpy as np
import pandas as pd
import pytest

from nbviz import InputError, NaiveBayes, cross_validate, gains, shift
from nbviz.analysis.decide.rules import threshold_for
from nbviz.cli import main
from tests.tables import KINDS, WEIGHTED, mixed


@pytest.mark.parametrize("columns", [["height", "weight"], ["colour"]], ids=["distinct", "ties"])
def test_gains_equal_sorting_the_held_out_scores(columns):
    X, y = mixed(rows=120, gaps=0)
    shares = cross_validate(NaiveBayes(), X[columns], y).probabilities["class 1"]
    table = pd.DataFrame({"p": shares, "hit": y == "class 1"}).sort_values("p", ascending=False)
    hits = table.groupby("p").hit.transform("mean").cumsum().to_numpy()
    found, rows = gains(NaiveBayes(), X[columns], y, "class 1"), np.arange(1, 121)
    expected = np.column_stack([rows, table.p, hits, hits / rows, hits / 40, hits / rows * 3])
    assert list(found) == ["rows", "threshold", "hits", "precision", "recall", "lift"]
    assert found.to_numpy() == pytest.approx(expected)
    with pytest.raises(InputError, match="no class 'class 9'"):
        gains(NaiveBayes(), X, y, "class 9")


def test_a_budgets_threshold_is_short_and_flags_just_its_rows():
    shares = np.array([0.9, 0.61234, 0.6, 0.1, 1.0, 0.0, 1 - 1e-13])
    assert [(shares >= threshold_for(shares, n)).sum() for n in range(1, 8)] == [*range(1, 8)]
    assert threshold_for(shares, 4) == 0.61


def test_a_shift_equals_predicting_the_changed_rows():
    X, y = mixed()
    model, old = NaiveBayes(kinds=KINDS, **WEIGHTED).fit(X, y), X.age > 35
    changes = {"colour": "r", "height": lambda height: height + 1, "faults": None}
    found = shift(model, X, changes, where=old)
    changed = X[old].assign(colour="r", height=X.height + 1, faults=np.nan)
    for side, rows in (("before", X[old]), ("after", changed)):
        assert found[side].to_numpy() == pytest.approx(model.predict_proba(rows).mean(axis=0))
        called = [(model.predict(rows) == name).sum() for name in found.index]
        assert found[f"predicted_{side}"].tolist() == called
    with pytest.warns(UserWarning, match="never seen"):
        shift(model, X, {"colour": "mauve"})
    for given, why in ((({"color": "r"},), "Did you mean"), (({}, X.age < 0), "No row")):
        with pytest.raises(InputError, match=why):
            shift(model, X, *given)


def test_a_scored_file_can_come_ranked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X, y = mixed()
    X.assign(label=y).to_csv("rows.csv", index=False)
    start = ["predict", "rows.csv", "rows.csv", "--target", "label", "-o"]
    assert main([*start, "a.csv"]) == main([*start, "b.csv", "--rank", "class 2"]) == 0
    expected = pd.read_csv("a.csv").sort_values("P(class 2)", ascending=False, ignore_index=True)
    pd.testing.assert_frame_equal(pd.read_csv("b.csv"), expected)
