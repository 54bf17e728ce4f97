"""From a log likelihood to a posterior and a decision.

Shapes: K classes and n rows.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from nbviz.arrays import Floats, Ints, Mask
from nbviz.model.settings import Costs, Settings, Threshold
from nbviz.threads import in_blocks
from nbviz.wording import chances

_MANY_CELLS = 500_000  # From here, working in blocks gains more than copying them costs.
_CELLS_TOGETHER = 200_000  # So many still stay in the processor's cache.
# exp takes a slow detour at exactly 0, which is every row's best class. exp of this is still 1.
_NEARLY_ZERO = 1e-16
_LARGEST_LEAD = 300  # In logs. A float ends near 709.


@dataclass(frozen=True)
class Verdict:
    log_posterior: Floats  # (K, n)
    posterior: Floats  # (K, n)
    decision: Ints  # (n,) positions among the classes
    impossible: Mask  # (n,) rows that rule out every class, and so got the prior

    @classmethod
    def empty(cls, classes: int, rows: int) -> "Verdict":
        """For `put` to fill, so that no more than a part is ever held twice."""
        logs, shares = np.empty((classes, rows)), np.empty((classes, rows))
        return cls(logs, shares, np.empty(rows, np.int16), np.empty(rows, bool))

    def put(self, rows: Ints | slice, part: "Verdict") -> None:
        for name, values in vars(part).items():
            getattr(self, name)[..., rows] = values

    def take(self, rows: Ints) -> "Verdict":
        return Verdict(*(part[..., rows] for part in vars(self).values()))

    def chances(self, row: int = 0) -> list[str]:
        return chances(self.log_posterior[:, row])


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


def conclude(log_prior: Floats, log_likelihood: Floats, settings: Settings) -> Verdict:
    """Posterior ∝ prior × likelihood^(1 / temperature), and the model's decision."""
    return decide(log_prior, settings.tempered(log_likelihood), settings.costs, settings.threshold)


def conclude_each(priors: Floats, logs: Floats, settings: Settings) -> Iterator[Verdict]:
    """As `conclude`, for L log priors (L, K) and as many log likelihoods (L, K, n).

    Short ones are worked out together, or threads would mostly wait for each other.
    """
    together = max(_CELLS_TOGETHER // max(logs[0].size, 1), 1)
    for start in range(0, len(logs), together):
        some = slice(start, start + together)
        prior, tempered = priors[some].T[:, :, None], settings.tempered(logs[some].swapaxes(0, 1))
        stacked = _decide(prior, tempered, settings.costs, settings.threshold)
        for at in range(len(stacked.decision)):
            yield Verdict(*(part[..., at, :] for part in vars(stacked).values()))


def decide(
    log_prior: Floats,
    log_likelihood: Floats,
    costs: Costs | None = None,
    threshold: Threshold | None = None,
) -> Verdict:
    """Bayes' rule alone, and the class that is likeliest, cheapest, or past a threshold.

    `log_prior` is (K,), or (K, n) with a prior for each row; `log_likelihood` is (K, n).
    """
    prior = log_prior.reshape(len(log_prior), -1)
    classes, rows = log_likelihood.shape
    if classes * rows < _MANY_CELLS:
        return _decide(prior, log_likelihood, costs, threshold)
    whole, prior = Verdict.empty(classes, rows), np.broadcast_to(prior, (classes, rows))

    def fill(block: slice) -> None:
        whole.put(block, _decide(prior[:, block], log_likelihood[:, block], costs, threshold))

    in_blocks(fill, rows, classes)
    return whole


def _decide(
    prior: Floats, log_likelihood: Floats, costs: Costs | None, threshold: Threshold | None
) -> Verdict:
    joint = prior + log_likelihood
    best = joint.max(axis=0)
    impossible = best == -np.inf
    if impossible.any():
        joint = np.where(impossible, prior, joint)
        best = joint.max(axis=0)
    joint -= best
    posterior = joint + _NEARLY_ZERO
    np.exp(posterior, out=posterior)
    evidence = posterior.sum(axis=0)
    posterior /= evidence
    merit = joint if costs is None else np.where(prior > -np.inf, -_risks(costs, posterior), prior)
    if threshold is None:
        decision = first_greatest(merit)
    else:
        decision = np.where(posterior[threshold[0]] >= threshold[1], threshold[0], 1 - threshold[0])
    joint -= np.log(evidence)
    return Verdict(joint, posterior, decision, impossible)


def ratios_against(logs: Floats, at: int) -> Floats:
    """(K − 1, n): each other class's likelihood over that of one class.

    Any two can be multiplied. One that a float could then not hold is NaN.
    """
    leads = np.delete(logs, at, axis=0)
    with np.errstate(invalid="ignore"):
        leads -= logs[at]
    if not (leads.min(initial=0) > -_LARGEST_LEAD and leads.max(initial=0) < _LARGEST_LEAD):
        leads[~(np.abs(leads) < _LARGEST_LEAD)] = np.nan
    return np.asarray(np.exp(leads, out=leads))


def _risks(costs: Costs, posterior: Floats) -> Floats:
    return np.asarray(np.tensordot(costs, posterior, (0, 0)))


def first_greatest(merit: Floats) -> Ints:
    """argmax over the classes. numpy's own is slow along a short axis that is not the last."""
    if len(merit) > merit[0].size:
        return np.asarray(merit.argmax(axis=0))
    best = merit[0].copy()
    winner = np.zeros(best.shape, dtype=np.int16)
    for at, rival in enumerate(merit[1:], 1):
        np.maximum(winner, (rival > best) * np.int16(at), out=winner)
        np.maximum(best, rival, out=best)
    return winner


def side_by_side(verdicts: Iterable[Verdict]) -> Verdict:
    parts = zip(*(vars(verdict).values() for verdict in verdicts), strict=True)
    return Verdict(*map(np.hstack, parts))
