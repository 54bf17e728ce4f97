import json
import math

import numpy as np
import pandas as pd
import pytest

from nbviz import InputError, NaiveBayes, drift, load_example
from nbviz.analysis.decide.drift import Watch
from nbviz.errors import NoteWarning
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


@pytest.mark.parametrize("kind", ["binned", "parzen", "gaussian", "lognormal", "poisson"])
def test_numbers_have_ten_round_cells_whatever_their_kind(kind):
    line = measured(kind, np.arange(100.0, 200), [*np.arange(150.0, 250), np.nan])
    assert line["psi"] == pytest.approx(psi([10] * 10 + [0], [0] * 5 + [10] * 4 + [60, 1]))
    assert line["change"] == "values of 190 or more went from 10% to 59.4% of the rows"


def without_cells(kind, then, now):
    model = NaiveBayes(kinds={"x": kind}).fit(pd.DataFrame({"x": then}), np.arange(len(then)) % 2)
    model.fitted_model().statistics.spreads.clear()
    return drift(model, pd.DataFrame({"x": now})).iloc[0]


@pytest.mark.parametrize(("kind", "scale"), [("gaussian", np.array), ("lognormal", np.exp)])
def test_moments_give_the_shift_the_spread_and_the_gaps(kind, scale):
    line = without_cells(kind, scale([1.0, 5.0] * 50), scale([3.0, 5.0] * 15 + [np.nan] * 10))
    shift, spread = ((4 - 3) / 2) ** 2, math.log(1 / 4) ** 2 / 2
    assert line["psi"] == pytest.approx(shift + spread + psi([100, 0], [30, 10]))


@pytest.mark.parametrize("measure", [measured, without_cells])
def test_a_wider_or_narrower_spread_is_seen_and_one_outlier_is_not(measure):
    random = np.random.default_rng(0)
    then, now = random.normal(size=1000), random.normal(size=300)
    assert measure("gaussian", then, 4 * now)["changed"]
    assert measure("gaussian", then, now / 4)["changed"]
    assert not measure("gaussian", then, [*now, 1e6])["changed"]
    for _ in range(20):
        long_tailed = random.lognormal(0, 2, 1300)
        assert not measure("gaussian", long_tailed[:1000], long_tailed[1000:])["changed"]


@pytest.mark.parametrize(("rows", "chunk"), [(900, 100), (6000, 3), (90_000, 30_000)])
@pytest.mark.parametrize("weighted", [False, True])
def test_the_cells_of_a_sorted_stream_hold_their_true_shares(rows, chunk, weighted):
    values = np.sort(np.random.default_rng(0).lognormal(size=rows))
    weights = 1.0 + (values > 1) * weighted
    model = NaiveBayes(kinds={"x0": "gaussian"})
    for at in range(0, rows, chunk):
        part = slice(at, at + chunk)
        weight = weights[part] if weighted else None
        model.partial_fit(values[part, None], np.arange(chunk) % 2, sample_weight=weight)
    spread = model.fitted_model().statistics.spreads["x0"]
    true = np.bincount(spread.edges.searchsorted(values, "right"), weights) / weights.sum()
    assert spread.counts / weights.sum() == pytest.approx(true, abs=0.005)
    assert true == pytest.approx([0.1] * 10, abs=0.05)


@pytest.mark.parametrize("months", [12, 11])
def test_a_file_of_one_month_is_no_change(months):
    days = pd.Series(pd.date_range("2024-01-01", "2024-12-31").repeat(3))
    table = pd.DataFrame({"on": days, "month": days.dt.month, "OrderMonth": days.dt.month_name()})
    table["calls per month"] = table["month"]
    then = table[table["month"] <= months]
    model = NaiveBayes(dates=["on"]).fit(then, np.arange(len(then)) % 2)
    found = drift(model, table[table["month"] == 12]).set_index("feature")["changed"]
    assert found.index[found].tolist() == ["calls per month"]
    assert {"on (month)", "month", "OrderMonth"} < set(found.index)
    assert drift(model, then.assign(month=np.nan))["feature"][0] == "month"


def test_with_few_rows_it_says_that_little_could_be_seen(recwarn):
    then = np.arange(1000.0)
    measured("gaussian", then, then[::2])
    assert not recwarn
    with pytest.warns(NoteWarning, match="With so few rows"):
        assert not measured("gaussian", then, then[::40])["changed"]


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


def test_a_saved_model_keeps_its_cells_and_counts_later_rows_into_them(tmp_path):
    table = pd.DataFrame({"x": np.arange(100.0, 200), "same": 1.0, "none": np.nan})
    model = NaiveBayes(kinds=dict.fromkeys(table, "gaussian")).fit(table, np.arange(100) % 2)
    model.save(path := tmp_path / "m.json")
    document = json.loads(path.read_text())
    assert document["columns"][0]["cells"] == {"edges": [*range(110, 200, 10)], "rows": [10] * 10}
    loaded = NaiveBayes.load(path)
    pd.testing.assert_frame_equal(drift(loaded, table * 1.5), drift(model, table * 1.5))
    loaded.partial_fit(table[:20], np.arange(20) % 2)
    assert loaded.fitted_model().statistics.spreads["x"].counts.tolist() == [20, 20] + [10] * 8
    document["columns"][0]["cells"]["edges"].reverse()
    path.write_text(json.dumps(document))
    with pytest.raises(InputError, match="cells are out of order"):
        NaiveBayes.load(path)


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
