"""Weights for terms that are scored already: those of least held-out log loss, near a centre.

The problem is convex (Zaidi, Cerquides, Carman and Webb 2013). Shapes: T terms, K classes and n
rows. Only differences between classes matter, so a term is (K − 1, n): each class less the first.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from nbviz.analysis.heldout.folds import Folds
from nbviz.arrays import Floats
from nbviz.model.settings import Settings

_ABSENT = -15.0  # The log prior of a class that a row's training rows lack.
_CURVATURE = 0.1  # A usual p (1 − p), which puts the weights on one scale for the solver.


@dataclass(frozen=True)
class Weighted:
    terms: Floats  # (T, K − 1, n)
    weights: Floats  # (T,)
    centres: Floats
    penalties: Floats
    loss: float  # Summed over the rows, with the penalty.


class Weigher:
    """The rows of some folds, on which terms are weighed."""

    def __init__(self, folds: Folds, settings: Settings) -> None:
        prior = folds.log_prior(settings)
        self.folds, self._absent = folds, np.isneginf(prior)
        prior[self._absent] = _ABSENT
        self._prior = (prior[1:] - prior[0]).astype(np.float32)
        self._truth = (folds.labels, np.arange(len(folds.labels)))

    def relative(self, logs: Floats) -> Floats:
        """A term, from its capped logs (K, n). What rules out every class says nothing."""
        if self._absent.any():
            logs = np.where(self._absent, np.where(self._absent, np.inf, logs).min(axis=0), logs)
        with np.errstate(invalid="ignore"):
            return np.asarray(np.nan_to_num(logs[1:] - logs[0], copy=False), np.float32)

    def fit(
        self,
        terms: Floats,
        centres: Floats | float,
        penalties: Floats | float,
        start: Floats | float,
    ) -> Weighted:
        """Minimise the summed log loss + Σ penalty × (weight − centre)², over weights ≥ 0."""
        flat, ones = terms.reshape(len(terms), -1), np.ones(len(terms))
        scale = (_CURVATURE * np.einsum("ij,ij->i", flat, flat) + 2 * penalties * ones) ** -0.5

        def objective(scaled: Floats) -> tuple[float, Floats]:
            _, errors, loss = self._errors(terms, scaled * scale)
            gaps = scaled * scale - centres
            slopes = flat @ errors.ravel() + 2 * penalties * gaps
            return loss + float((penalties * gaps) @ gaps), slopes * scale

        bounds, options = [(0, None)] * len(terms), {"maxiter": 200, "ftol": 1e-6}
        optimum = minimize(
            objective, start / scale, jac=True, method="L-BFGS-B", bounds=bounds, options=options
        )
        return Weighted(terms, optimum.x * scale, centres * ones, penalties * ones, optimum.fun)

    def loss_alone(self, term: Floats) -> float:
        """The summed log loss of one term at a weight of 1, beside nothing but the prior."""
        return self._errors(term[None], np.ones(1))[2]

    def promise(self, candidates: Floats, now: Weighted) -> Floats:
        """For each candidate: Rao's score statistic for adding it, the others being refitted."""
        shares, errors, _ = self._errors(now.terms, now.weights)
        flat, on = candidates.reshape(len(candidates), -1), now.weights > 0
        curvature = np.einsum("tj,tj,j->t", flat, flat, shares.ravel())
        means = np.einsum("tkn,kn->tn", candidates, shares)
        curvature -= np.einsum("tn,tn->t", means, means)
        if on.any():  # What the terms in use can take over is no news.
            used = now.terms[on]
            bent = shares * (used - np.einsum("tkn,kn->tn", used, shares)[:, None])
            bent, used = bent.reshape(len(used), -1), used.reshape(len(used), -1)
            shared, among_used = bent @ flat.T, bent @ used.T + np.diag(2 * now.penalties[on])
            curvature -= (shared * np.linalg.solve(among_used, shared)).sum(axis=0)
        return np.asarray(-(flat @ errors.ravel()) / np.sqrt(np.maximum(curvature, 0) + 1))

    def promise_alone(self, candidates: Floats) -> Floats:
        """The same, beside nothing but the prior."""
        none = np.zeros(0)
        return self.promise(candidates, Weighted(candidates[:0], none, none, none, 0))

    def _errors(self, terms: Floats, weights: Floats) -> tuple[Floats, Floats, float]:
        """The posterior and that less the truth, both but for the first class; and the loss."""
        joint = np.zeros(self._absent.shape, np.float32)
        joint[1:] = self._prior + np.tensordot(weights.astype(np.float32), terms, 1)
        joint -= joint.max(axis=0)
        shares = np.exp(joint)
        evidence = shares.sum(axis=0)
        shares /= evidence
        errors = shares.copy()
        errors[self._truth] -= 1
        loss = (np.log(evidence) - joint[self._truth]).sum(dtype=np.float64)
        return shares[1:], errors[1:], float(loss)


def spread(terms: Floats) -> Floats:
    """(T,): how far each term typically sets the classes apart."""
    classes = terms.shape[1] + 1
    squares = np.einsum("tkn,tkn->t", terms, terms) - np.square(terms.sum(axis=1)).sum(1) / classes
    return np.asarray(np.sqrt(np.maximum(squares, 0) / (classes * terms.shape[2])))
