"""How sure the numbers of an explanation are, given how few rows stand behind them.

Parameters are drawn from their posterior, each feature on its own, and the row is scored anew
with each draw. So the intervals assume independence, as the model does.
"""

from dataclasses import dataclass
from functools import singledispatch
from typing import Any

import numpy as np
import pandas as pd

from nbviz.analysis.explain.odds import Pair, log_ratio
from nbviz.arrays import Floats, Ints
from nbviz.likelihoods.base import Factor, Likelihood
from nbviz.likelihoods.gaussian import Gaussian
from nbviz.likelihoods.multinomial import Multinomial
from nbviz.likelihoods.numeric import LOG_ROOT_2PI
from nbviz.likelihoods.parzen import Parzen
from nbviz.likelihoods.smoothed import Lookup
from nbviz.model.explanation import Explanation
from nbviz.model.posterior import conclude
from nbviz.table.encoded import Codes
from nbviz.table.features import Features

LEVEL = 0.9
MOST_DRAWS, FEWEST_DRAWS = 4000, 400
_DRAWN_NUMBERS = 10_000_000
_KERNEL_GROUPS = 40

Random = np.random.Generator


@dataclass(frozen=True)
class Intervals:
    """Natural logs. The first axis is low and high; F is the explanation's factors."""

    prior: Floats  # (2, K)
    factors: Floats  # (2, F, K)
    posterior: Floats  # (2, K)
    prior_weight: Floats  # (2,): between the two contrasted classes, like the next two.
    weights: Floats  # (2, F)
    posterior_weight: Floats  # (2,)
    pulled: tuple[int, ...]  # The factors that λ puts outside their interval, for some class.
    agreement: float  # The share of draws that come to the same decision.
    draws: int


def intervals(why: Explanation, row: Any, pair: Pair, seed: int = 0) -> Intervals:
    fitted, random, classes = why.fitted, np.random.default_rng(seed), len(why.names)
    draws = int(np.clip(_DRAWN_NUMBERS // max(why.logs.size, 1), FEWEST_DRAWS, MOST_DRAWS))
    counts, settings = fitted.statistics.class_counts, fitted.settings
    prior = np.repeat(fitted.log_prior[:, None], draws, axis=1)
    if settings.priors is None:
        prior[counts > 0] = np.log(random.dirichlet(counts[counts > 0] + 1, draws).T)
    total, bounds, weights, smoothed = np.zeros((classes, draws)), [], [], []
    for part, data in fitted.encode(fitted.align(Features.of_row(row))[0]):
        factors = part.describe(data)
        for logs in _drawn(part, data, factors, random, draws):
            total += logs
            bounds.append(_bounds(logs))
            weights.append(_bounds(log_ratio(logs, pair)))
            smoothed.append(part.smoothed)
    verdict = conclude(prior, total, settings.temperature, settings.costs)
    each = np.reshape(bounds, (-1, 2, classes)).swapaxes(0, 1)
    outside = ((why.logs < each[0]) | (why.logs > each[1])).any(axis=1)
    return Intervals(
        _bounds(prior),
        each,
        _bounds(verdict.log_posterior),
        _bounds(log_ratio(prior, pair)),
        np.reshape(weights, (-1, 2)).T,
        _bounds(log_ratio(verdict.log_posterior, pair)),
        tuple(np.flatnonzero(outside & np.array(smoothed, dtype=bool)).tolist()),
        float(np.mean(verdict.decision == why.decision)),
        draws,
    )


def _bounds(draws: Floats) -> Floats:
    """Draws run along the last axis. Nothing is interpolated, as one may be infinite."""
    tail = (1 - LEVEL) / 2
    return np.asarray(np.quantile(draws, [tail, 1 - tail], axis=-1, method="inverted_cdf"))


def _drawn(
    part: Likelihood[Any, Any], data: Any, factors: list[Factor], random: Random, draws: int
) -> list[Floats]:
    """For each factor, its logs (K, draws)."""
    heard = not part.constant and not all(factor.silent for factor in factors)
    drawn = iter(_draw(part, data, random, draws) if heard else ())
    fixed = [np.repeat(factor.log[:, None], draws, axis=1) for factor in factors]
    return [
        logs if factor.silent else next(drawn, logs)
        for factor, logs in zip(factors, fixed, strict=True)
    ]


@singledispatch
def _draw(part: Likelihood[Any, Any], data: Any, random: Random, draws: int) -> list[Floats]:
    """Draws for each factor that is not silent. A kind with no rule here is taken as exact."""
    return []


def _shares(part: Any, at: Ints, random: Random, draws: int) -> list[Floats]:
    """Log shares of some values under Dirichlet(count + 1). The other values are drawn as one."""
    own = part.counts[:, at] + 1
    rest = np.maximum(part.totals + part.size - own.sum(axis=1), 0)
    gammas = random.standard_gamma(
        np.vstack([own.T, rest])[:, :, None], (len(at) + 1, len(own), draws)
    )
    return list(np.log(gammas[:-1] / gammas.sum(axis=0)))


@_draw.register(Lookup)
def _of_lookup(part: Lookup[Any, Any], data: Any, random: Random, draws: int) -> list[Floats]:
    return _shares(part, _cells(part, data), random, draws)


@_draw.register(Multinomial)
def _of_words(part: Multinomial, data: Any, random: Random, draws: int) -> list[Floats]:
    at = part.positions(data)[data.matrix.indices]
    shares = _shares(part, at[at >= 0], random, draws)
    return [times * logs for times, logs in zip(data.matrix.data[at >= 0], shares, strict=True)]


@_draw.register(Gaussian)
def _of_gaussian(part: Gaussian, data: Floats, random: Random, draws: int) -> list[Floats]:
    """Under the prior 1 / variance (Gelman and others, Bayesian Data Analysis, section 3.2)."""
    moments = part.statistic
    rows = np.where(moments.count > 0, moments.count, moments.count.sum())[:, None]
    spent = part.estimation.variance == "sample"
    squares = part.variance[:, None] * np.maximum(rows - spent, 1)
    variance = squares / random.chisquare(np.maximum(rows - 1, 1), (len(rows), draws))
    mean = random.normal(part.mean[:, None], np.sqrt(variance / rows))
    with np.errstate(over="ignore"):
        return [-((data[0] - mean) ** 2) / (2 * variance) - np.log(variance) / 2 - LOG_ROOT_2PI]


@_draw.register(Parzen)
def _of_parzen(part: Parzen, data: Floats, random: Random, draws: int) -> list[Floats]:
    """Rubin's Bayesian bootstrap at a fixed bandwidth. Kernels of like height are drawn as one."""
    logs = part.score(data) + np.zeros(draws)
    for own, window in zip(logs, part.windows, strict=True):
        depth = np.minimum(np.abs(data[0] - window.centres) / window.bandwidth, 1e150) ** 2 / 2
        depth -= depth.min()
        _, group = np.unique(np.minimum(depth * 4, _KERNEL_GROUPS).astype(int), return_inverse=True)
        rows = np.bincount(group, window.weights)
        heights = np.bincount(group, window.weights * np.exp(-depth)) / rows
        own += np.log(random.dirichlet(rows, draws) @ heights / np.average(heights, weights=rows))
    return [logs]


def _cells(part: Any, data: Any) -> Ints:
    """Each row's column in a lookup's table of counts, or -1."""
    coded = isinstance(data, Codes)
    return np.asarray(
        np.append(part.positions(data), -1)[data.codes] if coded else part.lookup(data)[1]
    )


def rows_behind(why: Explanation, factor: Factor, row: Any, features: Features) -> Ints:
    """The training rows that a factor counts. A curve uses all with a value: nearest first."""
    fitted = why.fitted
    term, part = next(
        pair for pair in fitted.likelihoods.items() if factor.column in pair[0].columns
    )
    if part.pooled:
        return np.flatnonzero(features[factor.column].numbers > 0)
    every, own = term.encode(features), term.encode(fitted.align(Features.of_row(row))[0])
    if isinstance(part, Multinomial):
        return np.asarray(every.matrix[:, every.vocabulary.locate([factor.value])].nonzero()[0])
    if isinstance(part, Lookup):
        return np.flatnonzero(_cells(part, every) == _cells(part, own)[0])
    return np.argsort(np.abs(every - own[0]))[: np.count_nonzero(pd.notna(every))]
