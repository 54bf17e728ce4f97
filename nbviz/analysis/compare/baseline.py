"""Is a model clearly better than no model? It is the comparison's test, with no rival to fit."""

from dataclasses import replace

import numpy as np

from nbviz.analysis.compare.scores import too_few
from nbviz.analysis.heldout import metrics
from nbviz.analysis.heldout.validation import Validation
from nbviz.arrays import Ints
from nbviz.model.posterior import Verdict, decide


def too_few_to_tell(held_out: Validation) -> bool:
    return bool(too_few(held_out.folds.labels))


def beats_baseline(held_out: Validation, measure: str) -> bool:
    """Whether the 95% interval of its gain in this measure lies above 0."""
    if too_few_to_tell(held_out):
        return False
    folds = held_out.folds
    with np.errstate(divide="ignore"):
        shares = decide(np.log(held_out.class_rows), np.zeros_like(held_out.verdict.posterior))
    fixed = held_out.fixed_decision if measure == "cost" else folds.majority()
    guess = replace(shares, decision=fixed)

    def score(verdict: Verdict, rows: Ints) -> float:
        part, labels = verdict.take(rows), folds.labels[rows]
        return metrics.measure_all(part, labels, held_out.costs, held_out.worth)[measure]

    gains = np.array([score(held_out.verdict, rows) - score(guess, rows) for rows in folds.parts])
    margin = metrics.margin(gains, folds.test_to_training if len(folds) > 1 else 0.0)
    gain = held_out.value(measure) - held_out.baseline(measure)
    return bool((-gain if measure in metrics.LOWER_IS_BETTER else gain) > margin)
