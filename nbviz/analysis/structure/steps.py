"""A feature as a table of steps: the rows in each, and what the model adds for it.

A step is a range of numbers, a category or a cell of a pair. Shapes: K classes and S steps.
"""

from dataclasses import dataclass

import numpy as np

from nbviz.arrays import Floats
from nbviz.likelihoods.base import Members
from nbviz.likelihoods.gap import Gap
from nbviz.model.scorer import Model
from nbviz.model.terms import FittedTerm, Term
from nbviz.table.ranges import range_names

ANY_VALUE = "any value"


@dataclass(frozen=True)
class Steps:
    """The logs are all that the feature adds: after cap, weight and temperature, gaps included."""

    term: Term
    labels: list[str]
    counts: Floats  # (K, S)
    logs: Floats  # (K, S)
    missing_counts: Floats  # (K,)
    missing_logs: Floats  # (K,): zeros, unless missing values count as evidence.
    unseen_logs: Floats  # (K,): for a value that training never saw. It is present, and no more.


def _changes_posterior(part: FittedTerm) -> bool:
    return not part.likelihood.constant and any(map(part.weight, part.term.columns))


def is_table(part: FittedTerm) -> bool:
    """Whether a row falls in just one of its steps. Curves, texts and counts have none."""
    return not part.likelihood.bag and part.likelihood.table is not None


def without_steps(model: Model) -> list[Term]:
    """The terms that keep the model from being all steps."""
    return [
        term
        for term, part in model.terms.items()
        if _changes_posterior(part) and not is_table(part)
    ]


def gap_part(model: Model, term: Term) -> FittedTerm | None:
    return model.terms.get(Term(Gap.kind, term.columns))


def gap_logs(model: Model, term: Term) -> tuple[Floats, Floats]:
    """(K,) each: what the column adds by being missing, and by being present."""
    nothing, part = np.zeros(len(model.names)), gap_part(model, term)
    if part is None or part.coefficients is None:
        return nothing, nothing
    names, logs = part.coefficients
    by_name = dict(zip(names, model.settings.tempered(logs).T, strict=True))
    return by_name.get("missing", nothing), by_name.get("present", nothing)


def steps_of(model: Model, term: Term, in_full: bool = False) -> Steps:
    """The steps that hold rows. A term that is not a table is taken to add nothing.

    To look a value up by its step's label, the edges must be written `in_full`.
    """
    part, totals = model.terms[term], model.statistics.class_counts
    missing_logs, present_logs = gap_logs(model, term)
    if is_table(part) and (table := part.likelihood.table):
        labels, counts = table.values, table.counts
        logs = model.settings.tempered(part.adjust(table.logs))
        if in_full and (bins := part.likelihood.members) and bins.edges:
            labels = _full_labels(bins, model.is_duration(term.name))
    else:
        labels, counts = [ANY_VALUE], _present_counts(model, term)[:, None]
        logs = np.zeros_like(counts)
    missing = np.maximum(totals - counts.sum(axis=1), 0).round(9)
    if model.statistics.stated:
        missing = np.zeros_like(missing)
    logs = logs + present_logs[:, None]
    return Steps(term, labels, counts, logs, missing, missing_logs, unseen_logs=present_logs)


def every_step(model: Model) -> list[Steps]:
    """Of each feature and pair that counts, for a model that is all steps."""
    counting = []
    for term, part in model.terms.items():
        gap = gap_part(model, term)
        if not term.is_gap and (_changes_posterior(part) or (gap and _changes_posterior(gap))):
            counting.append(steps_of(model, term, in_full=True))
    return counting


def _full_labels(bins: Members, duration: bool) -> list[str]:
    lasts = np.flatnonzero(np.diff(bins.cells))  # The bins with which a cell ends.
    names = range_names(np.array(bins.edges)[lasts], duration, in_full=True)
    return [name for name, cell in zip(names, bins.cells[[*lasts, -1]], strict=True) if cell >= 0]


def _present_counts(model: Model, term: Term) -> Floats:
    part = gap_part(model, term)
    if part and (table := part.likelihood.table) and "present" in table.values:
        return table.counts[:, table.values.index("present")]
    return model.statistics.class_counts
