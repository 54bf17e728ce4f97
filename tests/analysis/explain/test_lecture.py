import numpy as np
import pandas as pd
import pytest

from nbviz import NaiveBayes, load_example
from nbviz.analysis.explain.steps import tell, with_only
from nbviz.analysis.explain.zeros import change_to_a_zero, veto_in
from tests.tables import KINDS, WEIGHTED, mixed

TABLE, CLASSES = pd.DataFrame({"a": list("ppppqqqq"), "b": list("uuuvuvvv")}), list("yyynnyyn")


def cells(why, role):
    return [line.cells for line in why.lines() if line.role == role]


def test_li_hangs_product_grows_a_factor_at_a_time():
    table = load_example("lihang")
    why = NaiveBayes().fit(table.iloc[:, :2], table.iloc[:, 2]).explain({"X1": 2, "X2": "S"})
    products = [cells(step.so_far, "product") for step in tell(why)[:3]]
    # 7/17 and 10/17, then × 3/9 and × 4/12, then 28/459 and 5/153.
    assert products == [[("0.412", "0.588")], [("0.137", "0.196")], [("0.061", "0.0327")]]


def test_a_weight_a_cap_and_a_pair_are_told_as_odds():
    model = NaiveBayes(pairs=[("a", "b")], weights={"a": 0.5}, cap=2, smoothing=0)
    steps = tell(model.fit(TABLE, CLASSES).explain({"a": "p", "b": "u"}))
    single, pair = (next(s for s in steps if s.title == t) for t in ("a = p", "a × b = p, u"))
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


def test_a_zero_is_found_in_the_row_or_one_value_away():
    table = pd.DataFrame({"a": list("ppppqqpq"), "b": list("uuuvvvuv")})
    model = NaiveBayes(smoothing=0).fit(table, list("yyyynnnn"))
    why = model.explain({"a": "q", "b": "v"})
    assert why.label(veto_in(why)) == "a = q"
    clean = model.explain({"a": "p", "b": "u"})
    assert (veto_in(clean), change_to_a_zero(clean)) == (None, {"a": "q"})
    assert change_to_a_zero(NaiveBayes().fit(TABLE[["a"]], CLASSES).explain({"a": "p"})) == {}


@pytest.mark.parametrize("row", range(4))
def test_factors_that_share_a_line_leave_the_posterior_as_it_is(row):
    X, y = mixed(rows=240, gaps=0)
    model = NaiveBayes(kinds=KINDS, temperature=1.3, **WEIGHTED).fit(X, y)
    why, expected = model.explain(X.iloc[row]), model.predict_proba(X[row : row + 1])[0]
    condensed = with_only(why, why.factors[:1], others=True)
    assert len(condensed.factors) == 2
    np.testing.assert_allclose(condensed.posterior, expected)
    np.testing.assert_allclose(tell(why)[-2].so_far.posterior, expected)
