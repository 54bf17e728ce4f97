from itertools import product

import numpy as np
import pandas as pd
import pytest

from nbviz import InputError, NaiveBayes, flips, load_example
from nbviz.analysis.explain.sensitivity import against_smoothing, break_even

KINDS = {"g": "gaussian", "p": "parzen", "b": "binned", "c": "categorical", "n": "categorical"}
KINDS |= {"k1": "counts", "k2": "counts"}


def generated(classes, seed):
    random = np.random.default_rng(seed)
    y = np.arange(90) % classes
    curves = {name: random.normal(y, 0.5 + y / 2) for name in "gpb"}
    words = np.array(list("uvwx"))[(y + random.integers(0, 3, 90)) % 4]
    counts = {"k1": random.poisson(1 + y), "k2": random.poisson(3 - y)}
    return pd.DataFrame({**curves, "c": words, "n": y + random.integers(0, 4, 90), **counts}), y


def assert_all_flip(model, row, found):
    before = model.predict(pd.DataFrame([row]))[0]
    for _, option in found.groupby("option"):
        changed = pd.DataFrame([row | dict(zip(option.feature, option.value, strict=True))])
        after = model.predict(changed)[0]
        assert before != after == option.prediction.iloc[0]
        probability = model.predict_proba(changed)[0, list(model.classes_).index(after)]
        assert option.probability.iloc[0] == pytest.approx(probability)


@pytest.mark.parametrize(
    ("classes", "settings"),
    [
        (2, {}),
        (3, {}),
        (3, {"smoothing": 0}),
        (2, {"costs": [[0, 1], [6, 0]], "temperature": 2}),
        (3, {"costs": [[0, 1, 9], [2, 0, 2], [9, 1, 0]]}),
    ],
)
def test_every_flip_flips_and_brute_force_finds_none_nearer(classes, settings):
    X, y = generated(classes, seed=classes)
    model, singles = NaiveBayes(kinds=KINDS, **settings).fit(X, y), 0
    for row in X.head(10).to_dict("records"):
        found = flips(model, row)
        assert_all_flip(model, row, found)
        alone = found.drop_duplicates("option", keep=False).set_index("feature").value
        before = model.predict(pd.DataFrame([row]))[0]
        for name in X:
            tried = np.unique(X[name])
            if name in "gpb":
                tried = np.linspace(tried[0], tried[-1], 3001)
            elif KINDS[name] == "counts":
                tried = np.arange(tried[0], tried[-1] + 1)
            flipping = tried[model.predict(pd.DataFrame(row | {name: tried})) != before]
            assert name in alone or not len(flipping)
            if name in alone and name != "c" and len(flipping):
                value, singles = float(alone[name]), singles + 1
                assert X[name].min() <= value <= X[name].max()
                assert abs(value - row[name]) <= np.abs(flipping - row[name]).min() + 1e-6
    assert singles >= 10


def test_two_equal_bell_curves_flip_halfway_between_their_means():
    curves = {"x": {"a": (0, 1), "b": (3, 1)}}
    model = NaiveBayes.from_parameters({"a": 0.5, "b": 0.5}, gaussian=curves)
    assert flips(model, {"x": 0}).value.item() == pytest.approx(1.5, abs=2e-6)


def test_a_class_that_wins_only_on_a_sliver_is_found():
    X = pd.DataFrame({"x": [0, 20, 50, 80, 100, 33.3333, 33.3333]})
    model = NaiveBayes("gaussian").fit(X, list("aaaaabb"))
    found = flips(model, {"x": 90})
    assert found.value.item() == pytest.approx(33.3333, abs=0.01)
    assert_all_flip(model, {"x": 90}, found)


def test_a_combination_is_as_short_as_brute_force_allows_and_respects_locks():
    table = {"a": {"on": 0.8, "off": 0.2}, "b": {"on": 0.2, "off": 0.8}}
    model = NaiveBayes.from_parameters({"a": 0.5, "b": 0.5}, dict.fromkeys("vwxyz", table))
    row = dict.fromkeys("vwxyz", "on")
    every = pd.DataFrame(product(["on", "off"], repeat=5), columns=list(row))
    fewest = (every == "off").sum(axis=1)[model.predict(every) == "b"].min()
    found = flips(model, row, locked=["v", "w"])
    assert list(found.option) == [1] * fewest
    assert set(found.feature) == set("xyz")
    assert_all_flip(model, row, found)
    assert flips(model, row, locked=["v", "w", "x"]).empty


def test_a_text_flips_by_one_word():
    table = load_example("manning")
    model = NaiveBayes(kinds={"text": "text"}, smooth_prior=False).fit(
        table[["text"]], table.in_china
    )
    row = {"text": "Chinese Chinese Chinese Tokyo Japan"}
    found = flips(model, row)
    assert found.value.item() == "Tokyo Japan"
    assert_all_flip(model, row, found)


def test_a_wrong_lock_is_refused():
    X, y = generated(2, 0)
    with pytest.raises(InputError):
        flips(NaiveBayes().fit(X, y), X.iloc[0], locked=["nothing"])


@pytest.mark.parametrize(("costs", "odds"), [(None, 1 / 4), ([[0, 1], [3, 0]], 3 / 4)])
def test_the_prior_breaks_even_where_it_cancels_the_likelihood_ratio_and_the_costs(costs, odds):
    table = {"x": {"a": {"on": 0.8, "off": 0.2}, "b": {"on": 0.2, "off": 0.8}}}
    model = NaiveBayes.from_parameters({"a": 0.5, "b": 0.5}, table).with_settings(costs=costs)
    assert break_even(model.explain({"x": "on"})) == (pytest.approx(np.log(odds)), 1)


def test_the_posterior_against_smoothing_has_li_hangs_two_answers():
    table = load_example("lihang")
    model = NaiveBayes("categorical").fit(table[["X1", "X2"]], table.Y)
    verdict = against_smoothing(model.explain({"X1": 2, "X2": "S"}), [0, 1])
    assert verdict.posterior[0] == pytest.approx([3 / 4, 28 / 43])


def test_a_count_flips_as_far_as_training_reached_after_merging_and_saving(tmp_path):
    X = pd.DataFrame({"u": [1, 1, 1, 9, 1, 1, 1, 1], "v": [3, 3, 3, 3, 4, 4, 4, 4]})
    y = list("aaaabbbb")
    model = NaiveBayes("multinomial", smoothing=0).fit(X[::2], y[::2])
    model.partial_fit(X[1::2], y[1::2]).save(tmp_path / "model.json")
    # Each u is worth 0.5 / 0.2 for a, and each v 0.8 / 0.5 for b. 2.5⁶ < 1.6¹² < 2.5⁷.
    found = flips(NaiveBayes.load(tmp_path / "model.json"), {"u": 1, "v": 12}, locked="v")
    assert found.value.item() == 7
    # One v would flip this row, but training never had fewer than 3.
    assert flips(model, {"u": 1, "v": 4}, locked="u").empty


def test_fractions_that_sum_to_whole_numbers_stay_fractions():
    X = pd.DataFrame({"u": [0.5, 2.5, 0.5, 0.5], "v": [0.5, 0.5, 1.5, 1.5]})
    model = NaiveBayes("multinomial", smoothing=0).fit(X, list("aabb"))
    # u and v are worth 3 to 1 for opposite classes, so they break even where they are equal.
    assert flips(model, {"u": 0.5, "v": 1.25}, locked="v").value.item() == pytest.approx(1.25)


def test_the_nearest_flip_comes_first():
    # The log odds of a are (0.5 − far) + (4.5 − 3 near), which is 1.5 in this row.
    curves = {"far": {"a": (0, 1), "b": (1, 1)}, "near": {"a": (0, 1), "b": (3, 1)}}
    model = NaiveBayes.from_parameters({"a": 0.5, "b": 0.5}, gaussian=curves)
    nearest_first = flips(model, {"far": 0.5, "near": 1})
    assert nearest_first.feature.tolist() == ["near", "far"]
    assert nearest_first.value.tolist() == pytest.approx([1.5, 2], abs=1e-5)


def test_a_date_is_not_moved_away_from_its_own_parts():
    when = pd.DataFrame({"when": pd.date_range("2024-01-01", periods=200)})
    late = np.arange(200) >= 100
    row = {"when": pd.Timestamp("2024-04-05")}
    alone = NaiveBayes(kinds={"when": "gaussian"}).fit(when, late)
    assert list(flips(alone, row).feature) == ["when"]
    with_parts = NaiveBayes(kinds={"when": "gaussian"}, dates=["when"]).fit(when, late)
    assert list(flips(with_parts, row).feature) == ["when (month)"]
