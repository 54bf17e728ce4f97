import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, fisher_exact

from nbviz import InputError, NaiveBayes, cross_validate, load_example, slices


def table(rows=1200):
    """`x` tells the class, except in the north."""
    random = np.random.default_rng(0)
    region, y = random.choice(["north", "south", "east", "west"], rows), random.random(rows) < 0.3
    x = random.normal(3 * y * (region != "north"))
    return pd.DataFrame({"x": x, "region": region}), pd.Series(y)


def test_every_figure_equals_pandas_and_scipy():
    X, y = table()
    held_out = cross_validate(NaiveBayes(), X[["x"]], y)
    rows = pd.DataFrame({"y": y, "said": held_out.predictions, "p": held_out.probabilities[True]})
    right, found = rows.y == rows.said, slices(NaiveBayes(), X[["x"]], y, by=X.region)
    assert found.value[found.worse].tolist() == ["north"] == [found.value[0]]
    for own in found.itertuples():
        part, inside = rows[X.region == own.value], X.region == own.value
        interval = binomtest(int(right[inside].sum()), len(part)).proportion_ci()
        assert (own.rows, own.accuracy, own.low, own.high) == pytest.approx(
            (len(part), right[inside].mean(), *interval)
        )
        assert (own.predicted, own.observed, own.flagged) == pytest.approx(
            (part.p.mean(), part.y.mean(), part.said.mean())
        )
        assert (own.missed, own.falsely_flagged) == pytest.approx(
            (1 - part.said[part.y].mean(), part.said[~part.y].mean())
        )
        assert own.log_loss == pytest.approx(-np.log(part.p.where(part.y, 1 - part.p)).mean())
        p = fisher_exact(pd.crosstab(inside, right), "less").pvalue
        assert own.p_value == pytest.approx(min(12 * p, 1))


def test_the_search_finds_a_fault_in_a_column_that_is_not_used():
    found = slices(NaiveBayes(kinds={"region": "ignore"}), *table())
    assert found.value[(found.feature == "region") & found.worse].tolist() == ["north"]
    with pytest.raises(InputError, match="Did you mean 'region'"):
        slices(NaiveBayes(), *table(), by="regio")


@pytest.mark.parametrize(("example", "target"), [("titanic", "survived"), ("penguins", "species")])
def test_shuffled_labels_have_no_slice(example, target):
    X = load_example(example)
    y = X.pop(target)
    for seed in range(5):
        assert slices(NaiveBayes(), X, np.random.default_rng(seed).permutation(y.tolist())).empty


def test_copies_of_a_few_rows_prove_nothing_once_they_are_a_group():
    X, y = table(60)
    rows = X.index.repeat(30)
    given = (NaiveBayes(), X.loc[rows, ["x"]], y[rows], (rows % 6).to_numpy())
    assert slices(*given).worse.any()
    assert not slices(*given, groups=rows).worse.any()


def applicants(rows=3000):
    """The young look riskier than they are: more are refused, so fewer bad ones are missed."""
    random = np.random.default_rng(0)
    young, bad = random.random(rows) < 0.2, random.random(rows) < 0.3
    X = pd.DataFrame({"risk": random.normal(bad + 0.6 * young)})
    return X, pd.Series(np.where(bad, "bad", "good")), pd.Series(young, name="young")


def test_each_kind_of_mistake_is_tested_though_they_cancel_in_the_cost():
    X, y, young = applicants()
    model = NaiveBayes(costs={"bad": {"good": 3}})
    wrong = cross_validate(model, X, y).predictions != y
    found = slices(model, X, y, by=young).set_index("value")
    assert not found.worse.any()
    for value, inside, label in (("True", young, "good"), ("False", ~young, "bad")):
        own, among = found.loc[value], y == label
        assert (own.uneven, own.wronged, own.wronged_rows) == (True, label, sum(among & inside))
        rates = wrong[among & inside].mean(), wrong[among & ~inside].mean()
        assert (own.wrong, own.wrong_elsewhere) == pytest.approx(rates)
        p = fisher_exact(pd.crosstab(inside[among], wrong[among]), "greater").pvalue
        # Two classes, in two slices, by three tests.
        assert own.uneven_p_value == pytest.approx(12 * p, abs=0)


def test_no_kind_of_mistake_is_uneven_between_random_groups():
    X, y, _ = applicants()
    for seed in range(10):
        by = np.random.default_rng(seed).integers(5, size=len(y))
        assert not slices(NaiveBayes(), X, y, by=by).uneven.any()
