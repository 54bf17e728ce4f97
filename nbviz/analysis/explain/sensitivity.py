"""How one row's verdict depends on what was assumed: the prior, and λ."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from nbviz.arrays import Floats
from nbviz.likelihoods.smoothed import Smoothed
from nbviz.model.explanation import Explanation
from nbviz.model.fitted import Fitted
from nbviz.model.posterior import Verdict, conclude, log_prior, sum_terms
from nbviz.table.features import Features

_SHIFTS = np.concatenate([[0], np.geomspace(1e-3, 1e15, 2000)])  # Of the prior's log odds.


def break_even(why: Explanation) -> tuple[float, int] | None:
    """The decided class's prior, as log odds, at which the decision changes, and to which class.

    The other classes keep their proportions. None if no prior above 0 changes it.
    """
    fitted, own = why.fitted, np.arange(len(why.names)) == why.decision
    prior, likelihood = fitted.log_prior, why.logs.sum(axis=0)[:, None]

    def decisions(shifts: Floats) -> Any:
        shifted = prior[:, None] - np.outer(own, shifts)
        return conclude(shifted, likelihood, why.temperature, fitted.settings.costs).decision

    shifts = _SHIFTS
    for _ in range(5):
        decided = decisions(shifts)
        if not (first := int((decided != why.decision).argmax())):
            return None
        shifts = np.linspace(shifts[first - 1], shifts[first], 200)
    odds = prior[why.decision] - np.logaddexp.reduce(prior[~own])
    return float(odds - shifts[-1]), int(decided[first])


def against_smoothing(fitted: Fitted, row: Any, smoothings: Sequence[float]) -> Verdict:
    """The row's verdict at each λ, a column for each."""
    scored = fitted.encode(fitted.align(Features.of_row(row))[0])
    classes, settings = len(fitted.names), fitted.settings
    fixed = sum_terms([pair for pair in scored if not isinstance(pair[0], Smoothed)], classes, 1)
    total = np.repeat(fixed, len(smoothings), axis=1)
    for part, data in scored:
        if isinstance(part, Smoothed):
            for at, smoothing in enumerate(smoothings):  # One at a time: a text's table is large.
                total[:, at] += part.sweep([smoothing]).score(data)[:, 0]
    counts = fitted.statistics.class_counts
    priors = np.array([log_prior(counts, replace(settings, smoothing=s)) for s in smoothings])
    return conclude(priors.T, total, settings.temperature, settings.costs)
