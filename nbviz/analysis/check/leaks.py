"""A column that gives the target away, such as one that is filled in after the outcome.

Each of the most telling columns is tried alone, and so are the gaps of any. Text and counts are
not.
"""

from collections.abc import Iterator

import numpy as np

from nbviz.analysis.check.findings import (
    LEVEL,
    MOST_OF_A_KIND,
    SERIOUS,
    Bars,
    Case,
    Finding,
    Outcome,
    beats,
    switching_off,
)
from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.heldout.metrics import FEW_ROWS, rate
from nbviz.analysis.heldout.sampling import sample
from nbviz.analysis.heldout.validation import validate
from nbviz.arrays import Ints, Mask
from nbviz.model.settings import Settings
from nbviz.model.terms import Term
from nbviz.table.columns import Column
from nbviz.table.kinds import IGNORE
from nbviz.wording import listed, percent

# Shares of the majority guess's errors. A column alone must remove so many to be named,
LEAK = 0.9
# or so many, and so many more than all the other columns together do.
STRONG, FAR_ABOVE = 0.6, 0.4
_SUSPECTS = 8  # The most telling columns are tried alone.
_MOST_ROWS, _MOST_CELLS, _RANGES = 10_000, 2_000_000, 20
_TITLE = "Held-out accuracy"


def towering_column(folds: Folds, settings: Settings) -> Finding | None:
    """One column that stands far above all the others together. `settings` are plain."""
    single = [term for term in settings.features if not term.likelihood.bag]
    if not single or len(settings.features) < 2 or len(folds.rows) < FEW_ROWS:
        return None
    folds, _ = sample(folds, max(min(_MOST_ROWS, _MOST_CELLS // len(single)), 1000))
    guessed, features = folds.majority() == folds.labels, folds.training.features
    alone = {term.name: _looked_up(folds, _cells(features[term.name], term)) for term in single}
    name = max(alone, key=lambda column: alone[column].sum())
    if (removed := _removed(alone[name], guessed)) < STRONG:
        return None
    others = validate(folds, settings.with_kinds({name: IGNORE})).right
    if removed - max(_removed(others, guessed), 0) < FAR_ABOVE:
        return None
    if beats(alone[name], others) > LEVEL / len(single):
        return None
    sentence = (
        f"Is {listed([name])} known before the outcome is? On its own it gets {rate(alone[name])} "
        f"right, and all the other columns together only {rate(others)}. If it is filled in "
        "afterwards, it gives the answer away."
    )
    rates = [float(right.mean()) for right in (alone[name], others, guessed)]
    labels = [f"{name} alone", "all the others together", "guessing the majority"]
    picture = Bars(_TITLE, labels, rates, [*map(percent, rates)])
    return Finding("Leak", SERIOUS + 1 + removed, sentence, (name,), picture, switching_off(name))


def _cells(column: Column, term: Term) -> Ints:
    """Each row's category or range, and 0 where it is missing."""
    if not term.likelihood.numeric:
        return column.codes.codes.astype(np.intp) + 1
    numbers, known = column.numbers, ~np.isnan(column.numbers)
    if not known.any():
        return np.zeros(len(numbers), np.intp)
    ordered = np.sort(numbers[known])
    edges = np.unique(ordered[np.arange(_RANGES) * len(ordered) // _RANGES])
    # A value at an edge has a cell of its own, since a leak is often one value such as 0.
    cells = np.searchsorted(edges, numbers, "left") + np.searchsorted(edges, numbers, "right")
    return np.where(known, cells, 0)


def _looked_up(folds: Folds, cells: Ints) -> Mask:
    return np.asarray(folds.look_up(cells, int(cells.max()) + 1) == folds.labels)


def _removed(right: Mask, guessed: Mask) -> float:
    return float(1 - (~right).sum() / max((~guessed).sum(), 1))


def leaks(case: Case) -> Outcome:
    check = "A column that gives the target away"
    guessed = case.held_out.majority_right
    single = [term for term in case.information if not term.likelihood.bag]
    right = {(term.columns[0], False): case.alone(term) for term in single[:_SUSPECTS]}
    right |= {(name, True): marks for name, marks in _gaps_alone(case)}
    if not right:
        return Outcome(check, "Words and counts are not tried one by one.")
    order = sorted(right, key=lambda key: -right[key].mean())
    labels = [f"{name} (missing or not)" if gaps else name for name, gaps in order[:_SUSPECTS]]
    rates = [*(float(right[key].mean()) for key in order[:_SUSPECTS]), float(guessed.mean())]
    title = f"{_TITLE} of each column alone"
    picture = Bars(title, [*labels, "guessing the majority"], rates, list(map(percent, rates)))
    findings: dict[str, Finding] = {}
    if towering := case.suspects.towering:
        findings[towering.columns[0]] = towering
    for name, gaps in order:
        alone = right[name, gaps]
        removed = _removed(alone, guessed)
        clear = case.beats(alone, guessed) <= LEVEL / len(right)
        if removed >= LEAK and clear and name not in findings:
            subject = f"Whether {listed([name])} is missing" if gaps else f"{listed([name])} alone"
            sentence = (
                f"{subject} gets {rate(alone)} right held out, against {rate(guessed)} for the "
                "majority: it may give the target away, unless it is known before the target is."
            )
            grade, remedy = SERIOUS + 1 + removed, case.switch_off(name)
            findings[name] = Finding("Leak", grade, sentence, (name,), picture, remedy)
    measured = f"The best column alone, {listed(labels[:1])}, gets {rate(right[order[0]])}."
    return Outcome(check, measured, list(findings.values())[:MOST_OF_A_KIND])


def _gaps_alone(case: Case) -> Iterator[tuple[str, Mask]]:
    """A column that is filled in only after the outcome leaks by its gaps alone."""
    for term in case.model.settings.features:
        if not term.likelihood.bag:
            column = case.training.features[term.name]
            gaps = np.isnan(column.numbers) if term.likelihood.numeric else column.codes.codes < 0
            if gaps.any():
                yield term.name, _looked_up(case.folds, gaps.astype(np.intp))
