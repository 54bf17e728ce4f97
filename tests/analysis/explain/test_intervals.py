import numpy as np
import pandas as pd
import pytest
from scipy import stats

from nbviz import NaiveBayes, load_example
from nbviz.analysis.explain.intervals import intervals, rows_behind
from nbviz.model.terms import Encoded
from nbviz.table.features import Features


def drawn(model, row, seed=0):
    return intervals(model.explain(row), (0, 1), seed)


def within(truth, bounds):
    return bounds[0] <= np.log(truth) <= bounds[1]


@pytest.mark.slow
def test_intervals_cover_truths_drawn_from_their_prior():
    random, hits = np.random.default_rng(0), []
    while len(hits) < 1000:
        prior, tables = random.dirichlet([1, 1]), random.dirichlet([1, 1, 1], (2, 2))
        y = random.choice(2, 30, p=prior)
        X = (random.random((2, 30, 1)) > tables[:, y].cumsum(axis=2)).sum(axis=2).T
        # Choosing by what was seen leaves the posterior, and so the coverage, as it is.
        if len(set(y)) < 2 or any(len(set(column)) < 3 for column in X.T):
            continue
        model = NaiveBayes(kinds=dict.fromkeys(["x0", "x1"], "categorical")).fit(X, y)
        found = drawn(model, [0, 0], seed=len(hits))
        joint = prior * tables[0, :, 0] * tables[1, :, 0]
        hits.append(
            [
                within(prior[0], found.prior[:, 0]),
                within(tables[0, 0, 0], found.factors[:, 0, 0]),
                within(tables[1, 0, 0] / tables[1, 1, 0], found.log_ratios[:, 1]),
                within(joint[0] / joint.sum(), found.posterior[:, 0]),
            ]
        )
    assert np.mean(hits, axis=0) == pytest.approx([0.9] * 4, abs=0.05)


def test_a_bell_curves_interval_covers_the_true_density():
    random, y, hits = np.random.default_rng(0), np.arange(24) % 2, []
    for seed in range(300):
        model = NaiveBayes("gaussian").fit(random.normal(y, 1)[:, None], y)
        hits.append(within(stats.norm.pdf(1.5), drawn(model, [1.5], seed).factors[:, 0, 0]))
    assert 0.85 <= np.mean(hits) <= 0.95


@pytest.mark.parametrize(
    "kind", ["categorical", "gaussian", "parzen", "binned", "poisson", "counts", "text"]
)
def test_intervals_narrow_as_rows_grow(kind):
    random, widths = np.random.default_rng(1), []
    for rows in (40, 400, 4000):
        y = np.arange(rows) % 2
        X = pd.DataFrame({name: random.binomial(4, 0.4 + y / 5) for name in "ab"}).astype(float)
        X += random.random(X.shape) * (kind == "parzen")
        model = NaiveBayes(kinds=dict.fromkeys("ab", kind)).fit(X, y)
        found = drawn(model, {"a": 2, "b": 2})
        widths.append([*np.diff(found.log_ratios, axis=0)[0], np.ptp(found.posterior[:, 0])])
    assert (np.diff(widths, axis=0) < 0).all()


@pytest.fixture(scope="module")
def tennis():
    table = load_example("weather_nominal")
    return table.drop(columns="play"), table.play


@pytest.mark.parametrize(("smoothing", "pulled"), [(0, (0,)), (1, ())])
def test_a_count_has_its_beta_interval_whatever_the_smoothing(tennis, smoothing, pulled):
    model, row = NaiveBayes(smoothing=smoothing).fit(*tennis), {"outlook": "overcast"}
    found = drawn(model, row)
    # Overcast on 0 of 5 days without play and 4 of 9 with, among 3 outlooks.
    expected = stats.beta.ppf([[0.05], [0.95]], [1, 5], [7, 7])
    assert np.exp(found.factors[:, 0]) == pytest.approx(expected, abs=0.015)
    assert found.pulled == pulled
    assert (drawn(model, row).posterior == found.posterior).all()


def test_the_rows_behind_each_kind_of_factor():
    X = pd.DataFrame(
        {
            "c": ["u", "v", "u", None],
            "b": [1.0, 2, 8, 9],
            "g": [5.0, None, 1, 4],
            "k": [0, 2, 0, 1],
            "t": ["red fox", "fox", "red hen", "hen"],
        }
    )
    kinds = dict(zip(X, ["categorical", "binned", "gaussian", "counts", "text"], strict=True))
    row = {"c": "U", "b": 7, "g": 3.9, "k": 1, "t": "Hen"}
    why = NaiveBayes(kinds=kinds, bins=[5]).fit(X, list("aabb")).explain(row)
    found = [rows_behind(why, factor, Encoded(Features.of(X))).tolist() for factor in why.factors]
    assert found == [[0, 2], [2, 3], [3, 0, 2], [1, 3], [2, 3]]


def test_the_posteriors_interval_is_tempered():
    X = pd.DataFrame({"x": list("uuuuuuvv") + list("uuvvvvvv")})
    model = NaiveBayes("categorical", priors="uniform", temperature=4).fit(X, [0] * 8 + [1] * 8)
    found = drawn(model, {"x": "u"})
    assert found.posterior_ratio == pytest.approx(found.log_ratios[:, 0] / 4)
