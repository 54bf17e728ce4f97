import math

import numpy as np
import pandas as pd
import pytest

from nbviz import InputError, NaiveBayes, drift, load_example
from nbviz.analysis.decide.drift import Watch
from nbviz.model.terms import Encoded
from nbviz.table.features import Features

pytestmark = pytest.mark.filterwarnings("ignore::nbviz.errors.NoteWarning")


def psi(then, now):
    p, q = ([(n + 0.5) / (sum(side) + len(side) / 2) for n in side] for side in (then, now))
    return sum((a - b) * math.log(a / b) for a, b in zip(p, q, strict=True))


def measured(kind, then, now):
    model = NaiveBayes(kinds={"x": kind}).fit(pd.DataFrame({"x": then}), np.arange(len(then)) % 2)
    return drift(model, pd.DataFrame({"x": now})).iloc[0]


def test_categories_put_the_rare_and_the_new_together():
    then = ["a"] * 150 + ["b"] * 40 + ["c", "d"] + [None] * 8
    line = measured("categorical", then, ["a"] * 20 + ["b"] * 70 + ["c"] * 4 + ["e"] * 6)
    assert line["psi"] == pytest.approx(psi([150, 40, 2, 8], [20, 70, 10, 0]))
    assert line["changed"]
    assert line["change"] == "'a' went from 75% to 20% of the rows"


@pytest.mark.parametrize("kind", ["binned", "parzen"])
def test_numbers_have_ten_cells_of_equal_training_frequency(kind):
    line = measured(kind, np.arange(100.0), [*np.arange(50.0, 150), np.nan])
    assert line["psi"] == pytest.approx(psi([10] * 10 + [0], [0] * 5 + [10] * 4 + [60, 1]))


@pytest.mark.parametrize(("kind", "scale"), [("gaussian", np.array), ("lognormal", np.exp)])
def test_moments_give_the_squared_shift_and_the_gaps(kind, scale):
    line = measured(kind, scale([1.0, 5.0] * 50), scale([4.0] * 30 + [np.nan] * 10))
    assert line["psi"] == pytest.approx(((4 - 3) / 2) ** 2 + psi([100, 0], [30, 10]))


def test_text_sets_unknown_words_against_those_seen_once():
    line = measured(
        "text", ["red fish", "red fish", "blue fish", "old cat"], ["red dog", "big cow"]
    )
    assert line["psi"] == pytest.approx(psi([3, 5], [3, 1]))


def test_counts_are_compared_as_shares_of_their_total():
    then = pd.DataFrame({"p": [3, 3], "q": [1, 1]})
    model = NaiveBayes(family="multinomial").fit(then, ["a", "b"])
    assert drift(model, then[["q", "p"]] * [5, 1])["psi"][0] == pytest.approx(psi([6, 2], [6, 10]))


def test_a_change_must_be_both_large_and_beyond_chance():
    then = ["a", "b"] * 5000
    # PSI is about 0.16, and χ² at 1% with one degree of freedom is 6.63.
    assert not measured("categorical", then, ["a"] * 21 + ["b"] * 9)["changed"]
    assert measured("categorical", then, ["a"] * 42 + ["b"] * 18)["changed"]
    assert not measured("categorical", then, ["a"] * 6000 + ["b"] * 4000)["changed"]
    assert not measured("categorical", then, ["a"] * 15)["changed"]


def test_a_saved_model_names_what_changed_and_no_more(tmp_path):
    table = load_example("titanic").sample(frac=1, random_state=0)
    old, new = table[:450], table[450:]
    NaiveBayes().fit(old.drop(columns="survived"), old["survived"]).save(tmp_path / "m.json")
    model = NaiveBayes.load(tmp_path / "m.json")
    assert not drift(model, new)["changed"].any()
    moved = drift(model, new.assign(age=new["age"] * 1.6).drop(columns="sex"))
    assert moved["changed"].tolist() == [True] + [False] * (len(moved) - 1)
    assert moved["feature"][0] == "age"
    assert "sex" not in set(moved["feature"])


def test_chunks_add_up_to_the_whole():
    table = load_example("titanic")
    kinds = {"name": "text", "fare": "binned"}
    model = NaiveBayes(kinds=kinds).fit(
        table[:400].drop(columns="survived"), table["survived"][:400]
    )
    watch = Watch(model.fitted_model())
    for part in (table[400:410], table[410:]):
        features = model.fitted_model().align(Features.of(part))[0]
        watch.add(features, Encoded(features))
    assert [c.psi for c in watch.changes()] == pytest.approx(list(drift(model, table[400:])["psi"]))


def test_a_constant_or_empty_column_is_measured_without_dividing_by_zero():
    assert measured("gaussian", [1.0] * 40, [1.0] * 30)["psi"] == 0
    assert measured("gaussian", [1.0] * 40, [2.0] * 30)["changed"]
    assert measured("gaussian", [1.0, 2.0] * 20, [np.nan] * 30)["changed"]


def test_a_stated_model_has_nothing_to_compare_with():
    model = NaiveBayes.from_parameters(
        {"a": 0.5, "b": 0.5}, gaussian={"x": {"a": (0, 1), "b": (1, 1)}}
    )
    with pytest.raises(InputError, match="no training rows"):
        drift(model, pd.DataFrame({"x": [1]}))
