"""How one row's verdict depends on what was assumed: the prior, and λ."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nbviz.arrays import Floats
from nbviz.model.explanation import Explanation
from nbviz.model.posterior import Verdict, side_by_side

_SHIFTS = np.concatenate([[0], np.geomspace(1e-3, 1e15, 2000)])  # Of the prior's log odds.


def break_even(why: Explanation) -> tuple[float, int] | None:
    """The decided class's prior, as log odds, at which the decision changes, and to which class.

    The other classes keep their proportions. None if no prior above 0 changes it.
    """
    model = why.model
    is_decision = np.arange(len(why.names)) == why.decision
    prior, likelihood = model.log_prior, why.total[:, None]

    def decisions(shifts: Floats) -> Any:
        return model.conclude(likelihood, prior[:, None] - np.outer(is_decision, shifts)).decision

    shifts = _SHIFTS
    for _ in range(5):
        decided = decisions(shifts)
        first = int((decided != why.decision).argmax())
        if not first:
            return None
        shifts = np.linspace(shifts[first - 1], shifts[first], 200)
    odds = prior[why.decision] - np.logaddexp.reduce(prior[~is_decision])
    return float(odds - shifts[-1]), int(decided[first])


def against_smoothing(why: Explanation, smoothings: Sequence[float]) -> Verdict:
    """The row's verdict at each λ, a column for each."""
    return side_by_side(why.model.along_smoothing(why.row, smoothings))
