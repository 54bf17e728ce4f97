import io

import pandas as pd
import pytest

from nbviz import NaiveBayes, points, region_grid
from nbviz.table.reader import read
from nbviz.table.scales import Scale
from tests.tables import HAPPINESS, INCOMES, survey

IN_ORDER = [
    INCOMES,
    HAPPINESS,
    ["Under 18", "18-24", "25–34", "65+"],
    ["<5k", "5-20k", "20k to 1m", "over 1m"],
    ["none", "1", "2", "3", "more than 3"],
    ["$9,000", "$10,000 to $19,999", "$20,000 and over"],
    ["less than 6 months", "6 months", "1 year", "2 years"],
    ["-5", "-1", "0.5", "10"],
    ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"],
    ["very unlikely", "somewhat unlikely", "somewhat likely", "very likely"],
    ["Very dissatisfied", "Dissatisfied", "Neutral", "Satisfied", "Very satisfied"],
    ["Not at all likely", "Not very likely", "Neutral", "Somewhat likely", "Very likely"],
    ["not good", "fair", "good"],
    ["Very_Low", "Low", "Medium", "High", "Very_High"],
    ["poor", "fair", "good", "very good", "excellent"],
    ["never", "rarely", "sometimes", "often", "always"],
    ["XS", "S", "M", "L", "XL"],
    ["Jan", "Feb", "Mar", "Dec"],
    ["低", "中", "高"],
]


@pytest.mark.parametrize("values", IN_ORDER, ids=lambda values: values[0])
def test_an_order_is_read_from_numbers_or_from_a_common_scale(values):
    assert Scale.of(sorted(values)).steps == tuple(values)


@pytest.mark.parametrize(
    "values",
    [
        ["red", "green", "blue"],
        ["low", "high", "Paris"],
        ["2 doors", "4 seats"],
        ["M", "F"],
        ["3 m", "6 m", "1 y"],
        ["500-999", "1.000-1.999"],
        ["1a", "2b", "3c"],
        [str(code) for code in range(10001, 10040)],
    ],
)
def test_other_values_have_none(values):
    assert not Scale.of(values)


def test_what_is_no_answer_comes_last_and_joins_no_neighbour():
    names = ["Don't know", "high", "low", "medium", "Refused", "very high"]
    groups = Scale.of(names).grouped(names, [1, 5, 50, 40, 1, 6], 4)
    assert groups == [
        ("low", [2]),
        ("medium", [3]),
        ("high to very high", [1, 5]),
        ("2 others", [0, 4]),
    ]


def test_a_grid_pools_the_poorest_with_their_neighbours():
    table = survey()
    grid = region_grid(table[["income", "age"]], table.happy, "income", "age", 5)
    assert grid.labels[0] == ("up to $4999", *INCOMES[4:])
    assert grid.sizes[0].sum() == table.income.isin(INCOMES[:4]).sum()


def test_a_declared_order_is_shown_and_saved_and_changes_no_probability(tmp_path):
    plain = pd.DataFrame({"rank": ["cook", "mate", "boss"] * 4, "y": ["out", "in", "in"] * 4})
    orders = {"rank": ["cook", "mate", "boss"], "y": ["out", "in"]}
    table = plain.astype({name: pd.CategoricalDtype(own, True) for name, own in orders.items()})
    model, usual = (NaiveBayes().fit(each[["rank"]], each.y) for each in (table, plain))
    assert points(model, "in").value.tolist()[1:] == orders["rank"]
    assert model.classes_.tolist() == ["in", "out"]
    assert (model.predict_proba(plain[["rank"]]) == usual.predict_proba(plain[["rank"]])).all()
    model.save(tmp_path / "model.json")
    assert NaiveBayes.load(tmp_path / "model.json").fitted_model().names.shown == ("out", "in")
    declared = read(io.BytesIO(table.to_parquet())).orders
    assert declared == {name: tuple(own) for name, own in orders.items()}
    assert read(io.BytesIO(plain.astype("category").to_parquet())).orders == {}
