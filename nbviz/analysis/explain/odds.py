"""An explanation as odds between two classes: the prior's, times what each piece of evidence does.

Ratios are in natural logs, first class over second. One is ∞ where the second class is
ruled out, −∞ where the first is, and NaN where both are.
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nbviz.arrays import Floats
from nbviz.likelihoods.base import Factor
from nbviz.model.explanation import Explanation
from nbviz.model.worksheet import discounted
from nbviz.wording import counted, exact, multiplier, ratio_size, shortened, threshold_percent

MAX_PIECES = 10
NEGLIGIBLE = 0.005  # A log ratio below this reads ×1.

Contrast = tuple[int, int]  # Two positions among the classes.


@dataclass(frozen=True)
class Piece:
    label: str
    log_ratio: float
    logs: Floats  # (K,): what the piece adds to each class's log likelihood.
    factor: Factor | None = None  # The remainder and the temperature have none.


@dataclass(frozen=True)
class Evidence:
    """`prior` plus the log ratios of `steps` is `posterior`, unless every class is ruled out."""

    why: Explanation
    contrast: Contrast
    prior: float
    pieces: tuple[Piece, ...]  # Strongest first. Factors that add nothing are not among them.
    remainder: Piece | None
    tempering: Piece | None
    posterior: float

    @property
    def names(self) -> tuple[str, str]:
        return self.why.names[self.contrast[0]], self.why.names[self.contrast[1]]

    @property
    def steps(self) -> tuple[Piece, ...]:
        return (*self.pieces, *filter(None, [self.remainder, self.tempering]))

    def effect(self, log_ratio: float) -> str:
        """×4.6, ÷1.9, or whom it rules out."""
        if math.isfinite(log_ratio):
            return multiplier(log_ratio)
        return "rules out " + ("both" if math.isnan(log_ratio) else self.names[int(log_ratio > 0)])

    def worked(self, piece: Piece) -> str:
        """The effect, with what the cap and the weight did to it."""
        if piece.factor is None or piece.factor.raw is None or not math.isfinite(piece.log_ratio):
            return self.effect(piece.log_ratio)
        return discounted(piece.factor, self.contrast)

    def numbers(self) -> pd.DataFrame:
        """A row for the prior, for each step and for the posterior."""
        steps = [(step.label, step.log_ratio) for step in self.steps]
        rows = [("Prior", self.prior), *steps, ("Posterior", self.posterior)]
        return pd.DataFrame(rows, columns=["step", "log odds, {} to {}".format(*self.names)])


def between(logs: Floats, contrast: Contrast) -> Floats:
    """The first class's logs less the second's. Classes run along the first axis."""
    with np.errstate(invalid="ignore"):
        return np.asarray(logs[contrast[0]] - logs[contrast[1]])


def strongest_first(log_ratios: Floats) -> list[int]:
    """Positions by the size of the log ratio. What rules out both classes comes first of all."""
    sizes = np.where(np.isnan(log_ratios), np.inf, np.abs(log_ratios))
    return list(np.argsort(-sizes, kind="stable").tolist())


def weigh(why: Explanation, contrast: Contrast | None = None, most: int = MAX_PIECES) -> Evidence:
    """The `most` strongest factors between two classes, and one remainder for the others."""
    contrast = contrast or why.contrast

    def piece(label: str, logs: Floats, factor: Factor | None = None) -> Piece:
        return Piece(label, float(between(logs, contrast)), logs, factor)

    order = strongest_first(between(why.logs.T, contrast))
    order = [at for at in order if not why.factors[at].silent]
    shown, rest = (order, []) if len(order) <= most + 1 else (order[:most], order[most:])
    pieces = [
        piece(why.label(why.factors[at], brief=True), why.logs[at], why.factors[at]) for at in shown
    ]
    remainder = piece(counted(len(rest), "other"), why.logs[rest].sum(axis=0)) if rest else None
    tempering = None
    if why.temperature != 1:
        total = np.where(np.isfinite(why.total), why.total, 0)
        change = why.model.settings.tempered(total) - total
        tempering = piece(f"Temperature {exact(why.temperature)}", change)
    prior = float(between(why.model.log_prior, contrast))
    posterior = float(between(why.verdict.log_posterior[:, 0], contrast))
    return Evidence(why, contrast, prior, tuple(pieces), remainder, tempering, posterior)


def odds(log_ratio: float) -> str:
    """4.6 to 1, or 1 to 4.6. Odds near even get a fourth digit, as their first says nothing."""
    if math.isnan(log_ratio):
        return "0 to 0"
    if math.isinf(log_ratio):
        return "1 to 0" if log_ratio > 0 else "0 to 1"
    size = ratio_size(log_ratio, 4 if abs(log_ratio) < math.log(2) else 3)
    return f"{size} to 1" if log_ratio >= 0 else f"1 to {size}"


def sentence(why: Explanation, contrast: Contrast | None = None) -> str:
    """What counted most for the first class (by default the decision), and what against it."""
    if why.verdict.impossible[0]:
        return "Every class is ruled out by a probability of zero, so only the prior is left."
    contrast = contrast or why.contrast
    first, second = (shortened(why.names[at], 40) for at in contrast)
    if all(factor.silent for factor in why.factors):
        return "Nothing in this row is evidence, so this is the prior."
    log_ratios = between(why.logs.T, contrast)

    def strongest(sign: int) -> str:
        at = int(np.where(np.isnan(log_ratios), 0, sign * log_ratios).argmax())
        if not sign * log_ratios[at] > NEGLIGIBLE:
            return ""
        ruled_out = f"rules out {second if sign > 0 else first}"
        effect = multiplier(log_ratios[at]) if np.isfinite(log_ratios[at]) else ruled_out
        return f"{shortened(why.label(why.factors[at], brief=True), 60)} ({effect})"

    pro, contra = strongest(1), strongest(-1)
    if not pro:
        against = f" The strongest clue for '{second}' is {contra}." if contra else ""
        lead = "Only the prior" if between(why.model.log_prior, contrast) > 0 else "Nothing"
        return f"{lead} favours '{first}' over '{second}'.{against}"
    against = f"for '{second}' it is {contra}" if contra else f"none points to '{second}'"
    return f"The strongest clue for '{first}' is {pro}, and {against}."


def cost_sentence(why: Explanation) -> str:
    """Why the decision is not the most probable class, where the rule makes it so."""
    posterior = why.verdict.posterior[:, 0]
    likeliest = int(posterior.argmax())
    if posterior[likeliest] == posterior[why.decision]:
        return ""
    if why.model.settings.threshold:
        at, share = why.model.settings.threshold
        only = "only " if at == likeliest else ""
        return (
            f"{why.names[likeliest]} is more probable ({why.chances()[likeliest]}), but "
            f"{why.names[at]} is predicted {only}at {threshold_percent(share)} or more."
        )
    return (
        f"{why.names[likeliest]} is more probable ({why.chances()[likeliest]}), but deciding on "
        f"{why.names[why.decision]} is expected to cost least."
    )
