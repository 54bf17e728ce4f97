"""For a model with weights, a cap and pairs: what each view shows sums to the prediction."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from nbviz import NaiveBayes, compare, flips, load_example
from nbviz.analysis.compare.disagreement import disagreements, evidence
from nbviz.analysis.decide.scoring import Scoring
from nbviz.analysis.explain.intervals import intervals
from nbviz.analysis.explain.odds import weigh
from nbviz.analysis.explain.steps import tell
from nbviz.analysis.structure.coefficients import linear
from nbviz.model.other_rows import Reader
from nbviz.wording import multiplier
from tests.tables import KINDS, WEIGHTED, mixed, read_number

X, Y = mixed(rows=240, gaps=0)
MODEL = NaiveBayes(kinds=KINDS, temperature=1.3, **WEIGHTED).fit(X, Y)
ROWS = [X.iloc[at].to_dict() for at in range(4)] + [X.iloc[4].to_dict() | {"height": None}]
every_row = pytest.mark.parametrize("row", ROWS, ids=range(len(ROWS)))


def predicted(row):
    return MODEL.predict_log_proba(pd.DataFrame([row]))[0]


@every_row
def test_the_arithmetic(row):
    lines = MODEL.explain(row).lines()
    added = lines[: [line.role for line in lines].index("product")]
    prior, *factors = (np.log([*map(read_number, line.cells)]) for line in added)
    total = np.array(prior) + np.sum(factors, axis=0) / 1.3
    np.testing.assert_allclose(softmax(total), np.exp(predicted(row)), atol=0.005)


def test_the_arithmetic_says_what_the_weight_the_cap_and_the_pair_did():
    table = pd.DataFrame({"a": list("ppppqqqq"), "b": list("uuuvuvvv")})
    model = NaiveBayes(pairs=[("a", "b")], weights={"a": 0.5}, cap=2, smoothing=0)
    prior, a, _, pair, *_ = model.fit(table, list("yyynnyyn")).explain({"a": "p", "b": "u"}).lines()
    # p is 3 / 5 in y and 1 / 3 in n, and the square root of 1.8 is 1.34.
    assert a.note == "×1.8 counted at 0.5 = ×1.34"
    assert prior.note.endswith("for y against n")
    assert a.arithmetic[1] == "3 / 5 → 0.6, to the power 0.5"
    assert pair.arithmetic == (
        "0 seen / 0.333 expected → 0, capped to 0.833",
        "3 seen / 1.8 expected → 1.67",
    )
    assert pair.note == "×∞, capped at ×2"


@every_row
def test_the_breakdown_and_its_steps(row):
    why, logs = MODEL.explain(row), predicted(row)
    found = weigh(why, (2, 0), most=4)
    assert found.prior + sum(s.log_ratio for s in found.steps) == pytest.approx(logs[2] - logs[0])
    np.testing.assert_allclose(tell(why)[-2].log_belief, logs)


@every_row
@pytest.mark.parametrize("locked", [(), ("height", "remark", "faults")])
def test_every_flip_flips(row, locked):
    before = MODEL.explain(row).prediction
    for _, option in flips(MODEL, row, locked).groupby("option"):
        why = MODEL.explain(row | dict(zip(option.feature, option.value, strict=True)))
        assert why.prediction == option.prediction.iloc[0] != before
        assert why.posterior.max() == pytest.approx(option.probability.iloc[0])


def test_a_feature_that_counts_through_its_pair_alone_flips_at_the_pairs_edge():
    table = load_example("xor")
    y = table.pop(table.columns[-1])
    model = NaiveBayes(pairs={("x", "y"): ([0], [0])}, weights={"x": 0, "y": 0}).fit(table, y)
    found = flips(model, {"x": -0.5, "y": -0.7})
    assert found.set_index("feature").value.to_dict() == {"x": 0, "y": 0}


def test_intervals_close_in_on_the_weighted_numbers():
    table, y = mixed(rows=60_000, gaps=0)
    why = NaiveBayes(kinds=KINDS, **WEIGHTED).fit(table, y).explain(ROWS[0])
    found = intervals(why, (0, 1))
    np.testing.assert_allclose(found.factors, [why.logs] * 2, atol=0.25)
    assert (found.posterior[0] < np.log(why.posterior)).all()
    assert (found.posterior[1] > np.log(why.posterior)).all()


def test_the_coefficients():
    table = load_example("titanic")
    cells = table[["sex", "pclass", "sibsp"]]
    model = NaiveBayes(
        pairs=[("sex", "pclass")], weights={"sex": 0.7, ("sex", "pclass"): 0.4}, cap=3
    )
    line = linear(model.fit(cells, table["survived"]).fitted_model(), 1, 0)
    of = line.coefficients.set_index(["feature", "value"]).coefficient.to_dict()
    for at, row in cells.astype(str)[::100].iterrows():
        values = [*row.items(), ("sex × pclass", f"{row.sex}, {row.pclass}")]
        expected = np.diff(model.predict_log_proba(cells.loc[[at]]))[0, 0]
        assert line.intercept + sum(of[value] for value in values) == pytest.approx(expected)


def test_reasons_are_the_strongest_factors_as_they_count():
    fitted = MODEL.fitted_model()
    scored = Scoring.of(fitted, Reader(fitted).read(X[:120].to_csv(index=False).encode())).reasons
    assert scored.stack().str.contains(r"age × visits = [<\[≥].*, [<≥] 1 \(").any()
    for at, reasons in scored.iterrows():
        why = MODEL.explain(X.iloc[at])
        ratios = (
            why.log_likelihood[why.prediction] - why.log_likelihood[reasons["runner-up"]]
        ).abs()
        sizes = [re.search(r"\((×[\d.]+) for", reason)[1] for reason in reasons[1:]]
        assert sizes == [multiplier(ratio / 1.3) for ratio in ratios.nlargest(3)]


def test_the_evidence_in_a_disagreement():
    found = compare(MODEL, X, Y, folds=3)
    bars = evidence(found, disagreements(found)[0])["naive Bayes"]
    assert bars[:-1].sum() == pytest.approx(bars.iloc[-1])
