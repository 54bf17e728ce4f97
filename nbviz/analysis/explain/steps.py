"""One prediction told in steps: the prior, each piece of evidence, and the verdict."""

import math
from dataclasses import dataclass

import numpy as np

from nbviz.analysis.explain.odds import (
    NEGLIGIBLE,
    Evidence,
    Piece,
    between,
    cost_sentence,
    odds,
    sentence,
    weigh,
)
from nbviz.analysis.explain.working import Working, fractions, worked
from nbviz.arrays import Floats
from nbviz.model.explanation import Explanation
from nbviz.model.posterior import decide
from nbviz.model.worksheet import prior_arithmetic
from nbviz.wording import chances, counted, exact, from_log, joined, shortened, whole

MAX_PIECES = 7


@dataclass(frozen=True)
class Step:
    title: str
    sentence: str
    effect: str  # On the odds of the decision against its rival, such as ×4.6; or those odds.
    log_belief: Floats  # (K,): the posterior given the evidence so far.
    caption: str = ""  # What is worked out,
    working: tuple[Working, ...] = ()  # and for each class, how.


def tell(why: Explanation) -> list[Step]:
    """The weakest evidence comes first: after the strongest, the belief would hardly move.

    Pairs follow the single features, since a pair corrects what those said.
    """
    evidence, prior = weigh(why, most=MAX_PIECES), why.model.log_prior
    start = odds(evidence.prior)
    working = worked(prior_arithmetic(why.model, symbolic=True), prior, prior, 1)
    steps = [Step("Before any evidence", _prior_sentence(why), start, prior, "Prior", working)]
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
        effect = evidence.effect(piece.log_ratio)
        caption, working = _working(evidence, piece)
        steps.append(Step(title, narration, effect, belief, caption, working))
    title = f"The verdict: {why.names[why.decision]}, {why.chances()[why.decision]}"
    narration = f"{sentence(why)} {cost_sentence(why)}".strip()
    end = odds(evidence.posterior)
    caption, working = _quotients(why)
    return [*steps, Step(title, narration, end, why.verdict.log_posterior[:, 0], caption, working)]


def _working(evidence: Evidence, piece: Piece) -> tuple[str, tuple[Working, ...]]:
    why, factor = evidence.why, piece.factor
    if piece is evidence.tempering:
        power = f" ^ (1 / {exact(why.temperature)})"
        both = zip(why.total, why.model.settings.tempered(why.total), strict=True)
        return "All the factors together", tuple(
            Working(f"({from_log(before)}){power}", from_log(after)) for before, after in both
        )
    if factor is None:
        return "Their factors together", tuple(Working("", from_log(log)) for log in piece.logs)
    caption = "Seen over expected" if factor.pair else "Density" if factor.density else "Likelihood"
    raw = factor.log if factor.raw is None else factor.raw
    return caption, worked(fractions(why, factor), raw, factor.log, factor.weight)


def _quotients(why: Explanation) -> tuple[str, tuple[Working, ...]]:
    if why.verdict.impossible[0]:
        return "", ()
    products = why.model.log_prior + why.model.settings.tempered(why.total)
    total = from_log(float(np.logaddexp.reduce(products)))
    return "Product over the sum of the products", tuple(
        Working(f"({from_log(product)}) / ({total})", from_log(log))
        for product, log in zip(products, why.verdict.log_posterior[:, 0], strict=True)
    )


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
