"""How sure the numbers of an explanation are, given how few rows stand behind them.

Parameters are drawn from their posterior, each feature on its own, and the row is scored anew
with each draw. So the intervals assume independence, as the model does.

The draws are Dirichlet(count + 1) for the prior and for tables, Gamma(Σx + 1, n) for rates, and
Gamma(seen + 1, expected + 1) for a pair. Bell curves take the prior 1 / variance, and Parzen curves
a Bayesian bootstrap.
"""

from dataclasses import dataclass

import numpy as np

from nbviz.analysis.explain.odds import Contrast, between
from nbviz.arrays import Floats, Ints
from nbviz.likelihoods.base import Factor
from nbviz.model.explanation import Explanation
from nbviz.model.terms import Encoded

LEVEL = 0.9
MOST_DRAWS, FEWEST_DRAWS = 4000, 400
_DRAWN_NUMBERS = 10_000_000


@dataclass(frozen=True)
class Intervals:
    """Natural logs. The first axis is low and high; F is the explanation's factors."""

    prior: Floats  # (2, K)
    factors: Floats  # (2, F, K)
    posterior: Floats  # (2, K)
    prior_ratio: Floats  # (2,): between the two contrasted classes, like the next two.
    log_ratios: Floats  # (2, F)
    posterior_ratio: Floats  # (2,)
    pulled: tuple[int, ...]  # The factors that λ puts outside their interval, for some class.
    agreement: float  # The share of draws that come to the same decision.
    draws: int


def intervals(why: Explanation, contrast: Contrast, seed: int = 0) -> Intervals:
    model, classes = why.model, len(why.names)
    random = np.random.default_rng(seed)
    draws = int(np.clip(_DRAWN_NUMBERS // max(why.logs.size, 1), FEWEST_DRAWS, MOST_DRAWS))
    counts, settings = model.statistics.class_counts, model.settings
    prior = np.repeat(model.log_prior[:, None], draws, axis=1)
    if settings.priors is None:
        prior[counts > 0] = np.log(random.dirichlet(counts[counts > 0] + 1, draws).T)
    total, bounds, log_ratios = np.zeros((classes, draws)), [], []
    for term, part in model.terms.items():
        for logs in part.draws(why.row[term], random, draws):
            total += logs
            bounds.append(_bounds(logs))
            log_ratios.append(_bounds(between(logs, contrast)))
    verdict = model.conclude(total, prior)
    smoothed = ["smoothing" in term.likelihood.uses for term in why.terms]
    factors = np.reshape(bounds, (-1, 2, classes)).swapaxes(0, 1)
    outside = ((why.logs < factors[0]) | (why.logs > factors[1])).any(axis=1)
    return Intervals(
        prior=_bounds(prior),
        factors=factors,
        posterior=_bounds(verdict.log_posterior),
        prior_ratio=_bounds(between(prior, contrast)),
        log_ratios=np.reshape(log_ratios, (-1, 2)).T,
        posterior_ratio=_bounds(between(verdict.log_posterior, contrast)),
        pulled=tuple(np.flatnonzero(outside & np.array(smoothed, dtype=bool)).tolist()),
        agreement=float(np.mean(verdict.decision == why.decision)),
        draws=draws,
    )


def _bounds(draws: Floats) -> Floats:
    """Draws run along the last axis. Nothing is interpolated, as one may be infinite."""
    tail = (1 - LEVEL) / 2
    return np.asarray(np.quantile(draws, [tail, 1 - tail], axis=-1, method="inverted_cdf"))


def rows_behind(why: Explanation, factor: Factor, rows: Encoded) -> Ints:
    """The training rows that a factor counts. A curve uses all with a value: nearest first."""
    term = next(term for own, term in zip(why.factors, why.terms, strict=True) if own is factor)
    return why.model.terms[term].likelihood.rows_behind(rows[term], why.row[term], factor)
