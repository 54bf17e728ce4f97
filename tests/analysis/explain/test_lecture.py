import numpy as np
import pandas as pd
import pytest

from nbviz import NaiveBayes, load_example
from nbviz.analysis.explain.steps import tell
from nbviz.analysis.explain.sweep import sweep
from tests.tables import KINDS, WEIGHTED, mixed

TABLE, CLASSES = pd.DataFrame({"a": list("ppppqqqq"), "b": list("uuuvuvvv")}), list("yyynnyyn")


def test_li_hangs_fractions_have_the_letter():
    table = load_example("lihang")
    why = NaiveBayes().fit(table.iloc[:, :2], table.iloc[:, 2]).explain({"X1": 2, "X2": "S"})
    prior, _, second, verdict = tell(why)
    assert prior.working[0] == ("(6 + λ) / (15 + 2λ)", "0.412", "")
    assert second.working == (
        ("(3 + λ) / (6 + 3λ)", "0.444", ""),
        ("(1 + λ) / (9 + 3λ)", "0.167", ""),
    )
    assert verdict.working[0] == ("(0.061) / (0.0937)", "0.651", "")  # 28/459, and 5/153 more


def test_a_weight_a_cap_and_a_pair_are_worked_out():
    model = NaiveBayes(pairs=[("a", "b")], weights={"a": 0.5}, cap=2, smoothing=0)
    steps = tell(model.fit(TABLE, CLASSES).explain({"a": "p", "b": "u"}))
    single, pair = (next(s for s in steps if s.title == t) for t in ("a = p", "a × b = p, u"))
    assert single.working[1] == ("(3 + λ) / (5 + 2λ)", "0.6", "to the power 0.5 = 0.775")
    assert pair.working[0] == ("(0 seen + λ) / (0.333 expected + λ)", "0", "capped to 0.833")
    assert "as likely" not in single.sentence + pair.sentence
    assert "by 1.34, after its weight of 0.5." in single.sentence  # √(0.6 / (1/3))


def test_a_pair_follows_its_features_however_weak_it_is():
    model = NaiveBayes(pairs=[("a", "b")], weights={("a", "b"): 0.001}).fit(TABLE, CLASSES)
    assert tell(model.explain({"a": "p", "b": "u"}))[-2].title == "a × b = p, u"


def test_a_gap_is_told_as_evidence():
    table = TABLE.assign(a=[None, None, None, *"pqqqq"])
    steps = tell(NaiveBayes(gaps=["a"]).fit(table, CLASSES).explain({"a": None, "b": "u"}))
    gap = next(step for step in steps if step.title == "a (gap) = missing")
    assert gap.sentence.startswith("It is a clue in itself that 'a' is missing. This is 2.9 times")
    assert [own.how for own in gap.working] == ["(0 + λ) / (3 + 2λ)", "(3 + λ) / (5 + 2λ)"]


def test_the_sweep_shows_the_zero_behind_a_veto():
    table = pd.DataFrame({"a": list("ppppqqpq"), "b": list("uuuvvvvv")})
    found = sweep(NaiveBayes().fit(table, list("yyyynnnn")).explain({"a": "q", "b": "v"}))
    none, laplace = (found.steps[found.smoothings.index(value)] for value in (0, 1))
    assert (none.title, none.caption) == ("λ = 0: n, 100%", "a = q")
    assert "rules out 'y'" in none.sentence
    assert none.working[1] == ("(0 + λ) / (4 + 2λ)", "0", "")
    assert laplace.title == "λ = 1: n, 90.9%"  # 4 × 5 against 1 × 2
    assert [found.smoothings[at] for at in found.notable] == [0, 1, 1000]


def test_the_sweep_says_when_only_the_prior_moves():
    model = NaiveBayes(kinds={"x": "gaussian"}).fit(pd.DataFrame({"x": np.arange(8.0)}), CLASSES)
    step = sweep(model.explain({"x": 1})).steps[0]
    assert "changes only the prior" in step.sentence
    assert step.working[0] == ("(3 + λ) / (8 + 2λ)", "0.375", "")


@pytest.mark.parametrize("row", range(4))
@pytest.mark.parametrize("only", [None, "remark", "visits", "faults"])
def test_the_sweep_of_a_weighted_model_equals_refitting(row, only):
    X, y = mixed(rows=240, gaps=0)
    values = X.iloc[row].to_dict() if only is None else {only: X[only].iloc[row]}
    options = {"kinds": KINDS, "temperature": 1.3, **WEIGHTED}
    found = sweep(NaiveBayes(**options).fit(X, y).explain(values))
    for smoothing in (0.01, 50):
        step = found.steps[found.smoothings.index(smoothing)]
        why = NaiveBayes(smoothing=smoothing, **options).fit(X, y).explain(values)
        np.testing.assert_allclose(np.exp(step.log_belief), why.posterior)
        logs = {why.label(factor): factor.log for factor in why.factors}
        shown = [(own.counted or own.value).split()[-1] for own in step.working]
        expected = np.exp(logs.get(step.caption, why.log_prior))
        np.testing.assert_allclose(np.array(shown, float), expected, rtol=0.006)
