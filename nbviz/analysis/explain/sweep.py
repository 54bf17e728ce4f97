"""One prediction told at each λ, with the factor that λ changes most."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from nbviz.analysis.explain.panel import smoothings_of
from nbviz.analysis.explain.sensitivity import against_smoothing
from nbviz.analysis.explain.steps import Step
from nbviz.analysis.explain.working import Working, fractions, term_of, worked
from nbviz.arrays import Floats
from nbviz.likelihoods.base import Factor
from nbviz.model.explanation import Explanation
from nbviz.model.posterior import Verdict
from nbviz.model.tabulation import Tabulator, words
from nbviz.model.terms import FittedTerm
from nbviz.model.worksheet import prior_arithmetic
from nbviz.wording import chances, exact, listed

_CANDIDATES = 40  # Of the factors that λ enters, so many of the strongest are swept.


@dataclass(frozen=True)
class Sweep:
    smoothings: tuple[float, ...]
    steps: tuple[Step, ...]  # One for each λ.
    notable: tuple[int, ...]  # The ends, Laplace's, the model's own, and where the verdict turns.


def sweep(why: Explanation) -> Sweep | None:
    """None for a stated model, which has no counts to smooth."""
    if len(smoothings := smoothings_of(why.model)) == 1:
        return None
    verdict, tabulator = against_smoothing(why, smoothings), Tabulator(why.model, smoothings)
    caption, workings = _witness(why, tabulator)
    idle = ""
    if not workings:
        caption, hows = "The prior", prior_arithmetic(why.model, symbolic=True)
        workings = [worked(hows, logs, logs, 1) for logs in tabulator.priors]
        changes = "only the prior" if any("λ" in how for how in hows) else "nothing"
        idle = f"None of this row's evidence is a count, so λ changes {changes}."
    steps = []
    for at, smoothing in enumerate(smoothings):
        belief, decision = verdict.log_posterior[:, at], int(verdict.decision[at])
        title = f"λ = {exact(smoothing)}: {why.names[decision]}, {chances(belief)[decision]}"
        meaning = idle or _meaning(why, smoothing, verdict, at)
        narration = " ".join([meaning, *_remarks(why, smoothing, verdict, at)])
        steps.append(Step(title, narration, "", belief, caption, workings[at]))
    landmarks = (smoothings.index(value) for value in (0, 1, why.model.settings.smoothing))
    turns = (np.flatnonzero(np.diff(verdict.decision)) + 1).tolist()
    return Sweep(smoothings, tuple(steps), tuple(sorted({*landmarks, *turns, len(steps) - 1})))


def _witness(why: Explanation, tabulator: Tabulator) -> tuple[str, list[tuple[Working, ...]]]:
    """The factor whose ratio between classes changes most from λ = 0 to 1, at each λ."""
    smoothed = [
        (factor, why.model.terms[term])
        for factor, term in zip(why.factors, why.terms, strict=True)
        if not factor.silent and "smoothing" in term.likelihood.uses
    ]
    if not smoothed:
        return "", []

    def spread(logs: Floats) -> float:
        return float(np.ptp(np.maximum(logs, -1e6)))

    def change(candidate: tuple[Factor, FittedTerm]) -> float:
        factor, part = candidate
        raw = tabulator.raw(part, _alone(why, factor, part))[:, 0]
        return abs(spread(raw[0]) - spread(raw[tabulator.smoothings.index(1)]))

    strongest = sorted(smoothed, key=lambda candidate: -spread(candidate[0].log))[:_CANDIDATES]
    factor, part = max(strongest, key=change)
    data, hows = _alone(why, factor, part), fractions(why, factor)
    layers = zip(tabulator.raw(part, data)[:, 0], tabulator.logs(part, data)[:, 0], strict=True)
    weight = part.weight(factor.column)
    return why.label(factor), [worked(hows, raw, logs, weight) for raw, logs in layers]


def _alone(why: Explanation, factor: Factor, part: FittedTerm) -> Any:
    """The row as the term encodes it, with nothing but this factor."""
    if factor.is_word:
        return words([{factor.value: factor.times}])
    if part.likelihood.pooled:
        return part.term.encode(why.features, [factor.column])
    return why.row[term_of(why, factor)[0]]


def _meaning(why: Explanation, smoothing: float, verdict: Verdict, at: int) -> str:
    if smoothing == 1:
        return "Laplace's rule adds 1 to every count, so no zero can rule a class out."
    if smoothing:
        return f"We add {exact(smoothing)} to every count. The more we add, the less the data say."
    if verdict.impossible[at]:
        return "With nothing added, zeros rule out every class, so only the prior is left."
    out = np.isneginf(verdict.log_posterior[:, at]) & np.isfinite(why.model.log_prior)
    if out.any():
        names = listed((why.names[k] for k in why.names.order if out[k]), 2)
        return f"With nothing added, a count of zero rules out {names}, whatever else is known."
    if why.model.settings.cap:
        return "Nothing is added to the counts. Only the cap keeps a zero from ruling a class out."
    return "Nothing is added to the counts."


def _remarks(why: Explanation, smoothing: float, verdict: Verdict, at: int) -> Iterator[str]:
    decision, belief = int(verdict.decision[at]), verdict.log_posterior[:, at]
    if at and decision != verdict.decision[at - 1]:
        yield f"With a smaller λ, the verdict was {listed([why.names[verdict.decision[at - 1]]])}."
    if belief[decision] < belief.max():
        yield "Another class is more probable, but your decision rule picks this one."
    if smoothing == why.model.settings.smoothing:
        yield "This is the model's own λ."
    elif why.model.settings.weights:
        yield "The features keep their weights."
