"""An explanation as odds between two classes: the prior's, times what each piece of evidence does.

Weights are natural logs of ratios, first class over second. One is ∞ where the second class is
ruled out, −∞ where the first is, and NaN where both are.
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nbviz.arrays import Floats
from nbviz.likelihoods.base import Factor
from nbviz.model.explanation import Explanation
from nbviz.wording import counted, exact, multiplier, ratio_size, shortened

MAX_PIECES = 10
NEGLIGIBLE = 0.005  # A weight below this reads ×1.

Pair = tuple[int, int]  # Two positions among the classes.


@dataclass(frozen=True)
class Piece:
    label: str
    weight: float
    logs: Floats  # (K,): what the piece adds to each class's log likelihood.
    factor: Factor | None = None  # The remainder and the temperature have none.


@dataclass(frozen=True)
class Evidence:
    """`prior` plus the weights of `steps` is `posterior`, unless every class is ruled out."""

    why: Explanation
    pair: Pair
    prior: float
    pieces: tuple[Piece, ...]  # Strongest first. Factors that add nothing are not among them.
    remainder: Piece | None
    tempering: Piece | None
    posterior: float

    @property
    def names(self) -> tuple[str, str]:
        return self.why.names[self.pair[0]], self.why.names[self.pair[1]]

    @property
    def steps(self) -> tuple[Piece, ...]:
        return (*self.pieces, *filter(None, [self.remainder, self.tempering]))

    def effect(self, weight: float) -> str:
        """×4.6, ÷1.9, or whom it rules out."""
        if math.isfinite(weight):
            return multiplier(weight)
        return "rules out " + ("both" if math.isnan(weight) else self.names[int(weight > 0)])

    def numbers(self) -> pd.DataFrame:
        """A row for the prior, for each step and for the posterior."""
        steps = [(step.label, step.weight) for step in self.steps]
        rows = [("Prior", self.prior), *steps, ("Posterior", self.posterior)]
        return pd.DataFrame(rows, columns=["step", "log odds, {} to {}".format(*self.names)])


def default_pair(why: Explanation) -> Pair:
    """The decision, and its most probable rival."""
    order = np.argsort(-why.verdict.log_posterior[:, 0], kind="stable")
    return why.decision, int(order[order != why.decision][0])


def log_ratio(logs: Floats, pair: Pair) -> Floats:
    """The first class's logs less the second's. Classes run along the first axis."""
    with np.errstate(invalid="ignore"):
        return np.asarray(logs[pair[0]] - logs[pair[1]])


def strongest_first(weights: Floats) -> list[int]:
    """Positions by the size of the weight. What rules out both classes comes first of all."""
    sizes = np.where(np.isnan(weights), np.inf, np.abs(weights))
    return list(np.argsort(-sizes, kind="stable").tolist())


def weigh(why: Explanation, pair: Pair | None = None, most: int = MAX_PIECES) -> Evidence:
    """The `most` strongest factors between two classes, and one remainder for the others."""
    pair = pair or default_pair(why)

    def piece(label: str, logs: Floats, factor: Factor | None = None) -> Piece:
        return Piece(label, float(log_ratio(logs, pair)), logs, factor)

    order = strongest_first(log_ratio(why.logs.T, pair))
    order = [at for at in order if not why.factors[at].silent]
    shown, rest = (order, []) if len(order) <= most + 1 else (order[:most], order[most:])
    pieces = [
        piece(why.label(why.factors[at], brief=True), why.logs[at], why.factors[at]) for at in shown
    ]
    remainder = piece(counted(len(rest), "other"), why.logs[rest].sum(axis=0)) if rest else None
    tempering = None
    if why.temperature != 1:
        total = why.logs.sum(axis=0)
        change = np.where(np.isfinite(total), total, 0) * (1 / why.temperature - 1)
        tempering = piece(f"Temperature {exact(why.temperature)}", change)
    prior = float(log_ratio(why.fitted.log_prior, pair))
    posterior = float(log_ratio(why.verdict.log_posterior[:, 0], pair))
    return Evidence(why, pair, prior, tuple(pieces), remainder, tempering, posterior)


def odds(weight: float) -> str:
    """4.6 to 1, or 1 to 4.6. Odds near even get a fourth digit, as their first says nothing."""
    if math.isnan(weight):
        return "0 to 0"
    if math.isinf(weight):
        return "1 to 0" if weight > 0 else "0 to 1"
    size = ratio_size(weight, 4 if abs(weight) < math.log(2) else 3)
    return f"{size} to 1" if weight >= 0 else f"1 to {size}"


def sentence(why: Explanation, pair: Pair | None = None) -> str:
    """What counted most for the first class (by default the decision), and what against it."""
    if why.verdict.impossible[0]:
        return "Every class is ruled out by a probability of zero, so only the prior is left."
    pair = pair or default_pair(why)
    first, second = (shortened(why.names[at], 40) for at in pair)
    if all(factor.silent for factor in why.factors):
        return "Nothing in this row is evidence, so this is the prior."
    weights = log_ratio(why.logs.T, pair)

    def strongest(sign: int) -> str:
        at = int(np.where(np.isnan(weights), 0, sign * weights).argmax())
        if not sign * weights[at] > NEGLIGIBLE:
            return ""
        ruled_out = f"rules out {second if sign > 0 else first}"
        effect = multiplier(weights[at]) if np.isfinite(weights[at]) else ruled_out
        return f"{shortened(why.label(why.factors[at], brief=True), 60)} ({effect})"

    pro, contra = strongest(1), strongest(-1)
    if not pro:
        against = f"; {contra} counts most against it" if contra else ""
        lead = "Only the prior" if log_ratio(why.fitted.log_prior, pair) > 0 else "Nothing"
        return f"{lead} favours {first} over {second}{against}."
    against = f"{contra} counts most against" if contra else "nothing counts against"
    return f"For {first} over {second}, {pro} counts most; {against}."


def cost_sentence(why: Explanation) -> str:
    """Why the decision is not the most probable class, where the costs make it so."""
    posterior = why.verdict.posterior[:, 0]
    likeliest = int(posterior.argmax())
    if posterior[likeliest] == posterior[why.decision]:
        return ""
    return (
        f"{why.names[likeliest]} is more probable ({why.chances()[likeliest]}), but deciding on "
        f"{why.names[why.decision]} has the least expected cost."
    )
