import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

from nbviz import NaiveBayes, dependence, load_example
from nbviz.errors import NoteWarning


def strengths(X, y, **options):
    found = dependence(NaiveBayes(**options), X, y)
    return {(pair.a, pair.b): pair.strength for pair in found.itertuples()}


@pytest.mark.parametrize("column", ["island", "sex", "bill_depth_mm"])
def test_a_duplicated_column_ranks_first(column):
    table = load_example("penguins")
    X = table.drop(columns="species").assign(copy=table[column])
    found = dependence(NaiveBayes(), X, table["species"])
    assert found.iloc[0, :3].tolist() == [column, "copy", 1]
    assert found["strength"].is_monotonic_decreasing
    assert found["strength"].between(0, 1).all()
    assert len(found) == 8 * 7 / 2


def test_a_copy_outranks_a_feature_that_is_merely_implied():
    town = np.random.default_rng(0).integers(0, 8, 400)
    X = pd.DataFrame({"land": town // 4, "town": town, "renamed": [f"t{7 - t}" for t in town]})
    found = strengths(X, np.arange(400) % 2)
    assert set(found.values()) == {1}
    assert next(iter(found)) == ("town", "renamed")


def test_strength_is_cramers_v_pooled_over_the_classes_less_chance():
    random = np.random.default_rng(0)
    a, y = random.integers(0, 3, 500), random.integers(0, 2, 500)
    b = np.where(random.random(500) < 0.4, a, random.integers(0, 4, 500))
    X = pd.DataFrame({"a": a, "b": b}).mask(random.random((500, 2)) < 0.1)
    tables = [pd.crosstab(own["a"], own["b"]).to_numpy() for _, own in X.groupby(y)]
    chi = sum(chi2_contingency(table).statistic for table in tables)
    chance = sum(6 * table.sum() / (table.sum() - 1) for table in tables)
    ceiling = sum(2 * table.sum() for table in tables)
    assert strengths(X, y)["a", "b"] == pytest.approx(((chi - chance) / (ceiling - chance)) ** 0.5)


def test_dependence_through_the_class_alone_does_not_count():
    random = np.random.default_rng(0)
    y = random.integers(0, 2, 4000)
    X = pd.DataFrame(random.normal(size=(4000, 2)) + 10 * y[:, None], columns=["a", "b"])
    X["many"] = [f"v{at}" for at in random.integers(0, 15, 4000) + 3 * y]
    assert X["a"].corr(X["b"]) > 0.95
    assert max(strengths(X, y).values()) < 0.06


def test_opposite_slopes_in_the_classes_do_not_cancel():
    table = load_example("xor")
    assert abs(table["x"].corr(table["y"])) < 0.1
    assert strengths(table[["x", "y"]], table["colour"])["x", "y"] > 0.5


def test_any_mix_of_kinds():
    random = np.random.default_rng(0)
    size, y = random.normal(size=600), np.arange(600) % 2
    X = pd.DataFrame({"size": size, "sign": np.where(size > 0, "up", "down")})
    X["note"] = np.where(size > 0, "it is big", "it is")
    found = strengths(X, y, kinds={"note": "text"})
    assert found["size", "sign"] > 0.9
    assert found["sign", "“big” in note"] == 1
    assert found["sign", "“it” in note"] == 0


def test_limits_are_announced_and_one_feature_has_no_pairs():
    X, y = np.random.default_rng(0).normal(size=(200, 6)), np.arange(200) % 2
    with pytest.warns(NoteWarning, match="3 most telling of 6|sample of 100 of the 200") as caught:
        assert len(dependence(NaiveBayes(), X, y, most_features=3, most_rows=100)) == 3
    assert len(caught) == 2
    assert dependence(NaiveBayes(), X[:, :1], y).empty
