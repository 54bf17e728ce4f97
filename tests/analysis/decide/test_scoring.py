import math
import re

import numpy as np
import pandas as pd
import pytest

from nbviz import NaiveBayes, load_example
from nbviz.analysis.decide.scoring import Scoring
from nbviz.analysis.explain.reasons import IMPOSSIBLE
from nbviz.analysis.explain.steps import tell
from nbviz.model.other_rows import Reader


def reasons(model, rows):
    fitted = model.fitted_model()
    return Scoring.of(fitted, Reader(fitted).read(rows.to_csv(index=False).encode())).reasons


def li_hang(**settings):
    table = load_example("lihang")
    return NaiveBayes(**settings).fit(table.iloc[:, :2].astype(str), table.iloc[:, 2]), table


def test_li_hangs_ratios():
    model, table = li_hang(smoothing=0)
    first, second = table.columns[:2]
    found = reasons(model, pd.DataFrame({first: [2], second: ["S"]})).iloc[0]
    # P(S | −1) / P(S | 1) = (3/6) / (1/9). P(2 | −1) = 2/6 and P(2 | 1) = 3/9 favour neither.
    assert found.dropna().tolist() == ["positive", f"{second} = S (×4.5 for negative)"]


@pytest.mark.parametrize(
    ("example", "target", "settings"),
    [
        ("penguins", "species", {"temperature": 2.0}),
        ("penguins", "species", {"family": "multinomial"}),
        ("titanic", "survived", {"kinds": {"age": "binned", "fare": "parzen", "name": "text"}}),
    ],
)
def test_reasons_are_the_explanations_strongest_factors(example, target, settings):
    table = load_example(example)
    model = NaiveBayes(**settings).fit(table.drop(columns=target), table[target])
    rows = table.sample(25, random_state=0)
    for (_, row), (_, found) in zip(rows.iterrows(), reasons(model, rows).iterrows(), strict=True):
        why = model.explain(row)
        rival = why.posterior.drop(why.prediction).idxmax()
        ratios = (why.log_likelihood[why.prediction] - why.log_likelihood[rival]) / why.temperature
        ratios = ratios[ratios != 0]
        strongest = ratios.iloc[np.argsort(-ratios.abs().to_numpy(), kind="stable")[:3]]
        assert found["runner-up"] == rival
        for ratio, text in zip(strongest, found.dropna().iloc[1:], strict=True):
            times, favoured = re.fullmatch(r".* \(×(.+) for (.+)\)", text).groups()
            assert favoured == (why.prediction if ratio > 0 else rival)
            assert any(name.split(": ")[-1] in text for name in ratios.index[ratios == ratio])
            if abs(ratio) < 20:
                assert float(times.replace(",", "")) == pytest.approx(math.exp(abs(ratio)), 0.05)


def test_vetoes_and_rows_that_rule_out_every_class():
    X = pd.DataFrame({"a": list("ppqq"), "b": list("rrss")})
    model = NaiveBayes(smoothing=0).fit(X, list("xxyy"))
    found = reasons(model, pd.DataFrame({"a": ["p", "p", "new"], "b": ["r", "s", "new"]}))
    assert found.iloc[0].dropna().tolist() == ["y", "a = p (rules out y)", "b = r (rules out y)"]
    assert found.iloc[1, 1:].dropna().tolist() == [IMPOSSIBLE]
    assert found.iloc[2, 1:].isna().all()


def test_the_story_moves_from_li_hangs_prior_to_his_posterior():
    model, table = li_hang(smoothing=0)
    steps = tell(model.explain(dict(zip(table.columns, [2, "S"], strict=False))))
    beliefs = [math.exp(step.log_belief[0]) for step in steps]
    assert beliefs == pytest.approx([6 / 15, 6 / 15, 0.75, 0.75])  # 1/15 against 1/45
    assert "6 of the 15 training rows" in steps[0].sentence
    assert "4.5 times as likely for 'negative' as for 'positive'" in steps[2].sentence
    assert "rises from 40% to 75%" in steps[2].sentence
    assert steps[-1].title == "The verdict: negative, 75%"


def test_a_long_story_with_a_temperature_still_adds_up():
    table = load_example("wine")
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    model = NaiveBayes(temperature=5).fit(X, y)
    steps = tell(model.explain(X.iloc[70]))
    assert steps[1].title == "The 6 weakest clues"
    np.testing.assert_allclose(steps[-2].log_belief, model.predict_log_proba(X[70:71])[0])
