import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from nbviz import InputError, NaiveBayes, load_example
from tests.tables import KINDS, WEIGHTED, mixed

X = pd.DataFrame({"a": list("ppppqqqq"), "b": list("uuuvuvvv")})
Y = list("yyynnyyn")


def logs(row, **settings):
    return NaiveBayes(**settings).fit(X, Y).explain(row).log_likelihood


def test_a_pair_is_observed_over_expected():
    # Of the 5 rows of y, 3 have p and 3 have u, and 3 have both. Of the 3 of n: 1, 1 and 0.
    found = logs({"a": "p", "b": "u"}, pairs=[("a", "b")], smoothing=0.5).loc["a × b"]
    np.testing.assert_allclose(np.exp(found), [0.5 / (1 / 3 + 0.5), 3.5 / (9 / 5 + 0.5)])


@pytest.mark.parametrize("row", [{"a": "p"}, {"a": "p", "b": None}, {"a": "p", "b": "new"}])
def test_a_missing_or_unseen_value_silences_the_pair(row):
    assert logs(row, pairs=[("a", "b")]).loc["a × b"].tolist() == [0, 0]


def test_two_features_and_their_pair_give_the_share_in_the_cell():
    table = load_example("titanic")
    cells, y = table[["sex", "pclass"]], table["survived"]
    model = NaiveBayes(pairs=[("sex", "pclass")], smoothing=0).fit(cells, y)
    expected = (y == model.classes_[1]).groupby([cells.sex, cells.pclass]).transform("mean")
    np.testing.assert_allclose(model.predict_proba(cells)[:, 1], expected)


def test_numbers_are_cut_at_the_pairs_edges_with_the_outer_cells_open():
    numbers, y = (
        pd.DataFrame({"n": [1, 17.9, 18, 90, 5, 40.0], "b": list("uuvvvu")}),
        [0] * 4 + [1] * 2,
    )
    model = NaiveBayes(kinds={"n": "gaussian"}, pairs={("n", "b"): ([18], None)}).fit(numbers, y)
    for value, seen in ((-1e9, 2), (17.99, 2), (18, 0), (1e9, 0)):
        found = model.explain({"n": value, "b": "u"}).log_likelihood.at["n × b", 0]
        assert found == pytest.approx(np.log((seen + 1) / (2 * 2 / 4 + 1)))


def test_the_cap_comes_before_the_weight_and_lifts_a_veto():
    # At λ = 0, p with u is 0 / (1 / 3) for n, and 3 / 1.8 for y.
    settings = {"pairs": [("b", "a")], "smoothing": 0, "weights": {("a", "b"): 0.5}}
    assert logs({"a": "p", "b": "u"}, **settings).at["b × a", "n"] == -np.inf
    found = logs({"a": "p", "b": "u"}, **settings, cap=10).loc["b × a"]
    np.testing.assert_allclose(np.exp(found), np.sqrt([3 / 1.8 / 10, 3 / 1.8]))


def test_a_weight_of_zero_undoes_a_veto():
    model = NaiveBayes(pairs=[("a", "b")], smoothing=0, weights={("a", "b"): 0}).fit(X, Y)
    np.testing.assert_allclose(
        model.predict_proba(X), NaiveBayes(smoothing=0).fit(X, Y).predict_proba(X)
    )


def test_a_word_is_capped_before_its_count_multiplies_it():
    texts = pd.DataFrame({"t": ["good good good bad", "bad bad bad bad"]})
    model = NaiveBayes(kinds={"t": "text"}, cap=2, weights={"t": 0.5}).fit(texts, ["a", "b"])
    # "good" is 4 / 6 against 1 / 6, which the cap makes 2 to 1.
    first, second = model.predict_proba(pd.DataFrame({"t": ["good good good"]}))[0]
    assert first / second == pytest.approx(2 ** (3 * 0.5))


def test_a_class_without_rows_does_not_set_the_cap():
    rows, new = [[0.0], [0.2], [10.0], [10.2]], [[5.0]]
    known = NaiveBayes("gaussian", cap=50).partial_fit(rows, list("aabb"), classes=list("abc"))
    np.testing.assert_allclose(known.predict_proba(new), [[50 / 51, 1 / 51, 0]])


def test_copies_at_a_half_equal_the_feature_once():
    table, y = mixed()
    twice = NaiveBayes(weights={"height": 0.5, "copy": 0.5})
    both, once = table[["height"]].assign(copy=table.height), table[["height"]]
    expected = NaiveBayes().fit(once, y).predict_proba(once)
    np.testing.assert_allclose(twice.fit(both, y).predict_proba(both), expected)


def test_each_column_of_counts_has_its_own_weight():
    counts = pd.DataFrame({"u": [3, 1], "v": [1, 3]})
    model = NaiveBayes("multinomial", weights={"u": 0.5, "v": 2}).fit(counts, [0, 1])
    shares = np.log([[4 / 6, 2 / 6], [2 / 6, 4 / 6]])
    expected = softmax(shares @ [0.5 * 3, 2 * 1])
    np.testing.assert_allclose(model.predict_proba(counts[:1])[0], expected)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"weights": {"age": -1}}, "weight of 'age' must be a finite number, 0 or more"),
        ({"weights": {"age": float("nan")}}, "weight of 'age'"),
        ({"weights": {"agee": 1}}, "no feature 'agee'.*Did you mean 'age'"),
        ({"weights": {("age", "colour"): 1}}, "no pair of 'age' and 'colour'"),
        ({"weights": 0.5}, "weights must map"),
        ({"cap": 0.5}, "cap must be a number, 1 or more"),
        ({"pairs": [("colour", "remark")]}, "'remark' is text"),
        ({"pairs": [("colour", "nope")]}, "no feature 'nope'"),
        ({"pairs": [("colour", "colour")]}, "two different features"),
        ({"pairs": ("colour", "age")}, "two by two"),
        (
            {"pairs": [("age", "colour")]},
            r"pairs=\{\('age', 'colour'\): \(\[18, 40, 65\], None\)\}",
        ),
        ({"pairs": {("age", "colour"): ([40, 18], None)}}, "numbers that increase"),
        ({"pairs": {("age", "colour"): [18, 40, 65]}}, "its edges, or None"),
        ({"pairs": {("age", "colour"): ([18], [1])}}, "'colour' cannot be cut at edges"),
    ],
)
def test_a_bad_argument_names_its_cause(settings, cause):
    with pytest.raises(InputError, match=cause):
        NaiveBayes(kinds=KINDS, **settings).fit(*mixed())


def test_a_grid_past_the_limit_is_refused():
    wide = pd.DataFrame({"a": np.arange(400).astype(str), "b": np.arange(400).astype(str)})
    with pytest.raises(InputError, match="400 × 400 cells, and the limit is 100,000"):
        NaiveBayes(kinds=dict.fromkeys("ab", "categorical"), pairs=[("a", "b")]).fit(
            wide, [0, 1] * 200
        )


def test_a_pair_goes_and_comes_back_without_rows_but_a_new_one_needs_them():
    table, y = mixed()
    model = NaiveBayes(kinds=KINDS, **WEIGHTED).fit(table, y)
    single = {name: w for name, w in WEIGHTED["weights"].items() if isinstance(name, str)}
    without = model.with_settings(pairs=None)
    expected = NaiveBayes(kinds=KINDS, weights=single, cap=4, gaps=WEIGHTED["gaps"]).fit(table, y)
    np.testing.assert_allclose(without.predict_proba(table), expected.predict_proba(table))
    np.testing.assert_array_equal(
        without.with_settings(**WEIGHTED).predict_proba(table), model.predict_proba(table)
    )
    with pytest.raises(InputError, match="needs the rows"):
        model.with_settings(pairs={("colour", "age"): (None, [30])})


def test_a_pair_is_off_while_one_of_its_columns_is():
    with pytest.warns(UserWarning, match="a × b: left out"):
        model = NaiveBayes(kinds={"b": "ignore"}, pairs=[("a", "b")]).fit(X, Y)
    np.testing.assert_allclose(
        model.predict_proba(X), NaiveBayes().fit(X[["a"]], Y).predict_proba(X)
    )


@pytest.mark.parametrize("changes", [{}, {"pairs": None}, {"kinds": {"height": "ignore"}}])
def test_it_is_saved_whole_and_goes_on_counting(changes, tmp_path):
    table, y = mixed()
    model = NaiveBayes(kinds=KINDS, **WEIGHTED).fit(table[:30], y[:30]).with_settings(**changes)
    model.save(tmp_path / "model.json", everything=True)
    loaded = NaiveBayes.load(tmp_path / "model.json")
    np.testing.assert_array_equal(loaded.predict_log_proba(table), model.predict_log_proba(table))
    loaded.partial_fit(table[30:], y[30:])
    whole = NaiveBayes(kinds=KINDS, **WEIGHTED).fit(table, y)
    restored = loaded.with_settings(kinds=KINDS, **WEIGHTED)
    np.testing.assert_allclose(restored.predict_proba(table), whole.predict_proba(table), atol=1e-9)
