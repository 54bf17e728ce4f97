"""How much each feature tells about the class, by the model's own account, and the model's size."""

from dataclasses import dataclass
from functools import singledispatch
from typing import Any

import numpy as np
from scipy.special import entr, ndtri, softmax

from nbviz.arrays import Floats
from nbviz.likelihoods.multinomial import Multinomial
from nbviz.likelihoods.numeric import Density
from nbviz.likelihoods.smoothed import Lookup
from nbviz.model.fitted import Fitted
from nbviz.model.settings import DEFAULT_BINS
from nbviz.model.terms import Term

_POINTS = 1200  # Values or documents that stand for a curve or a bag of words, over all classes.
_LONGEST = 300  # Words in such a document.


@dataclass(frozen=True)
class Size:
    parameters: int
    log_joint_parameters: float  # Natural log: a full table's size overflows a float.


def entropy(fitted: Fitted) -> float:
    """The uncertainty about the class before any feature is seen, in bits."""
    return float(entr(np.exp(fitted.log_prior)).sum() / np.log(2))


def information(fitted: Fitted) -> dict[Term, float]:
    """Each term's mutual information with the class, in bits, the greatest first.

    It is exact for tables, a quadrature for curves, and for counts and text a seeded simulation
    of rows of average length. It is what a value tells when it is not missing.
    """
    before, rows = entropy(fitted), float(fitted.statistics.class_counts.sum())
    bits = {
        term: 0.0 if part.constant else max(before - _left(part, fitted.log_prior, rows), 0.0)
        for term, part in fitted.likelihoods.items()
    }
    return dict(sorted(bits.items(), key=lambda item: -item[1]))


@singledispatch
def _left(likelihood: Any, log_prior: Floats, rows: float) -> float:
    """The mean uncertainty that is left once the feature is seen, in bits."""
    raise NotImplementedError(type(likelihood))


@_left.register(Lookup)
def _of_table(likelihood: Lookup[Any, Any], log_prior: Floats, rows: float) -> float:
    joint = log_prior[:, None] + likelihood.log_table[:, :-1][:, likelihood.seen]
    return _mean_entropy(joint, np.exp(joint).sum(axis=0))


@_left.register(Density)
def _of_curve(likelihood: Density[Any], log_prior: Floats, rows: float) -> float:
    each = _each(log_prior)
    values = likelihood.spread_out(ndtri((np.arange(each) + 0.5) / each))
    joint = log_prior[:, None] + likelihood.score(values.ravel())
    return _mean_entropy(joint, np.repeat(np.exp(log_prior), each))


@_left.register(Multinomial)
def _of_words(likelihood: Multinomial, log_prior: Floats, rows: float) -> float:
    table, each = likelihood.log_table[:, :-1][:, likelihood.seen], _each(log_prior)
    length = int(np.clip(round(likelihood.totals.sum() / rows), 1, _LONGEST))
    random = np.random.default_rng(0)
    drawn = (random.choice(len(own), (each, length), p=softmax(own)) for own in table)
    joint = log_prior[:, None] + np.hstack([table[:, words].sum(axis=2) for words in drawn])
    return _mean_entropy(joint, np.repeat(np.exp(log_prior), each))


def _each(log_prior: Floats) -> int:
    return max(_POINTS // len(log_prior), 30)


def _mean_entropy(log_joint: Floats, weights: Floats) -> float:
    possible = log_joint.max(axis=0) > -np.inf
    entropies = entr(softmax(log_joint[:, possible], axis=0)).sum(axis=0)
    return float(np.average(entropies, weights=weights[possible]) / np.log(2))


def size(fitted: Fitted) -> Size:
    """Free parameters, beside those of one table over the class and all features together.

    In that table a curve takes six bins, and a word or a count is merely present or absent.
    """
    classes, parts = len(fitted.names), [p for p in fitted.likelihoods.values() if not p.constant]
    log_cells = np.log(classes) + sum(map(_log_values, parts))
    own = classes - 1 + sum(part.parameters for part in parts)
    return Size(own, float(log_cells + np.log1p(-np.exp(-log_cells))))


def _log_values(likelihood: Any) -> float:
    if isinstance(likelihood, Multinomial):
        return likelihood.size * float(np.log(2))
    return float(np.log(likelihood.size if isinstance(likelihood, Lookup) else DEFAULT_BINS))
