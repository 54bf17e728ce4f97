"""Moments, histograms, bin edges and Parzen windows."""

from functools import reduce

import numpy as np
import pytest
from scipy import stats
from scipy.special import logsumexp
from sklearn.datasets import load_iris

from nbviz.likelihoods.base import Estimation
from nbviz.likelihoods.binned import Binned
from nbviz.likelihoods.gaussian import Gaussian
from nbviz.likelihoods.histogram import Histogram
from nbviz.likelihoods.kernels import log_kernel_sum
from nbviz.likelihoods.parzen import Parzen


def estimate(kind, values, labels=None, **settings):
    values = np.asarray(values, dtype=float)
    labels = np.zeros(len(values), dtype=int) if labels is None else np.asarray(labels)
    return kind(["x"], kind.count(values, labels, labels.max() + 1), Estimation(**settings))


@pytest.mark.parametrize("rows", [600, 60_000])
def test_moments_are_exact_far_from_zero_and_for_equal_values(rows):
    labels = np.arange(rows) % 2
    values = np.where(labels, 0.1, 1e9 + np.arange(rows) % 3)
    found = Gaussian.count(values, labels, 3)
    assert found.count.tolist() == [rows / 2, rows / 2, 0]
    assert found.mean.tolist() == [1e9 + 1, 0.1, 0]
    # Two in three of the first class's values lie 1 from their mean.
    assert found.squares.tolist() == [rows / 3, 0, 0]


@pytest.mark.parametrize("spread", ["normal", "standard_cauchy", "lognormal"])
def test_many_values_are_rounded_alike_in_any_order(spread):
    random = np.random.default_rng(0)
    values, labels = getattr(random, spread)(size=30_000), random.integers(0, 2, 30_000)
    whole = Histogram.of(values, labels, 2)
    assert len(np.unique(values // whole.step)) <= 5000 < len(np.unique(values // (whole.step / 2)))
    assert np.log2(whole.step).is_integer()
    assert (whole.low, whole.high) == (values.min(), values.max())
    for order in (np.arange(30_000), np.argsort(values)):
        pieces = np.split(order, [10, 4000, 8000, 21_000])
        merged = reduce(Histogram.merge, (Histogram.of(values[p], labels[p], 2) for p in pieces))
        assert merged.step == whole.step
        np.testing.assert_array_equal(merged.values, whole.values)
        np.testing.assert_array_equal(merged.counts, whole.counts)


@pytest.mark.parametrize("order", [np.asarray, np.sort])
def test_a_column_of_several_blocks_is_counted_as_one(order):
    random = np.random.default_rng(0)
    values, labels = order(random.lognormal(size=300_000)), random.integers(0, 2, 300_000)
    whole = Histogram.of(values, labels, 2)
    distinct, codes = np.unique(values // whole.step, return_inverse=True)
    assert len(distinct) <= 5000 < len(np.unique(values // (whole.step / 2)))
    np.testing.assert_array_equal(whole.values, distinct * whole.step)
    counts = [np.bincount(codes, labels == label) for label in (0, 1)]
    np.testing.assert_array_equal(whole.counts, counts)
    assert (whole.low, whole.high) == (values.min(), values.max())


def test_five_thousand_values_are_kept_as_they_are():
    values = np.arange(5000) / 3
    np.testing.assert_array_equal(Histogram.of(values, np.zeros(5000, int), 1).values, values)


def test_bins_have_equal_frequency():
    assert estimate(Binned, np.arange(60) ** 2).counts.tolist() == [[10] * 6]


@pytest.mark.parametrize(
    ("values", "counts"),
    [
        ([0] * 90 + [*range(1, 31)], [90, 6, 6, 6, 6, 6]),
        ([*range(20)] + [40] * 50 + [*range(41, 71)], [10, 10, 50, 10, 10, 10]),
    ],
)
def test_a_common_value_gets_a_bin_of_its_own(values, counts):
    assert estimate(Binned, values).counts.tolist() == [counts]


def test_bins_are_closed_below_and_open_at_both_ends():
    binned = estimate(Binned, [1, 2, 2, 3, 4, 4, 4], bins=(2.0, 4.0), smoothing=0)
    found = np.exp(binned.log_probability(np.array([-1e9, 1.99, 2, 3.99, 4, 1e9, np.nan])))
    assert found[0] == pytest.approx([1 / 7, 1 / 7, 3 / 7, 3 / 7, 3 / 7, 3 / 7, 1])


def test_supervised_edges_on_iris_are_the_published_ones():
    # Fayyad and Irani's method on this table, as Weka's Discretize filter gives it.
    X, y = load_iris(return_X_y=True)
    expected = [[5.55, 6.15], [2.95, 3.35], [2.45, 4.75], [0.8, 1.75]]
    found = [estimate(Binned, column, y, bins="supervised").edges for column in X.T]
    np.testing.assert_allclose(found, expected)


def test_supervised_bins_leave_noise_whole():
    random = np.random.default_rng(0)
    noise = estimate(Binned, random.normal(size=500), random.integers(0, 2, 500), bins="supervised")
    assert len(noise.edges) == 0


@pytest.mark.parametrize(
    ("own", "spread"),
    [
        ([1, 2, 3, 4, 5, 100], (4.75 - 2.25) / 1.34),
        ([0, 0, 10, 10], np.std([0, 0, 10, 10], ddof=1)),
        ([3, 3, 3, 3, 8], np.std([3, 3, 3, 3, 8], ddof=1)),
        ([3, 3], np.std([3, 3, 5, 9], ddof=1)),
    ],
)
def test_parzen_bandwidth_and_its_fallbacks(own, spread):
    parzen = estimate(Parzen, [*own, 5, 9], [0] * len(own) + [1, 1])
    points = np.array([2.5, 7.0, 1e6])  # Far in the tail the density is tiny, but not 0.
    kernels = stats.norm.logpdf(points[:, None], own, 0.9 * spread * len(own) ** -0.2)
    np.testing.assert_allclose(
        parzen.log_probability(points)[0], logsumexp(kernels, 1) - np.log(len(own))
    )


@pytest.mark.parametrize("bandwidth", [0.003, 0.1, 5])
def test_the_series_for_many_points_equals_the_plain_sum(bandwidth):
    random = np.random.default_rng(0)
    centres, weights = np.sort(random.standard_t(2, 900)), random.integers(1, 10_000, 900) * 1.0
    points = np.append(random.uniform(-8, 8, 3000), [-1e7, 1e3])
    plain = logsumexp(-0.5 * ((points[:, None] - centres) / bandwidth) ** 2, axis=1, b=weights)
    found = log_kernel_sum(np.tile(points, 12), centres, weights, bandwidth)  # Several blocks.
    np.testing.assert_allclose(found, np.tile(plain, 12), rtol=1e-10, atol=1e-10)


def test_rounding_does_not_shift_a_parzen_curve():
    values = np.random.default_rng(0).uniform(0, 1, 50_000)
    window = estimate(Parzen, values).windows[0]
    assert np.average(window.centres, weights=window.weights) == pytest.approx(values.mean(), 1e-5)
