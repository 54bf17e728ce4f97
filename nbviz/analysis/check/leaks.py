"""A column that gives the target away, such as one that is filled in after the outcome.

Each column is tried alone, by looking up the commonest class of its value or range, and so are the
gaps of any. Text and counts are not. It is quick enough to stand beside the score.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from nbviz.analysis.check.findings import (
    LEVEL,
    MOST_OF_A_KIND,
    SERIOUS,
    Bars,
    Finding,
    Outcome,
    beats,
    switching_off,
)
from nbviz.analysis.heldout.assessment import Assessment, name_of
from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.heldout.metrics import FEW_ROWS, rate
from nbviz.analysis.heldout.sampling import sample
from nbviz.analysis.heldout.validation import Validation, validate
from nbviz.arrays import Ints, Mask
from nbviz.likelihoods import KINDS
from nbviz.model.settings import Settings
from nbviz.model.spec import Spec
from nbviz.model.terms import Term
from nbviz.table.columns import Column
from nbviz.table.kinds import IGNORE
from nbviz.wording import listed, percent

# Shares of the majority guess's errors. A column alone must remove so many to be named,
LEAK = 0.9
# or so many, and so many more than all the other columns together do.
STRONG, FAR_ABOVE = 0.6, 0.4
_SHOWN = 8
_MOST_ROWS, _MOST_CELLS = 10_000, 2_000_000
_FEWEST_RANGES, _MOST_RANGES, _ROWS_A_RANGE = 20, 100, 50
_CHECK, _TITLE = "A column that gives the target away", "Held-out accuracy"


def plain_kinds(settings: Settings) -> dict[str, str]:
    """The kinds that the leaks depend on. Tuning seldom changes them."""

    def plain(kind: str) -> str:
        measured = kind != IGNORE and KINDS[kind].numeric and not KINDS[kind].pooled
        return "binned" if measured else kind

    return {name: plain(kind) for name, kind in settings.kinds.items()}


def leaks_in(folds: Folds, kinds: Mapping[str, str]) -> Outcome:
    """Worst first. A found unit is none, since its own line gives the score without it."""
    unit = folds.training.unit
    settings = Settings.of(Spec(), (), {**kinds, **({unit: IGNORE} if unit else {})})
    single = [term for term in settings.features if not term.likelihood.bag]
    if not single or len(folds.rows) < FEW_ROWS:
        return Outcome(_CHECK, f"It takes {FEW_ROWS} rows, and words and counts are not tried.", [])
    most = max(min(_MOST_ROWS, _MOST_CELLS // len(single)), 1000)
    folds, _ = sample(folds.following(None), most)
    guessed, features = folds.majority() == folds.labels, folds.training.features
    cells = {term.name: _cells(features[term.name], term) for term in single}
    alone = {name: _looked_up(folds, cells[name]) for name in cells}
    order = sorted(alone, key=lambda name: -alone[name].sum())
    rates = [*(float(alone[name].mean()) for name in order[:_SHOWN]), float(guessed.mean())]
    labels = [*order[:_SHOWN], "guessing the majority"]
    picture = Bars(f"{_TITLE} of each column alone", labels, rates, list(map(percent, rates)))
    towering = _towering(folds, settings, order[0], alone[order[0]], guessed)
    findings = [towering] if towering else []
    for name in order[len(findings) : MOST_OF_A_KIND]:
        removed = _removed(alone[name], guessed)
        if removed >= LEAK and beats(alone[name], guessed) <= LEVEL / len(single):
            by_gaps = _removed(_looked_up(folds, np.minimum(cells[name], 1)), guessed) >= LEAK
            subject = (
                f"Whether {listed([name])} is missing" if by_gaps else f"{listed([name])} alone"
            )
            sentence = (
                f"{subject} gets {rate(alone[name])} right held out, against {rate(guessed)} for "
                "the majority. Unless it is known beforehand, it gives the target away."
            )
            remedy = switching_off(name) if len(settings.features) > 1 else None
            findings.append(
                Finding("Leak", SERIOUS + 1 + removed, sentence, (name,), picture, remedy)
            )
    measured = f"The best column alone, {listed(order[:1])}, gets {rate(alone[order[0]])}."
    return Outcome(_CHECK, measured, findings)


def with_the_score_without(
    leaks: Outcome, held_out: Validation, settings: Settings, measure: str | None = None
) -> Outcome:
    """The worst finding also says what the model scores without all the columns that were named."""
    names = [finding.columns[0] for finding in leaks.findings]
    without = settings.with_kinds(dict.fromkeys(names, IGNORE))
    if not names or not without.features:
        return leaks
    lead = Assessment(held_out, measure).measure
    value = Assessment(validate(held_out.folds, without), lead).value
    worst, *others = leaks.findings
    what = listed(names) if others else "it"
    sentence = f"{worst.sentence} Without {what}, the model's {name_of(lead)} is {value}."
    return replace(leaks, findings=[replace(worst, sentence=sentence), *others])


def _towering(
    folds: Folds, settings: Settings, name: str, alone: Mask, guessed: Mask
) -> Finding | None:
    """If the best column stands far above all the others together."""
    if len(settings.features) < 2 or (removed := _removed(alone, guessed)) < STRONG:
        return None
    others = validate(folds, settings.with_kinds({name: IGNORE})).right
    if removed - max(_removed(others, guessed), 0) < FAR_ABOVE:
        return None
    if beats(alone, others) > LEVEL / len(settings.features):
        return None
    sentence = (
        f"Is {listed([name])} known before the outcome is? On its own it gets {rate(alone)} "
        "right, far more than all the other columns together. If it is filled in afterwards, it "
        "gives the answer away."
    )
    rates = [float(right.mean()) for right in (alone, others, guessed)]
    labels = [f"{name} alone", "all the others together", "guessing the majority"]
    picture = Bars(_TITLE, labels, rates, [*map(percent, rates)])
    return Finding("Leak", SERIOUS + 2 + removed, sentence, (name,), picture, switching_off(name))


def _cells(column: Column, term: Term) -> Ints:
    """Each row's category or range, and 0 where it is missing."""
    if not term.likelihood.numeric:
        return column.codes.codes.astype(np.intp) + 1
    numbers, known = column.numbers, ~np.isnan(column.numbers)
    if not known.any():
        return np.zeros(len(numbers), np.intp)
    ordered = np.sort(numbers[known])
    ranges = min(max(len(ordered) // _ROWS_A_RANGE, _FEWEST_RANGES), _MOST_RANGES)
    edges = np.unique(ordered[np.arange(ranges) * len(ordered) // ranges])
    # A value at an edge has a cell of its own, since a leak is often one value such as 0.
    cells = np.searchsorted(edges, numbers, "left") + np.searchsorted(edges, numbers, "right")
    return np.where(known, cells, 0)


def _looked_up(folds: Folds, cells: Ints) -> Mask:
    return np.asarray(folds.look_up(cells, int(cells.max()) + 1) == folds.labels)


def _removed(right: Mask, guessed: Mask) -> float:
    return float(1 - (~right).sum() / max((~guessed).sum(), 1))
