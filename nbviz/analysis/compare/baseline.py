"""Is a model clearly better than no model? It is the comparison's test, with no rival to fit."""

import numpy as np

from nbviz.analysis.compare.scores import FEWEST_OTHERS
from nbviz.analysis.heldout import metrics
from nbviz.analysis.heldout.validation import Validation
from nbviz.arrays import Ints


def too_few_to_tell(held_out: Validation) -> bool:
    rows = len(held_out.folds.rows)
    return bool(rows < metrics.FEW_ROWS or rows - held_out.class_rows.max() < FEWEST_OTHERS)


def beats_baseline(held_out: Validation, measure: str) -> bool:
    """Whether the 95% interval of its gain in this measure lies above 0."""
    if too_few_to_tell(held_out):
        return False
    folds = held_out.folds
    worth = held_out.worth if measure == "cost_at_priors" else None
    fixed = held_out.fixed_decision if measure.startswith("cost") else folds.majority()

    def of_decisions(labels: Ints, decision: Ints) -> float:
        if measure == "balanced_accuracy":
            return metrics.measure_by_class(labels, decision, len(held_out.class_rows))[measure]
        if measure == "accuracy":
            return float(np.mean(labels == decision))
        assert held_out.costs is not None
        return metrics.mean_cost(held_out.costs, labels, decision, worth)

    def difference(rows: Ints) -> float:
        labels = folds.labels[rows]
        if measure == "auc":
            return metrics.mean_auc(held_out.verdict.log_posterior, folds.labels, [rows]) - 0.5
        if measure == "log_loss":
            shares = held_out.class_rows[labels] / len(folds.rows)
            return float(np.mean(held_out.losses[rows] + np.log(shares)))
        decision = held_out.verdict.decision[rows]
        return of_decisions(labels, decision) - of_decisions(labels, fixed[rows])

    overlap = folds.test_to_training if len(folds) > 1 else 0.0
    margin = metrics.margin(np.array([difference(rows) for rows in folds.parts]), overlap)
    gain = held_out.value(measure) - held_out.baseline(measure)
    return bool((-gain if measure in metrics.LOWER_IS_BETTER else gain) > margin)
