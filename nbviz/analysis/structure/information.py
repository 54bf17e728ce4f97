"""How much each feature tells about the class, by the model's own account, and the model's size."""

from dataclasses import dataclass

import numpy as np
from scipy.special import entr

from nbviz.arrays import Floats
from nbviz.model.scorer import Model
from nbviz.model.terms import Term
from nbviz.model.training import Training

_POINTS = 1200  # Values or documents that stand for a curve or a bag of words, over all classes.
_NOTHING = -600.0  # A log that stands for −∞, which cannot be multiplied by 0.


@dataclass(frozen=True)
class Size:
    parameters: int
    log_joint_parameters: float  # Natural log: a full table's size overflows a float.


def entropy(model: Model, rows: Training | None = None) -> float:
    """The uncertainty about the class before any feature is seen, in bits: by the rows, if any."""
    shares = np.exp(model.log_prior) if rows is None else np.bincount(rows.labels) / len(rows)
    return float(entr(shares).sum() / np.log(2))


def information(model: Model) -> dict[Term, float]:
    """Each feature's mutual information with the class, in bits, the greatest first.

    It is exact for tables, a quadrature for curves, and for counts and text a seeded simulation
    of rows of average length. It is what a value tells when it is not missing, before any weight.
    """
    before, rows = entropy(model), float(model.statistics.class_counts.sum())
    points_per_class = max(_POINTS // len(model.names), 30)
    bits = dict.fromkeys(model.settings.features, 0.0)
    for term in bits:
        likelihood = model.terms[term].likelihood
        if not likelihood.constant:
            logs, shares = likelihood.outcomes(np.exp(model.log_prior), points_per_class, rows)
            bits[term] = max(before - _mean_entropy(model.log_prior[:, None] + logs, shares), 0.0)
    return dict(sorted(bits.items(), key=lambda item: -item[1]))


def _mean_entropy(log_joint: Floats, shares: Floats) -> float:
    """Each column's entropy is log Σe^x − Σxe^x / Σe^x, which takes one exponential a cell."""
    best = log_joint.max(axis=0)
    possible = best > -np.inf
    logs = np.maximum(log_joint - np.where(possible, best, 0), _NOTHING)
    joint = np.exp(logs)
    evidence = joint.sum(axis=0)
    entropies = np.log(evidence) - np.einsum("km,km->m", joint, logs) / evidence
    return float(np.average(entropies, weights=shares * possible) / np.log(2))


def size(model: Model) -> Size:
    """Free parameters, beside those of one table over the class and all features together.

    In that table a curve takes six bins, and a word or a count is merely present or absent.
    """
    parts = [part.likelihood for part in model.terms.values() if not part.likelihood.constant]
    log_cells = np.log(len(model.names)) + sum(part.log_levels for part in parts)
    parameters = len(model.names) - 1 + sum(part.parameters for part in parts)
    return Size(parameters, float(log_cells + np.log1p(-np.exp(-log_cells))))
