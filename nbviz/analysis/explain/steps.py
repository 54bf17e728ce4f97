"""One prediction told in steps: the prior, each piece of evidence, and the verdict."""

import math
from dataclasses import dataclass

import numpy as np

from nbviz.analysis.explain.odds import NEGLIGIBLE, Evidence, Piece, cost_sentence, sentence, weigh
from nbviz.arrays import Floats
from nbviz.model.explanation import Explanation
from nbviz.model.posterior import decide
from nbviz.wording import chances, counted, exact, from_log, shortened

MAX_PIECES = 7


@dataclass(frozen=True)
class Step:
    title: str
    sentence: str
    effect: str  # On the odds of the decision against its rival, such as ×4.6.
    log_belief: Floats  # (K,): the posterior given the evidence so far.


def tell(why: Explanation) -> list[Step]:
    """The weakest evidence comes first: after the strongest, the belief would hardly move."""
    evidence, prior = weigh(why, most=MAX_PIECES), why.model.log_prior
    steps = [Step("Before any evidence", _prior_sentence(why), "", prior)]
    so_far = np.zeros((len(prior), 1))
    weak = sum(not factor.silent for factor in why.factors) - len(evidence.pieces)
    for piece in filter(None, [evidence.remainder, *evidence.pieces[::-1], evidence.tempering]):
        so_far = so_far + piece.logs[:, None]
        verdict = decide(prior, so_far)
        belief = verdict.log_posterior[:, 0]
        moved = (
            "Now every class is ruled out, so only the prior is left."
            if verdict.impossible[0]
            else _movement(why, steps[-1].log_belief, belief)
        )
        said = f"{_meaning(evidence, piece)} {moved}"
        title = f"The {weak:,} weakest clues" if piece is evidence.remainder else piece.label
        steps.append(Step(title, said, evidence.effect(piece.log_ratio), belief))
    title = f"The verdict: {why.names[why.decision]}, {why.chances()[why.decision]}"
    said = f"{sentence(why)} {cost_sentence(why)}".strip()
    return [*steps, Step(title, said, "", why.verdict.log_posterior[:, 0])]


def _prior_sentence(why: Explanation) -> str:
    model, name = why.model, _quoted(why.names[why.decision])
    share = chances(model.log_prior)[why.decision]
    if model.statistics.stated or model.settings.priors is not None:
        return f"The stated prior starts {name} at {share}."
    counts = model.statistics.class_counts
    rows = f"{counts[why.decision]:,.0f} of the {counted(counts.sum(), 'training row')}"
    smoothed = model.settings.smooth_prior and model.settings.smoothing
    added = f"with λ = {exact(model.settings.smoothing)} " if smoothed else ""
    return f"{name} is the class of {rows}, so {added}it starts at {share}."


def _meaning(evidence: Evidence, piece: Piece) -> str:
    first, second = (_quoted(name) for name in evidence.names)
    if piece is evidence.tempering:
        verb = "softens" if evidence.why.temperature > 1 else "sharpens"
        return f"The temperature {verb} all of the evidence."
    if piece.factor and piece.factor.pair:
        return f"Together, beyond what each said alone: {evidence.worked(piece)} for {first}."
    if piece.factor and piece.factor.raw is not None:
        return f"For {first} against {second}, this is {evidence.worked(piece)}."
    if piece is evidence.remainder and not evidence.why.model.settings.textbook:
        return f"Together, as they are weighted: {evidence.worked(piece)} for {first}."
    subject = "Together these are" if piece is evidence.remainder else "This is"
    if math.isnan(piece.log_ratio):
        return f"{subject} impossible for both {first} and {second}, which rules them out."
    favoured, other = (first, second) if piece.log_ratio > 0 else (second, first)
    if math.isinf(piece.log_ratio):
        return f"{subject} impossible for {other} in this model, which rules it out."
    if abs(piece.log_ratio) < NEGLIGIBLE:
        return f"{subject} about as likely for {first} as for {second}."
    times = from_log(abs(piece.log_ratio), 2 if abs(piece.log_ratio) > math.log(1.5) else 3)
    return f"{subject} {times} times as likely for {favoured} as for {other}."


def _movement(why: Explanation, before: Floats, after: Floats) -> str:
    at = why.decision
    name, old, new = _quoted(why.names[at]), chances(before)[at], chances(after)[at]
    if old == new:
        return f"Belief in {name} stays at {new}."
    return f"Belief in {name} {'rises' if after[at] > before[at] else 'falls'} from {old} to {new}."


def _quoted(name: str) -> str:
    return f"'{shortened(name, 30)}'"
