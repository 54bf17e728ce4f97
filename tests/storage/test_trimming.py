"""A saved model holds what its predictions need. The tables are generated."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nbviz import InputError, NaiveBayes, drift
from nbviz.cli import main
from nbviz.errors import NoteWarning
from nbviz.likelihoods.trimmed import rounded_outwards
from nbviz.model.saved import Reading, Saved
from nbviz.model.trimming import Rare, rare_in_words
from nbviz.storage import saved_model
from nbviz.table.reading.notation import Notation
from tests.tables import KINDS, WEIGHTED, mixed, saved_bytes, smoothings, tables, weightings

pytestmark = pytest.mark.filterwarnings("ignore::nbviz.errors.NoteWarning")

NEEDS = r"which the saved model leaves out\. Use its table, or .*everything=True"
X, Y = mixed(rows=200, classes=2)
NEW = mixed(seed=1, rows=200, classes=2)[0]
PHRASES = KINDS | {"remark": "phrases"}
TEXTS = X.assign(remark=X.remark + [f" surname{at}" for at in range(len(X))])


def reopened(model, everything=False):
    saved = saved_model.loads(saved_bytes(model, everything))
    return NaiveBayes.holding(saved.model, saved)


def assert_same(first, second, rows=NEW):
    np.testing.assert_array_equal(first.predict_log_proba(rows), second.predict_log_proba(rows))
    np.testing.assert_array_equal(first.predict(rows), second.predict(rows))


def statistic_of(model, column):
    parts = json.loads(saved_bytes(model))["statistics"]
    return next((part for part in parts if part["columns"] == [column]), None)


@given(
    tables,
    weightings,
    smoothings,
    st.sampled_from([6, 2, "supervised", [25, 40.5, 1000]]),
    st.sampled_from([KINDS, PHRASES]),
    st.sampled_from([{}, {"calls": "ignore", "colour": "ignore"}, {"weight": "binned"}]),
)
def test_it_predicts_the_same_to_the_last_digit(table, weighting, smoothing, bins, kinds, changed):
    model = NaiveBayes(kinds=kinds, smoothing=smoothing, bins=bins, **weighting).fit(*table)
    model = model.with_settings(kinds=changed)
    assert_same(model, reopened(model))
    assert_same(model, reopened(reopened(model)))


@pytest.mark.parametrize(
    "change",
    [
        {"smoothing": 0.01},
        {"weights": {"age": 0.5, "calls": 2, "remark": 0}},
        {"costs": {"class 0": {"class 1": 9}}, "priors": "uniform", "temperature": 3, "cap": 2},
        {"variance": "sample"},
        {"kinds": {"height": "ignore", "weight": "binned"}},
        {"pool": {"colour": {"warm": ["r", "y", "m"]}}},
        {"monotone": {"age": "class 0"}},
    ],
)
def test_settings_still_change(change):
    model = NaiveBayes(kinds=PHRASES, **WEIGHTED).fit(TEXTS, Y)
    assert_same(model.with_settings(**change), reopened(model).with_settings(**change))


def test_a_binned_column_has_its_counts_by_bin():
    pay = pd.DataFrame({"pay": [1234.5, 1777, 2345, 2999, 3456, 4321.5]})
    model = NaiveBayes(kinds={"pay": "binned"}, bins=[2000, 3000]).fit(pay, [*"aaabbb"])
    assert statistic_of(model, "pay") == {
        "columns": ["pay"],
        "bin_edges": [2000, 3000],
        "bins": None,
        "counts": [[2, 1, 0], [0, 1, 2]],
        "range": [1200, 4400],
    }
    assert_same(model.with_settings(bins=[3000]), reopened(model).with_settings(bins=[3000]), pay)


@pytest.mark.parametrize(
    ("ends", "expected"),
    [
        ((21_345, 987_654), (20_000, 990_000)),
        ((18, 75), (18, 75)),
        ((0.3, 0.7), (0.3, 0.7)),
        ((0.0123, 5432.1), (0.01, 5500)),  # A lognormal column stays above 0.
        ((-123.4, -0.56), (-130, -0.5)),
        ((0, 1e-200), (0, 1e-200)),
        ((7.25, 7.25), (7.25, 7.25)),
        ((np.inf, -np.inf), (np.inf, -np.inf)),
    ],
)
def test_ranges_are_rounded_outwards(ends, expected):
    assert rounded_outwards(*ends) == expected


@given(st.lists(st.floats(-1e100, 1e100), min_size=2, max_size=2))
def test_a_rounded_range_holds_the_true_one(ends):
    low, high = rounded_outwards(*sorted(ends))
    assert low <= min(ends) <= max(ends) <= high
    assert np.sign([low, high]).tolist() == np.sign(sorted(ends)).tolist()


def test_phrases_that_add_nothing_and_hashes_are_left_out():
    model = NaiveBayes(kinds=PHRASES).fit(TEXTS, Y)
    assert b"surname" in saved_bytes(model, everything=True)
    assert b"surname" not in saved_bytes(model)
    assert statistic_of(model, "remark")["prints"] == [0, 1]
    assert_same(model, reopened(model), TEXTS)


@pytest.mark.parametrize("rows", [TEXTS, NEW.assign(age=NEW.age + 9)])
def test_drift_is_measured_as_before(rows):
    model = NaiveBayes(kinds=PHRASES).fit(TEXTS, Y)
    pd.testing.assert_frame_equal(drift(reopened(model), rows), drift(model, rows))


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ({}, {"bins": 3}),
        ({}, {"bins": "supervised"}),
        ({}, {"bins": [33.3]}),
        ({}, {"kinds": {"age": "parzen"}}),
        ({"kinds": {"weight": "binned"}}, {"kinds": {"weight": "parzen"}}),
        ({"kinds": {"dose": "ignore"}}, {"kinds": {"dose": "lognormal"}}),
        ({"kinds": {"calls": "ignore"}}, {"kinds": {"calls": "counts"}}),
        ({"kinds": {"dose": "ignore"}}, {"kinds": {"faults": "ignore"}}),  # It brings dose back.
        ({"pairs": {}}, {"pairs": WEIGHTED["pairs"]}),
        ({"gaps": []}, {"gaps": ["height"]}),
        ({"monotone": {"age": "class 1"}}, {"monotone": {}}),  # It brings a pair back.
    ],
)
def test_a_change_that_needs_more_says_so_and_works_with_everything(first, then):
    model = NaiveBayes(kinds=KINDS, **WEIGHTED).fit(X, Y).with_settings(**first)
    with pytest.raises(InputError, match=NEEDS):
        reopened(model).with_settings(**then)
    assert_same(model.with_settings(**then), reopened(model, True).with_settings(**then))


@pytest.mark.parametrize(
    ("table", "chosen"),
    [
        (X, {"kinds": KINDS}),  # More rows would move the edges.
        (X, {"kinds": KINDS, "bins": "supervised"}),
        (TEXTS, {"kinds": PHRASES, "bins": [30, 40]}),
        (X.assign(remark="always the same"), {"kinds": KINDS, "bins": [30, 40]}),
    ],
)
def test_counting_on_says_what_it_needs_and_changes_nothing(table, chosen):
    model = NaiveBayes(**chosen).fit(table[:100], Y[:100])
    loaded, whole = reopened(model), reopened(model, everything=True)
    with pytest.raises(InputError, match=NEEDS):
        loaded.partial_fit(table[100:], Y[100:])
    assert_same(model, loaded)
    assert_same(whole.partial_fit(table[100:], Y[100:]), model.partial_fit(table[100:], Y[100:]))


def test_with_stated_edges_it_goes_on_counting():
    def fitted(rows):
        model = NaiveBayes(kinds=KINDS, bins=[30, 40]).fit(X[:rows], Y[:rows])
        return model.with_settings(kinds={"calls": "ignore", "colour": "ignore"})

    loaded = reopened(reopened(fitted(100)).partial_fit(X[100:], Y[100:]))
    np.testing.assert_allclose(loaded.predict_proba(NEW), fitted(200).predict_proba(NEW))


def test_fitting_it_again_finds_new_edges():
    loaded = reopened(NaiveBayes(kinds=KINDS).fit(X[:50], Y[:50]))
    assert_same(loaded.fit(X, Y), NaiveBayes(kinds=KINDS).fit(X, Y))


def test_a_column_that_is_switched_off_leaves_only_its_name():
    table = X.assign(colour=X.colour + "-private", height=X.height.clip(upper=1.23456))
    model = NaiveBayes(
        kinds=KINDS,
        pool={"colour": {"some": ["r-private"]}},
        pairs={("colour", "height"): (None, [1.23456])},
    ).fit(table, Y)
    off = model.with_settings(kinds={"colour": "ignore", "height": "ignore"}).fitted_model()
    reading = Reading(missing_in=(("colour", "x-private"),), notation=Notation(notes=(123456789,)))
    saved = Saved(off, {"Pinned": {"colour": "g-private", "age": 30}}, reading)
    for marker in (b"r-private", b"g-private", b"x-private", b"1.23456", b"123456789"):
        assert marker in saved_model.dumps(saved, everything=True)
        assert marker not in saved_model.dumps(saved)
    document = json.loads(saved_model.dumps(saved))
    assert document["scenarios"] == {"Pinned": {"age": 30}}
    assert {"name": "height", "type": "number", "counted": "gaussian", "left_out": True} in (
        document["columns"]
    )


def test_everything_cannot_bring_back_what_was_left_out(tmp_path):
    loaded = reopened(NaiveBayes(kinds=KINDS).fit(X, Y))
    with pytest.warns(NoteWarning, match="fit it again on its table"):
        loaded.save(tmp_path / "again.json", everything=True)
    assert_same(loaded, NaiveBayes.load(tmp_path / "again.json"))


@pytest.mark.parametrize(
    "damage",
    [{"bin_edges": [40, 30]}, {"bin_edges": [30]}, {"bins": "many"}, {"range": None}],
)
def test_damaged_bins_are_refused(damage):
    document = json.loads(saved_bytes(NaiveBayes(kinds=KINDS, bins=[30, 40]).fit(X, Y)))
    next(part for part in document["statistics"] if "bin_edges" in part).update(damage)
    with pytest.raises(InputError, match="damaged"):
        saved_model.loads(json.dumps(document).encode())


def test_rare_values_are_counted():
    table = pd.DataFrame({
        "town": ["Leeds"] * 20 + ["Ayr"] * 19 + ["Wick"],
        "note": ["paid late"] * 37 + ["smith", "jones", "paid"],
        "pay": [1.5] * 36 + [2, 3, 4, 5],
        "age": range(40),
    })  # fmt: skip
    kinds = {"town": "categorical", "note": "text", "pay": "parzen", "age": "binned"}
    rare = Rare.of(NaiveBayes(kinds=kinds).fit(table, [*"ab"] * 20).fitted_model())
    assert (rare.names, rare.numbers) == ({"town": 2, "note": 2}, {"pay": 4})
    assert rare_in_words({**rare.names, **rare.numbers}) == (
        "Its predictions need 8 values seen under 20 times: "
        "4 in 'pay', 2 in 'town' and 2 in 'note'."
    )


def test_the_command_keeps_everything_only_if_asked(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    X[["age", "weight"]].assign(label=Y).to_csv("table.csv", index=False)
    words = ["fit", "table.csv", "--target", "label", "--kind", "age=binned"]
    assert main([*words, "-o", "whole.json", "--everything"]) == 0
    assert "values seen under" not in capsys.readouterr().err
    assert main([*words, "--kind", "weight=parzen", "-o", "model.json"]) == 0
    assert f"need {X.weight.nunique()} values seen under 20 times" in capsys.readouterr().err
    assert '"bin_edges"' in Path("model.json").read_text(encoding="utf-8")
    assert NaiveBayes.load("whole.json").with_settings(bins=3).kinds_["age"] == "binned"


def shops(**settings):
    names = ["Leeds"] * 40 + ["York"] * 30 + ["7"] * 20 + ["leeds", "007", "Ayr", "Ayr"]
    table = pd.DataFrame({"shop": names + [f"kiosk{at % 9}" for at in range(26)]})
    labels = np.random.default_rng(0).choice([*"ab"], len(table))
    return NaiveBayes(kinds={"shop": "categorical"}, min_rows=20, **settings).fit(table, labels)


SHOPS = pd.DataFrame({"shop": ["Leeds", "leeds", "LEEDS", "007", "7", "Ayr", "kiosk1", "x", None]})


@pytest.mark.parametrize("pool", [None, {"shop": {"north": ["Ayr", "york", "Wick"]}}])
@pytest.mark.parametrize("change", [{}, {"smoothing": 0}, {"min_rows": 35}, {"pool": {}}])
def test_categories_that_count_as_one_lose_their_names(pool, change):
    model = shops(pool=pool)
    assert b"kiosk" not in saved_bytes(model)
    loaded = reopened(reopened(model))
    assert_same(model.with_settings(**change), loaded.with_settings(**change), SHOPS)
    # These two would otherwise be taken for Leeds and for 7.
    assert {"leeds", "007"} < set(statistic_of(model, "shop")["values"])


def test_rare_categories_that_come_again_are_no_drift():
    rows = ["Leeds"] * 40 + ["York"] * 30 + ["7"] * 20 + ["kiosk1", "kiosk2", "kiosk3"] * 10
    assert drift(reopened(shops()), pd.DataFrame({"shop": rows})).psi[0] < 0.01


def test_what_needs_the_rare_categories_says_so():
    loaded = reopened(shops())
    for change in ({"min_rows": 2}, {"pool": {"shop": {"north": ["Ayr", "York"]}}}):
        with pytest.raises(InputError, match=NEEDS):
            loaded.with_settings(**change)
    with pytest.raises(InputError, match=NEEDS):
        loaded.partial_fit(SHOPS, ["a"] * len(SHOPS))
