"""Training rows worth explaining. Each function gives positions, the best first."""

import numpy as np

from nbviz.analysis.heldout.validation import Validation
from nbviz.arrays import Floats, Ints
from nbviz.model.settings import Costs, Threshold
from nbviz.table.columns import Column
from nbviz.table.names import loosely

MAX_RANKED = 1000


def confidently_wrong(held_out: Validation) -> Ints:
    """The mistakes, by how far the decided class led the true one."""
    wrong, verdict = np.flatnonzero(~held_out.right), held_out.verdict
    logs, truth = _finite(verdict.log_posterior[:, wrong]), held_out.folds.labels[wrong]
    mistakes = np.arange(len(wrong))
    leads = logs[truth, mistakes] - logs[verdict.decision[wrong], mistakes]
    return held_out.folds.rows[wrong[_least(leads)]]


def closest_calls(
    held_out: Validation, costs: Costs | None, threshold: Threshold | None = None
) -> Ints:
    """By the gap between the two best decisions: in log posterior, or in expected cost."""
    verdict, rows = held_out.verdict, held_out.folds.rows
    if threshold:
        at, share = threshold
        return rows[_least(np.abs(verdict.posterior[at] - share))]
    loss = -verdict.log_posterior if costs is None else np.array(costs).T @ verdict.posterior
    best, second = np.partition(loss, 1, axis=0)[:2]
    return rows[_least(second - best)]


def with_value(column: Column, wanted: str) -> Ints:
    """Numbers by nearness; words where they match, or failing that where they contain it."""
    if column.type == "number":
        gaps = np.abs(column.numbers - Column("", np.array([wanted], dtype=object)).numbers[0])
        return _least(gaps)[: np.count_nonzero(~np.isnan(gaps))]
    names = [loosely(name) for name in column.codes.vocabulary.names]
    wanted = loosely(wanted)
    matches = [at for at, name in enumerate(names) if name == wanted]
    if not matches:
        matches = [at for at, name in enumerate(names) if wanted in name]
    return np.flatnonzero(np.isin(column.codes.codes, matches))


def _finite(logs: Floats) -> Floats:
    return np.maximum(logs, -1e300)


def _least(values: Floats) -> Ints:
    return np.argsort(values, kind="stable")[:MAX_RANKED].copy()
