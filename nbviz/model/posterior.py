"""From log terms to posterior and decision. Every prediction, score and picture comes this way.

Shapes: K classes and n rows.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from nbviz.arrays import Floats, Ints, Mask
from nbviz.likelihoods.base import Likelihood
from nbviz.likelihoods.smoothed import Lookup
from nbviz.model.settings import Settings

Scored = tuple[Likelihood[Any, Any], Any]  # A likelihood and its encoded rows.

_BLOCK_CELLS = 65_536  # Scores are summed in blocks that stay in the processor's cache.
_PACKED_COLUMNS = 1024


@dataclass(frozen=True)
class Verdict:
    log_posterior: Floats  # (K, n)
    posterior: Floats  # (K, n)
    decision: Ints  # (n,) positions among the classes
    impossible: Mask  # (n,) rows that rule out every class, and so got the prior


def log_prior(class_counts: Floats, settings: Settings) -> Floats:
    """(K,). A class with no rows gets probability 0, as if it were unknown."""
    if settings.priors is None:
        weights = class_counts + (settings.smoothing if settings.smooth_prior else 0)
    else:
        weights = np.array(settings.priors)
    weights = weights * (class_counts > 0)
    if not weights.any():  # The only classes with rows were given a prior of 0.
        weights = class_counts
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(weights / weights.sum()))


def conclude(
    log_prior: Floats,
    log_likelihood: Floats,
    temperature: float = 1.0,
    costs: Sequence[Sequence[float]] | None = None,
) -> Verdict:
    """Posterior ∝ prior × likelihood^(1 / temperature), and the decision of least expected cost.

    `log_prior` is (K,), or (K, n) with a prior for each row; `log_likelihood` is (K, n).
    """
    prior = log_prior.reshape(len(log_prior), -1)
    with np.errstate(over="ignore"):
        joint = prior + (log_likelihood if temperature == 1 else log_likelihood / temperature)
    best = joint.max(axis=0)
    impossible = best == -np.inf
    if impossible.any():
        joint = np.where(impossible, prior, joint)
        best = joint.max(axis=0)
    joint -= best
    posterior = np.exp(joint)
    evidence = posterior.sum(axis=0)
    posterior /= evidence
    merit = joint if costs is None else np.where(prior > -np.inf, -_risks(costs, posterior), prior)
    decision = _first_greatest(merit)
    joint -= np.log(evidence)
    return Verdict(joint, posterior, decision, impossible)


def _risks(costs: Sequence[Sequence[float]], posterior: Floats) -> Floats:
    return np.asarray(np.array(costs).T @ posterior)


def _first_greatest(merit: Floats) -> Ints:
    """argmax over the classes. numpy's own is slow along a short axis that is not the last."""
    if len(merit) > merit.shape[1]:
        return np.asarray(merit.argmax(axis=0))
    best = merit[0].copy()
    winner = np.zeros(best.shape, dtype=np.int16)
    for at, rival in enumerate(merit[1:], 1):
        np.maximum(winner, (rival > best) * np.int16(at), out=winner)
        np.maximum(best, rival, out=best)
    return winner


def sum_terms(scored: Sequence[Scored], classes: int, rows: int) -> Floats:
    """The log likelihood (K, n) of rows: the sum of their terms' scores."""
    total = np.zeros((classes, rows))
    lookups = list(_packed([p.lookup(data) for p, data in scored if isinstance(p, Lookup)], rows))
    curves = [(p, data) for p, data in scored if not isinstance(p, Lookup) and p.blockwise]
    size = max(_BLOCK_CELLS // classes, 1024)
    for start in range(0, rows, size):
        block = slice(start, start + size)
        part = total[:, block]
        for table, codes in lookups:
            part += table.take(codes[block], axis=1)
        for likelihood, data in curves:
            part += likelihood.score(data[block])
    for likelihood, data in scored:
        if not isinstance(likelihood, Lookup) and not likelihood.blockwise:
            total += likelihood.score(data)
    return total


def _packed(lookups: list[tuple[Floats, Ints]], rows: int) -> Iterator[tuple[Floats, Ints]]:
    """Neighbouring small tables joined into one of their sums, so that one lookup does for all."""
    most = min(_PACKED_COLUMNS, rows // 8)
    while lookups:
        table, codes = lookups.pop()
        while lookups and table.shape[1] * lookups[-1][0].shape[1] <= most:
            other, other_codes = lookups.pop()
            size = other.shape[1]
            # With the zeros rolled to the front, -1 becomes 0. Negative codes count from the end.
            table = (table[:, :, None] + np.roll(other, 1, axis=1)[:, None, :]).reshape(
                len(table), -1
            )
            codes = codes.astype(np.int16) * np.int16(size) + (other_codes + 1).astype(np.int16)
        yield table, codes
