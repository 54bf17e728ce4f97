import numpy as np
import pandas as pd
import pytest

from nbviz import InputError, NaiveBayes, load_example
from nbviz.analysis.explain.odds import odds, sentence, weigh
from nbviz.analysis.explain.texts import weighed
from nbviz.markup.arithmetic import arithmetic_table
from nbviz.plots.explain.waterfall import explanation
from nbviz.table.words import Splitter
from tests.tables import read_number

POINT = {"X1": 2, "X2": "S"}


def fit(name, target, **settings):
    table = load_example(name)
    X = table.drop(columns=target)
    return NaiveBayes(**settings).fit(X, table[target]), X


@pytest.mark.parametrize("temperature", [1, 2.5])
def test_the_steps_and_the_bars_lead_from_the_prior_to_the_posterior(temperature):
    model, X = fit("wine", "cultivar", temperature=temperature)
    why, logs = model.explain(X.iloc[0]), model.predict_log_proba(X.head(1))[0]
    evidence = weigh(why, (2, 0), most=4)
    sizes = [abs(piece.log_ratio) for piece in evidence.pieces]
    assert sizes == sorted(sizes, reverse=True)
    assert evidence.remainder.label == "9 others"
    assert evidence.prior + sum(s.log_ratio for s in evidence.steps) == pytest.approx(
        logs[2] - logs[0]
    )
    bars = explanation(why, model.classes_[[2, 0]], most=4).data[0]
    ends = np.add(bars.base, bars.x)
    assert bars.base[1:-1] == pytest.approx(ends[:-2])
    assert ends[-2:] == pytest.approx([logs[2] - logs[0]] * 2)
    with pytest.raises(InputError, match="two of the classes"):
        explanation(why, ["nothing", model.classes_[0]])


def test_the_sentence_names_what_counts_most_each_way():
    model, _ = fit("weather_nominal", "play", smoothing=0)
    why = model.explain({"outlook": "sunny", "temperature": "cool", "humidity": "high"})
    # (3/5) / (2/9) = 2.7, and (3/9) / (1/5) = 1.7.
    assert sentence(why) == (
        "The strongest clue for 'no' is outlook = sunny (×2.7), "
        "and for 'yes' it is temperature = cool (÷1.7)."
    )
    assert "outlook = overcast (rules out no)" in sentence(model.explain({"outlook": "overcast"}))
    assert [odds(np.log(x)) for x in (1.2357, 0.25, 12446)] == [
        "1.236 to 1",
        "1 to 4",
        "12,400 to 1",
    ]


def test_the_table_has_li_hangs_arithmetic_and_the_temperature_as_a_step():
    model, _ = fit("lihang", "Y", family="categorical", temperature=2)
    why = model.explain(POINT)
    lines = {line.name: line for line in why.lines()}
    assert lines["X2 = S"].arithmetic == ("(3 + 1) / (6 + 3)", "(1 + 1) / (9 + 3)")
    assert lines["Product"].cells == ("0.061", "0.0327")
    assert lines["Posterior before the temperature"].cells[0] == f"{28 / 43:.1%}"
    joint = np.array([7, 10]) * np.sqrt([3 / 9 * 4 / 9, 4 / 12 * 2 / 12])
    assert lines["Posterior after the temperature"].cells[0] == f"{joint[0] / joint.sum():.1%}"
    assert f"<b>{28 / 459:.3f}</b>" in arithmetic_table(why)
    assert "(3 + 1) / (6 + 3)" in repr(why)


def test_hidden_factors_share_a_line_and_the_coefficient_stands_apart():
    X = pd.DataFrame(np.arange(1, 11).reshape(2, 5), columns=list("abcde"))
    model = NaiveBayes("multinomial", dict.fromkeys(X, "counts")).fit(X, ["p", "q"])
    lines = model.explain(dict.fromkeys("abcde", 1)).lines(most=2)
    cells = [read_number(line.cells[0]) for line in lines[:5]]
    assert lines[3].name == "3 weaker factors together"
    assert np.prod(cells[:4]) == pytest.approx(cells[4], rel=0.01)
    assert (lines[-1].role, lines[-1].cells) == ("aside", ("120",))


def test_names_stay_text_in_tables():
    X = pd.DataFrame({"<img>": ["<u>", "x", "<u>", "x"]})
    why = NaiveBayes().fit(X, ["<s>", "b", "<s>", "b"]).explain({"<img>": "<u>"})
    for markup in (why._repr_html_(), arithmetic_table(why)):
        assert "&lt;img&gt; = &lt;u&gt;" in markup
        assert "<s>" not in markup


def test_a_character_is_tinted_by_itself_and_half_of_each_pair():
    log_ratios = {"ok": 3, "好": 1, "吃": 2, "好吃": 4}
    shares = weighed("OK, 好吃", log_ratios, Splitter())
    assert shares == [("OK", 3), (", ", 0), ("好", 3), ("吃", 4)]
