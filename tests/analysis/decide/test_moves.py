import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from nbviz import InputError, NaiveBayes, flips, moves
from tests.tables import KINDS, WEIGHTED, mixed, subscribers, with_codes

LEVERS = {
    "colour": ["b", "g"],
    "height": [lambda height: height - 1, 0.25],
    "weight": [lambda weight: 0.9 * weight],
    "age": [28],
    "visits": [lambda visits: visits + 1, 0],
    "remark": ["good bad"],
    "faults": [None],
}


def assert_as_trying_every_move(model, X, towards, levers, **more):
    at = list(model.classes_).index(towards)
    before = model.predict_proba(X)[:, at]
    tried = [
        model.predict_proba(X.assign(**{name: change(X[name]) if callable(change) else change}))
        for name, changes in levers.items()
        for change in changes
    ]
    found = moves(model, X, towards, levers, **more)
    assert list(found) == ["feature", "value", "before", "after"]
    assert found.index.equals(X.index)
    np.testing.assert_allclose(found["before"], before, atol=1e-12)
    best = np.max([before, *(shares[:, at] for shares in tried)], axis=0)
    np.testing.assert_allclose(found["after"], best, atol=1e-9)
    stays = found["feature"].isna()
    assert not stays[best > before + 1e-9].any()
    assert found["value"][stays].isna().all()
    for name, made in found.groupby("feature"):
        rows = X.loc[made.index].assign(**{name: made["value"].infer_objects()})
        np.testing.assert_allclose(model.predict_proba(rows)[:, at], made["after"], atol=1e-9)
        assert not (made["value"] == X.loc[made.index, name]).any()
    return found


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "settings",
    [{}, WEIGHTED | {"temperature": 2}, {"smoothing": 0}, WEIGHTED | {"smoothing": 0, "cap": None}],
    ids=["plain", "weighted", "vetoes", "both"],
)
def test_the_best_move_equals_trying_every_one(classes, settings):
    X, y = mixed(classes=classes, rows=40)
    model = NaiveBayes(kinds=KINDS, **settings).fit(X, y)
    new = mixed(seed=1, classes=classes, rows=80)[0].set_axis(np.arange(80)[::-1] * 3)
    found = assert_as_trying_every_move(model, new, "class 0", LEVERS)
    assert found["feature"].nunique() > 1
    for name, changes in LEVERS.items():  # One that rules a class out would hide the others.
        assert_as_trying_every_move(model, new, "class 0", {name: changes})


def test_a_long_table_with_a_vast_term_is_as_exact_in_every_block():
    random = np.random.default_rng(0)
    y = np.arange(70_000) % 2
    X = pd.DataFrame({"x": random.normal(y), "spike": y * random.normal(size=len(y))})
    model = NaiveBayes("gaussian").fit(X, y)  # One class has no spread, and so logs near −10⁹.
    assert_as_trying_every_move(model, X, 0, {"spike": [0.0], "x": [lambda x: x - 1]})


def test_a_date_moves_with_its_parts_or_by_one_of_them():
    when = pd.date_range("2024-01-01", periods=140)
    X = pd.DataFrame({"when": when, "x": np.arange(140) % 5 / 3})
    model = NaiveBayes(dates=["when"]).fit(X, (when.day_of_week > 4) ^ (np.arange(140) % 9 == 0))
    later = {"when": [lambda day: day + pd.Timedelta(days=1)]}
    assert_as_trying_every_move(model, X, True, later)
    assert_as_trying_every_move(model, X, True, later | {"x": [0.5]})
    found = moves(model, X, True, {"when (weekday)": ["Sunday"]})
    assert found["feature"].notna().tolist()[:7:6] == [True, False]  # A Monday, and a Sunday.
    expected = model.predict_proba(X.assign(**{"when (weekday)": "Sunday"}))[0, 1]
    assert found["after"][0] == pytest.approx(expected)


def test_a_function_leaves_a_code_and_an_absent_column_alone():
    X, y = with_codes()
    model, older = NaiveBayes(gaps=["age"]).fit(X, y), {"age": [lambda age: age + 5]}
    found = moves(model, X, "good", older)
    assert found["feature"].notna().equals(X["age"].between(0, 200))
    assert moves(model, X[["home"]], "bad", older)["feature"].isna().all()


def test_a_sparse_matrix_of_counts_is_moved_by_position():
    counts = np.array([[3, 0, 1], [2, 0, 0], [0, 2, 1], [1, 4, 0]])
    model = NaiveBayes("multinomial").fit(sparse.csr_array(counts), list("aabb"))
    found = moves(model, sparse.csr_array(counts), "b", {1: [lambda times: times + 2]})
    expected = model.predict_proba(counts + np.array([0, 2, 0]))[:, 1]
    np.testing.assert_allclose(found["after"], expected)


def test_no_move_makes_categories_meet_that_never_do():
    X, y = subscribers()
    model, levers = NaiveBayes().fit(X, y), {"support": ["no internet", "yes"]}
    with pytest.warns(UserWarning, match="no internet with internet = (fibre|dsl)"):
        found = moves(model, X, "stays", levers)
    expected = np.where(X["support"] == "no", "yes", None)
    assert found["value"].tolist() == expected.tolist()
    one = X[(X["internet"] == "fibre") & (X["support"] == "no")].head(1)
    assert moves(model, one, "stays", levers, training=X)["value"].item() == "yes"
    swap = {"support": [lambda support: support.replace("no", "no internet")]}
    assert moves(model, X, "stays", swap)["feature"].isna().all()


@pytest.mark.parametrize(("rows", "offered"), [(9, True), (10, False)])
def test_categories_are_strangers_from_five_expected_rows(rows, offered):
    # Independence expects rows × rows / (2 × rows) in each empty cell.
    X = pd.DataFrame({"a": ["p", "q"] * rows, "b": ["r", "s"] * rows})
    model = NaiveBayes(kinds={"a": "categorical", "b": "categorical"}).fit(X, [0, 1] * rows)
    assert moves(model, X, 1, {"a": ["q"]})["feature"].notna().any() == offered


def test_flips_keep_to_the_levers_and_to_categories_that_meet():
    X, y = subscribers()
    model = NaiveBayes().fit(X, y)
    row = {"internet": "fibre", "support": "no", "contract": "monthly", "charge": 70.0}
    assert "no internet" in set(flips(model, row)["value"])
    assert not {"no internet", "none"} & set(flips(model, row, training=X)["value"])
    steps = [lambda charge, off=off: charge - off for off in (60, 1, 45)]
    found = flips(model, row, levers={"charge": steps})
    flipping = model.predict(pd.DataFrame(row | {"charge": [69.0, 25.0]})).tolist()
    assert (flipping, found["value"].tolist()) == (["leaves", "stays"], [25])


@pytest.mark.parametrize(
    ("towards", "levers", "why"),
    [
        ("stay", {}, "no class 'stay'"),
        ("stays", ["contract"], "must map columns"),
        ("stays", {"contrakt": ["yearly"]}, "Did you mean 'contract'"),
        ("stays", {"contract": ["yerly"]}, "Did you mean 'yearly'"),
        ("stays", {"charge": ["-10%"]}, "holds numbers"),
        ("stays", {"charge": [lambda charge: 1]}, "one value for each"),
    ],
)
def test_a_slip_is_refused(towards, levers, why):
    X, y = subscribers()
    with pytest.raises(InputError, match=why):
        moves(NaiveBayes().fit(X, y), X, towards, levers)


def test_no_lever_and_no_row_give_no_move():
    X, y = subscribers()
    model = NaiveBayes().fit(X, y)
    assert moves(model, X, "stays", {})["feature"].isna().all()
    assert moves(model, X[:0], "stays", {"contract": "yearly", "charge": abs}).shape == (0, 4)


def test_a_move_far_beyond_the_training_range_gets_a_warning():
    X, y = subscribers()
    model = NaiveBayes().fit(X, y)
    for change in (500, lambda charge: charge + 1000):
        with pytest.warns(UserWarning, match="charge: a move takes it far beyond"):
            moves(model, X, "stays", {"charge": [change]})
    with warnings.catch_warnings(action="error"):
        moves(model, X, "stays", {"charge": [50, lambda charge: 0.9 * charge]})
