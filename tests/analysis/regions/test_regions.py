import runpy

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, hypergeom, skew
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from nbviz import InputError, NaiveBayes, auto_tune, load_example, region_grid
from nbviz.analysis.heldout.folds import split
from nbviz.analysis.regions.axes import Feature, parse_edges, round_edges
from nbviz.analysis.regions.boundaries import Sample
from nbviz.analysis.regions.cell_models import CellBayes, right_by_cell
from nbviz.analysis.regions.grid import grid_of
from nbviz.analysis.regions.informative import informative_grid, informative_pair
from nbviz.analysis.regions.ratios import Ratios
from nbviz.errors import NoteWarning
from nbviz.model.training import Training
from nbviz.places import APP
from tests.analysis.regions.grids import of_counts


def example(name, **options):
    table = load_example(name)
    X, y = table[["x", "y"]], table["colour"]
    return region_grid(X, y, "x", "y", **options), NaiveBayes().fit(X, y).fitted_model()


@pytest.mark.parametrize("name", ["regions", "xor"])
def test_the_generated_examples_are_what_the_generator_writes(name):
    tables = runpy.run_path(str(APP / "datasets" / "generate.py"))["TABLES"]
    assert (APP / "datasets" / f"{name}.csv").read_bytes() == tables[name]().encode()


def test_the_36_regions():
    grid, _ = example("regions")
    blue, red = grid.counts.transpose(2, 0, 1)
    assert list(grid.classes) == ["blue", "red"]
    assert [edges.tolist() for edges in grid.edges] == [[-6, -4, -2, 0, 2, 4, 6]] * 2
    assert grid.labels[0][2:] == ("[−2, 0)", "[0, 2)", "[2, 4)", "[4, 6]")
    assert red.sum() == blue.sum()
    assert (red[3, 3], blue[3, 3], grid.shares[3, 3, 0]) == (1, 19, 0.95)
    assert red[2, 3] == blue[2, 3] > 0
    assert np.argwhere(grid.sizes == 0).tolist() == [[0, 5], [5, 0]]
    assert np.isnan(grid.shares[0, 5]).all()
    assert (grid.clear[3, 3], grid.clear[2, 3], grid.clear[0, 5]) == (True, False, False)
    assert Ratios.of(grid, ["red"]).named(grid.counts[3, 3], 0) == "red : blue = 1:19"


def test_counts_agree_with_numpy_and_missing_rows_are_apart():
    table = load_example("penguins")
    a, b = "bill_length_mm", "body_mass_g"
    with pytest.warns(NoteWarning, match="2 rows with a missing value"):
        grid = region_grid(table.drop(columns="species"), table["species"], a, b, bins=9)
    for at, (_, own) in enumerate(table.dropna(subset=[a, b]).groupby("species")):
        assert (grid.counts[:, :, at] == np.histogram2d(own[a], own[b], grid.edges)[0]).all()
    assert (grid.shape, grid.missing, grid.counts.sum()) == ((9, 9), 2, 342)


def test_cells_are_half_open_and_the_last_is_closed():
    X = pd.DataFrame({"a": [0, 0.1, 0.3, 0.6, 0.7, -1], "b": [0.5] * 6})
    with pytest.warns(NoteWarning, match="2 rows beyond the edges"):
        grid = region_grid(X, [0, 1] * 3, "a", "b", ([0, 0.3, 0.6], [0, 0.5, 1]))
    assert grid.sizes.tolist() == [[0, 2], [0, 2]]


@given(
    st.lists(st.floats(-1e12, 1e12).map(lambda x: round(x, 9)), min_size=2, unique=True),
    st.integers(2, 20),
)
def test_round_edges_are_evenly_spaced_and_hold_every_value(values, cells):
    edges = round_edges(np.array(values), cells)
    assert edges[0] <= min(values) < max(values) <= edges[-1]
    assert np.diff(edges) == pytest.approx(edges[1] - edges[0], rel=1e-2)
    assert len(edges) == cells + 1 or all(value.is_integer() for value in values)


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (0.01, 0.58, [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6]),
        (2700, 6300, [2700, 3300, 3900, 4500, 5100, 5700, 6300]),
        (0, 3, [0, 1, 2, 3, 4]),
    ],
)
def test_round_edges(low, high, expected):
    edges = round_edges(np.array([low, high], float), 6)
    assert edges.tolist() == expected


def test_equal_frequency():
    X = np.random.default_rng(0).lognormal(size=(600, 2))
    grid = region_grid(X, np.arange(600) % 2, 0, 1, spacing="frequency")
    assert grid.sizes.sum(axis=0).tolist() == grid.sizes.sum(axis=1).tolist() == [100] * 6


def test_only_skewed_numbers_start_at_equal_frequency():
    random = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "skewed": random.lognormal(size=600),
            "even": random.uniform(0, 6, 600),
            "tails": np.r_[-1000, 1000, random.normal(100, size=598)],
            "few": random.choice(4, 600, p=[0.85, 0.05, 0.05, 0.05]),
        }
    )
    assert skew(X["skewed"]) > 1 > abs(skew(X["even"]))
    training = Training.of(X, np.arange(600) % 2)
    skewed, even, tails, few = (Feature(name, numeric=True) for name in X)
    grid = grid_of(training, skewed, even)
    assert grid.sizes.sum(axis=1).tolist() == [100] * 6
    assert grid.edges[1].tolist() == [0, 1, 2, 3, 4, 5, 6]
    assert grid.cutting.startswith("'skewed' is skewed")
    grid = grid_of(training, tails, few)
    assert grid.sizes.sum(axis=1).tolist() == [100] * 6
    assert grid.edges[1].tolist() == [0, 1, 2, 3, 4]
    assert region_grid(X, training.labels, "skewed", "even").sizes[0].sum() > 400


def test_rare_categories_fold_and_words_are_present_or_absent():
    X = pd.DataFrame(
        {"c": list("aaabbbcd"), "t": ["Free gift now", "see you soon"] * 3 + ["a b c", None]}
    )
    grid = region_grid(X, [0, 1] * 4, "c", ("t", "FREE"), bins=3)
    assert grid.labels == (("a", "b", "other"), ("absent", "present"))
    assert grid.sizes.tolist() == [[1, 2], [2, 1], [2, 0]]
    assert grid.edges == (None, None)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("sex", "iland"), "Did you mean 'island'"),
        (("sex", "sex"), "two different features"),
        (("sex", "island", 21), "from 2 to 20"),
        (("sex", "island", [1, 2, 3]), "a pair"),
        (("sex", "body_mass_g", ([0, 1, 2], 6)), "takes no edges"),
        (("sex", "body_mass_g", (6, [3, 2, 1])), "that increase"),
        (("sex", "body_mass_g", (6, [1, 2, 3])), "Widen the edges"),
        ((("island", "atlantis"), "sex"), "'atlantis' is not in"),
    ],
)
def test_bad_arguments_name_the_remedy(arguments, message):
    table = load_example("penguins")
    with pytest.raises(InputError, match=message):
        region_grid(table.drop(columns="species"), table["species"], *arguments)


def test_typed_edges():
    assert parse_edges("−1, 0;2.5 1e1", "x") == (-1, 0, 2.5, 10)
    assert parse_edges(" ", "x") == ()
    with pytest.raises(InputError, match="that increase"):
        parse_edges("1, two, 3", "x")


@pytest.mark.parametrize("classes", [2, 4])
def test_p_values_are_fishers_with_holms_correction(classes):
    counts = np.random.default_rng(classes).integers(1, 6, (3, 2, classes)) ** 2
    totals, sizes = counts.sum(axis=(0, 1)), counts.sum(axis=2, keepdims=True)
    law = hypergeom(counts.sum(), totals, sizes)
    tails = np.minimum(law.cdf(counts), law.sf(counts - 1)).min(axis=2).ravel()
    own = np.sort(2 * tails * (1 if classes == 2 else classes))
    expected = [min(max(own[i] * (6 - i) for i in range(at + 1)), 1) for at in range(6)]
    assert of_counts(counts).p_values.ravel()[np.argsort(tails)] == pytest.approx(expected)


@pytest.mark.parametrize(("name", "target"), [("regions", "colour"), ("penguins", "species")])
def test_under_8_percent_of_500_shuffles_show_a_clear_cell(name, target):
    table, random = load_example(name), np.random.default_rng(0)
    X, y = table.drop(columns=target), table[target].to_numpy()
    pair = X.select_dtypes("number").columns[:2]
    assert region_grid(X, y, *pair).clear.any()
    alarms = sum(region_grid(X, random.permutation(y), *pair).clear.any() for _ in range(500))
    assert alarms < 40


def test_only_a_new_majority_gains():
    grid = of_counts([[[90, 1], [30, 25]], [[2, 3], [4, 4]]])
    assert grid.clear.tolist() == [[True, True], [False, False]]
    assert grid.gains.tolist() == [[False, False], [True, False]]


def test_naive_bayes_on_the_cells_agrees_with_scikit_learn():
    grid, fitted = example("regions")
    bayes, codes = CellBayes(grid, fitted.settings), np.c_[grid.across.codes, grid.up.codes]
    peer = CategoricalNB(alpha=1).fit(codes, grid.training.labels)
    expected = peer.predict_proba(np.indices((6, 6)).reshape(2, -1).T).reshape(6, 6, 2)
    assert bayes.shares == pytest.approx(expected)
    assert bayes.explain(3, 3).posterior.to_numpy() == pytest.approx(expected[3, 3])


def test_the_headline_equals_refitting_without_each_fold():
    grid, fitted = example("regions")
    folds, y = split(grid.training), grid.training.labels
    ladder = CellBayes(grid, fitted.settings).ladder(folds)
    for row in range(0, len(y), 7):
        rest = folds.fold_of != folds.fold_of[row]
        own = np.bincount(y[rest & (grid.cell_of == grid.cell_of[row])], minlength=2)
        guess = np.bincount(y[rest]).argmax() if own[0] == own[1] else own.argmax()
        assert ladder.lookup[row] == (guess == y[row])
    assert ladder.majority.mean() == 0.5
    assert (right_by_cell(grid, y == 0) == grid.counts[:, :, 0]).all()


def test_under_costs_naive_bayes_picks_the_cheapest_decision_too():
    """A miss costs 4. Calling the 30% group bad costs 140 alarms, and the 5% group 10 misses."""
    X = pd.DataFrame({"a": np.repeat(["p", "q"], 200), "b": np.tile(["u", "v"], 200)})
    y = np.repeat(["bad", "good", "bad", "good"], [60, 140, 10, 190])
    settings = NaiveBayes(costs={"bad": {"good": 4}}).fit(X, y).fitted_model().settings
    grid = region_grid(X, y, "a", "b")
    ladder = CellBayes(grid, settings).ladder(split(grid.training))
    assert ladder.costs == pytest.approx((70 * 4 / 400, 180 / 400, 180 / 400))
    assert ladder.bayes.mean() == 330 / 400


def test_xor_is_pure_and_naive_bayes_sees_nothing():
    grid, fitted = example("xor")
    bayes = CellBayes(grid, fitted.settings)
    ladder = bayes.ladder(split(grid.training))
    assert (grid.shares.max(axis=2) == 1).all()
    assert ladder.lookup.all()
    assert binomtest(ladder.bayes.sum(), len(ladder.bayes)).pvalue > 0.05
    assert bayes.departs.all()


def test_independent_counts_never_depart_however_large_the_smoothing():
    across, up = np.array([[1, 9], [8, 2]]), np.array([[3, 7], [6, 1]])
    grid = of_counts(10 * across[:, None] * up[None])
    heavy = NaiveBayes(smoothing=1000).fit([[0], [1]], [0, 1]).fitted_model().settings
    assert not CellBayes(grid, heavy).departs.any()


def test_the_most_telling_pair_may_tell_nothing_apart():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(800, 12))).add_prefix("f")
    y = (X["f3"] > 0) ^ (X["f9"] > 0)
    X["f0"] += y
    grid = informative_grid(Training.of(X, y), NaiveBayes().fit(X, y).fitted_model())
    assert [feature.name for feature in grid.pair] == ["f3", "f9"]


@pytest.mark.filterwarnings("ignore::nbviz.errors.NoteWarning")
def test_the_first_pair_has_no_constant_and_loses_no_class():
    random, y = np.random.default_rng(0), np.arange(300) % 3
    X = pd.DataFrame(
        {
            "constant": "same",
            "absent for a class": np.where(y == 0, np.nan, y + random.normal(0, 0.01, 300)),
            "strong": y + random.normal(0, 0.5, 300),
            "noise": random.normal(size=300),
        }
    )
    kinds = dict.fromkeys(X, "gaussian") | {"constant": "categorical"}
    pair = informative_pair(Training.of(X, y), kinds)
    assert [feature.name for feature in pair] == ["strong", "noise"]
    assert informative_pair(Training.of(X, y), dict(list(kinds.items())[:2])) is not None


def test_the_surfaces_agree_with_scikit_learn():
    grid, fitted = example("regions")
    sample, table = Sample(grid, fitted), load_example("regions")
    X, y = table[["x", "y"]].to_numpy(), table["colour"]
    logistic = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-8))
    for surface, peer in ((sample.bayes, GaussianNB()), (sample.logistic, logistic)):
        peer.fit(X, y)
        mean = peer.predict_proba(X[grid.rows_in(3, 3)]).mean(axis=0)
        assert surface.by_cell[3, 3] == pytest.approx(mean, abs=1e-3)
        assert surface.by_cell[0, 5] == pytest.approx(peer.predict_proba([[-5, 5]])[0], abs=1e-3)


def test_the_tree_cuts_where_the_class_changes():
    X = pd.DataFrame(np.random.default_rng(0).uniform(0, 6, (2000, 2)), columns=["a", "b"])
    y = (X["a"] > 2) & (X["b"] > 1)
    tree = Sample(region_grid(X, y, "a", "b"), NaiveBayes().fit(X, y).fitted_model()).tree
    assert np.array(tree.cuts) == pytest.approx(np.array([[2, 0, 2, 6], [2, 1, 6, 1]]), abs=0.02)
    assert tree.by_cell[4, 4, 1] > 0.99 > 0.01 > tree.by_cell[0, 4, 1]


def test_the_cells_of_a_tuned_model_are_scored_by_textbook_naive_bayes():
    random = np.random.default_rng(0)
    X = pd.DataFrame({"a": random.integers(0, 4, 300), "b": random.integers(0, 5, 300)})
    X["c"], a, b = random.normal(size=300), X["a"] - 1.5, X["b"] - 2
    y = (random.random(300) < 1 / (1 + np.exp(-0.8 * a - 0.6 * b - 0.3 * a * b))).to_numpy(int)
    tuning = auto_tune(NaiveBayes(smooth_prior=False), X, y)
    folds = tuning.nested.folds
    grid = grid_of(folds.training, Feature("a"), Feature("b"))
    ladder = CellBayes(grid, tuning.model.fitted_model().settings).ladder(folds)
    codes = X[["a", "b"]].to_numpy()
    for at, test in enumerate(folds.tests):
        peer = CategoricalNB().fit(codes[folds.train(at)], y[folds.train(at)])
        assert (ladder.bayes[test] == (peer.predict(codes[test]) == y[test])).all()
