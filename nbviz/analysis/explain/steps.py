"""One prediction told in steps: the prior, each piece of evidence, and the verdict."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from nbviz.analysis.explain.odds import (
    NEGLIGIBLE,
    Evidence,
    Piece,
    between,
    cost_sentence,
    sentence,
    weigh,
)
from nbviz.arrays import Floats
from nbviz.likelihoods.base import Factor
from nbviz.model.explanation import Explanation
from nbviz.model.posterior import decide
from nbviz.wording import chances, counted, exact, from_log, joined, shortened, whole

MAX_PIECES = 7


@dataclass(frozen=True)
class Step:
    title: str
    sentence: str
    log_belief: Floats  # (K,): the posterior given the evidence so far.
    so_far: Explanation  # With only that evidence.
    factor: Factor | None = None  # The one that this step brings.


def tell(why: Explanation) -> list[Step]:
    """The weakest evidence comes first: after the strongest, the belief would hardly move.

    Pairs follow the single features, since a pair corrects what those said.
    """
    evidence, prior = weigh(why, most=MAX_PIECES), why.model.log_prior
    steps = [Step("Before any evidence", _prior_sentence(why), prior, with_only(why, []))]
    told: list[Factor] = []
    pieces = list(reversed(evidence.pieces))
    pieces.sort(key=lambda piece: bool(piece.factor and piece.factor.pair))
    so_far = np.zeros((len(prior), 1))
    weak = sum(not factor.silent for factor in why.factors) - len(evidence.pieces)
    for piece in filter(None, [evidence.remainder, *pieces, evidence.tempering]):
        so_far = so_far + piece.logs[:, None]
        verdict = decide(prior, so_far)
        belief = verdict.log_posterior[:, 0]
        moved = (
            "Now every class is ruled out, so only the prior is left."
            if verdict.impossible[0]
            else _movement(why, steps[-1].log_belief, belief, piece.log_ratio)
        )
        narration = f"{_gap(piece)}{_meaning(evidence, piece)} {moved}"
        title = f"The {weak:,} weakest clues" if piece is evidence.remainder else piece.label
        if piece is not evidence.tempering:
            told.append(piece.factor or Factor(f"{title} together", "", piece.logs))
        steps.append(Step(title, narration, belief, with_only(why, told), piece.factor))
    title = f"The verdict: {why.names[why.decision]}, {why.chances()[why.decision]}"
    narration = f"{sentence(why)} {cost_sentence(why)}".strip()
    return [*steps, Step(title, narration, why.verdict.log_posterior[:, 0], why)]


def with_only(why: Explanation, factors: Sequence[Factor], others: bool = False) -> Explanation:
    """For the arithmetic of just these factors, and with `others` of the rest on one line."""
    rest = [own for own in why.factors if not (own.silent or any(own is one for one in factors))]
    if others and len(rest) > 1:
        logs = np.sum([own.log for own in rest], axis=0)
        rest = [Factor("The other factors together", "", logs)]
    factors = [*rest, *factors] if others else factors
    total = sum((own.log for own in factors), np.zeros(len(why.names)))
    return replace(why, factors=tuple(factors), verdict=why.model.conclude(total[:, None]))


def _prior_sentence(why: Explanation) -> str:
    model, name = why.model, _quoted(why.names[why.decision])
    share = chances(model.log_prior)[why.decision]
    if model.statistics.stated or model.settings.priors is not None:
        return f"Before we look at the row, {name} has the chance that was stated: {share}."
    counts = model.statistics.class_counts
    rows = f"{whole(counts[why.decision])} of the {counted(counts.sum(), 'training row')}"
    smoothed = model.settings.smooth_prior and model.settings.smoothing
    added = f", with λ = {exact(model.settings.smoothing)} added to each count" if smoothed else ""
    return f"{rows} are {name}, so its chance starts at {share}{added}."


def _gap(piece: Piece) -> str:
    if piece.factor is None or not piece.factor.suffix:
        return ""
    return f"It is a clue in itself that {_quoted(piece.factor.column)} is {piece.factor.value}. "


def _meaning(evidence: Evidence, piece: Piece) -> str:
    first, second = (_quoted(name) for name in evidence.names)
    if piece is evidence.tempering:
        amount = "less" if evidence.why.temperature > 1 else "more"
        return f"The temperature makes all of the evidence count for {amount}."
    if math.isfinite(piece.log_ratio):
        effect = _change_of_odds(evidence, piece)
        if piece.factor and piece.factor.pair:
            return f"Seeing the two together, beyond what each says alone, {effect}"
        if piece.factor and piece.factor.raw is not None:
            return f"This clue {effect}"
        if piece is evidence.remainder and not evidence.why.model.settings.textbook:
            return f"Taken together, this evidence {effect}"
    subject = "Together these are" if piece is evidence.remainder else "This is"
    if math.isnan(piece.log_ratio):
        return f"{subject} impossible for both {first} and {second}, which rules them out."
    favoured, other = (first, second) if piece.log_ratio > 0 else (second, first)
    if math.isinf(piece.log_ratio):
        return f"{subject} impossible for {other} in this model, which rules it out."
    if abs(piece.log_ratio) < NEGLIGIBLE:
        return f"{subject} about as likely for {first} as for {second}."
    return f"{subject} {_times(piece.log_ratio)} times as likely for {favoured} as for {other}."


def _times(log_ratio: float) -> str:
    return from_log(abs(log_ratio), 2 if abs(log_ratio) > math.log(1.5) else 3)


def _change_of_odds(evidence: Evidence, piece: Piece) -> str:
    """The rest of a sentence. A weighted factor is no likelihood, so it is told as odds."""
    first, second = (_quoted(name) for name in evidence.names)
    verb = "multiplies" if piece.log_ratio >= 0 else "divides"
    change = f"{verb} the odds of {first} to {second} by {_times(piece.log_ratio)}"
    factor = piece.factor
    if factor is None or factor.raw is None:
        return f"{change}."
    causes = [f"its weight of {exact(factor.weight)}"] if factor.weight != 1 else []
    raw = between(factor.raw, evidence.contrast)
    if factor.capped is not None and between(factor.capped, evidence.contrast) != raw:
        causes.insert(0, "the cap")
    return f"{change}, after {joined(causes)}." if causes else f"{change}."


def _movement(why: Explanation, before: Floats, after: Floats, log_ratio: float) -> str:
    at = why.decision
    name, old, new = _quoted(why.names[at]), chances(before)[at], chances(after)[at]
    if old == new:
        return f"The chance of {name} stays at {new}."
    rises = after[at] > before[at]
    movement = f"The chance of {name} {'rises' if rises else 'falls'} from {old} to {new}"
    against_the_clue = log_ratio < 0 if rises else log_ratio > 0
    if against_the_clue:
        return f"{movement}, because other classes {'lose' if rises else 'gain'} more."
    return f"{movement}."


def _quoted(name: str) -> str:
    return f"'{shortened(name, 30)}'"
