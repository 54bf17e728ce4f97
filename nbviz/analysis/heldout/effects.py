"""What a change of the model did to the held-out scores, and to which rows."""

from dataclasses import dataclass

import numpy as np

from nbviz.analysis.heldout import metrics
from nbviz.analysis.heldout.costs import Costs
from nbviz.analysis.heldout.validation import Validation
from nbviz.arrays import Ints


@dataclass(frozen=True)
class Effect:
    before: dict[str, float]
    after: dict[str, float]
    changed: Ints  # Positions of the rows that changed class.
    mended: int  # Of those, how many were wrong and are now right,
    broken: int  # and how many the other way.


def effect_of(before: Validation, after: Validation, costs: Costs | None) -> Effect:
    """With `costs`, the mistakes of both models are priced by them."""
    labels = after.folds.training.labels
    then, now = (metrics.measure(side.verdict, labels, costs=costs) for side in (before, after))
    changed = np.flatnonzero(before.verdict.decision != after.verdict.decision)
    mended, broken = (int(side.right[changed].sum()) for side in (after, before))
    return Effect(then, now, changed, mended, broken)
