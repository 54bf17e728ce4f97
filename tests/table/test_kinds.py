import numpy as np
import pandas as pd
import pytest

from nbviz import InputError, NaiveBayes, load_example
from nbviz.table.columns import Column
from nbviz.table.features import Features
from nbviz.table.kinds import guess_kind, looks_like_label
from nbviz.table.names import Vocabulary
from nbviz.table.target import (
    cut_into_classes,
    equal_cuts,
    find_column,
    guess_target,
    looks_continuous,
    match_labels,
)
from nbviz.table.words import Splitter

ROWS = 40
RANDOM = np.random.default_rng(0)
COLUMNS = {  # Values, then their kind under auto, categorical, gaussian and multinomial.
    "word": (["a", "b"] * 20, "categorical categorical ignore ignore"),
    "flag": ([True, False] * 20, "categorical categorical ignore ignore"),
    "store_id": ([101, 102, 307, 408] * 10, "categorical categorical ignore ignore"),
    "length": (RANDOM.uniform(1, 2, ROWS), "gaussian binned gaussian counts"),
    "change": (RANDOM.normal(size=ROWS), "gaussian binned gaussian ignore"),
    "price": (np.arange(ROWS) ** 2, "gaussian binned gaussian counts"),
    "stars": ([1, 2, 3, 4, 5] * 8, "categorical categorical gaussian counts"),
    "gain": ([0] * 21 + [*range(100, 119)], "binned binned gaussian counts"),
    "half": ([0] * 20 + [*range(100, 120)], "gaussian binned gaussian counts"),
    "remark": ([f"we liked dish {n}" for n in range(ROWS)], "text ignore ignore text"),
    "评论": ([f"第{n}次点这家外卖" for n in range(ROWS)], "text ignore ignore text"),
    "running": (RANDOM.permutation(ROWS) + 1001, "ignore ignore ignore ignore"),
    "CustomerId": (np.arange(ROWS) ** 2, "ignore ignore ignore ignore"),
    "ticket": ([f"T{n % 35}" for n in range(ROWS)], "ignore ignore ignore ignore"),
    "day": (pd.date_range("2020-01-01", periods=ROWS), "ignore ignore ignore ignore"),
    "written day": (["2020-01-01", "2021-05-06"] * 20, "ignore ignore ignore ignore"),
    "empty": ([np.nan] * ROWS, "ignore ignore ignore ignore"),
}


@pytest.mark.parametrize(
    ("at", "family"), list(enumerate(["auto", "categorical", "gaussian", "multinomial"]))
)
def test_families(at, family):
    table = pd.DataFrame({name: values for name, (values, _) in COLUMNS.items()})
    model = NaiveBayes(family).fit(table, ["x", "y"] * 20)
    assert model.kinds_ == {name: kinds.split()[at] for name, (_, kinds) in COLUMNS.items()}
    left_out = {name for name, kind in model.kinds_.items() if kind == "ignore"}
    assert left_out <= {note.column for note in model.notes_ if "because" in note.message}


def test_a_late_value_counts_as_much_as_an_early_one():
    late = pd.DataFrame({"x": [1, 2] * 2000 + [2.5]})
    assert NaiveBayes().fit(late, ["a", "b"] * 2000 + ["a"]).kinds_ == {"x": "gaussian"}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The cat, the CAT's café!", {"the": 2, "cat": 2, "s": 1, "café": 1}),
        ("好吃，好 ok了", {"好": 2, "吃": 1, "好吃": 1, "ok": 1, "了": 1}),
        ("すし 한국", {"す": 1, "し": 1, "すし": 1, "한": 1, "국": 1, "한국": 1}),
        (" … ", {}),
    ],
)
def test_words(text, words):
    matrix, vocabulary = Splitter().count(["前", text, "后"])
    counted = dict(zip(vocabulary.names, matrix.toarray()[1], strict=True))
    assert {word: count for word, count in counted.items() if count} == words


@pytest.mark.parametrize(
    ("example", "target"),
    [
        ("penguins", "species"),
        ("titanic", "survived"),
        ("watermelon", "好瓜"),
        ("wine", "cultivar"),
    ],
)
def test_the_target_is_guessed(example, target):
    assert guess_target(load_example(example)) == target


def test_a_wrong_target_name_gets_a_suggestion():
    table = load_example("penguins")
    assert find_column(table, " Species") == "species"
    with pytest.raises(InputError, match=r"no column 'specis'\. Did you mean 'species'"):
        find_column(table, "specis")


def test_a_measurement_is_cut_into_equal_classes():
    cut = cut_into_classes(values := pd.Series([*range(1, 10), None]), equal_cuts(values, 3))
    assert cut[:9].tolist() == ["1: < 4"] * 3 + ["2: [4, 7)"] * 3 + ["3: ≥ 7"] * 3
    assert cut.isna()[9]


@pytest.mark.parametrize("spelled", [int, "kind {}".format])
def test_a_column_called_label_is_the_target_even_with_many_classes(spelled):
    table = pd.DataFrame({"sex": ["f", "m"] * 90, "label": [*map(spelled, range(60))] * 3})
    assert guess_target(table) == "label"
    assert not looks_continuous(table["label"])


def test_a_coordinate_called_y_is_not_the_target():
    assert guess_target(pd.DataFrame({"y": [*range(60)] * 3, "side": ["l", "r"] * 90})) == "side"


def test_labels_match_across_a_final_full_stop():
    classes, labels = Vocabulary(["<=50K", ">50K", "etc."]), Vocabulary([">50K.", "etc", "new."])
    found, notes = match_labels(classes, labels, "income")
    assert found.tolist() == [1, 2, -1]
    assert str(notes[0]) == "income: '>50K.' is taken as the class '>50K'."


def test_numbers_too_large_to_square_are_left_out_with_the_limit_named():
    table = pd.DataFrame({"huge": [1e300, 2e300] * 2, "word": ["a", "b"] * 2})
    (note,) = NaiveBayes().fit(table, ["x", "y"] * 2).notes_
    assert "10¹⁵⁰" in note.message


@pytest.mark.parametrize(
    ("name", "low", "high", "is_id"),
    [
        ("account", 10**8, 10**9, True),
        ("account", 0, 10**9, True),
        ("policy_number", 10**5, 10**6, True),
        ("konto", 10**8, 10**9, True),
        ("revenue", 10**8, 10**9, False),
        ("views", 10**6, 10**9, False),
        ("salary", 10**4, 10**5, False),
        ("seen", 16 * 10**8, 17 * 10**8, False),  # Seconds since 1970.
    ],
)
def test_long_numbers_of_one_length_that_never_repeat_are_an_id(name, low, high, is_id):
    table = pd.DataFrame({name: np.random.default_rng(0).integers(low, high, 600)})
    kind = guess_kind(Features.of(table), name, "auto").kind
    assert kind == ("ignore" if is_id else "gaussian")


@pytest.mark.parametrize(
    ("name", "first", "is_label"),
    [
        ("education-num", 1, False),
        ("visitsNumber", 0, False),
        ("flight_number", 1, True),
        ("store", 1, True),
        ("form_number", 4000, True),
    ],
)
def test_a_number_that_may_count_or_rank_is_no_label(name, first, is_label):
    assert looks_like_label(Column(name, first + np.arange(600) % 16)) == is_label
