"""A feature as a table of steps: the rows in each, and what the model adds for it.

A step is a range of numbers, a code, a category or a pair's cell. Shapes: K classes and S steps.
"""

from dataclasses import dataclass

import numpy as np

from nbviz.arrays import Floats
from nbviz.likelihoods.base import Members
from nbviz.likelihoods.code import A_NUMBER, Code
from nbviz.likelihoods.gap import Gap
from nbviz.model.scorer import Model
from nbviz.model.terms import FittedTerm, Term
from nbviz.table.ranges import range_names

ANY_VALUE = "any value"


@dataclass(frozen=True)
class Steps:
    """The logs are all that it adds, gaps and codes included: after cap, weight and temperature."""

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


def terms_behind(model: Model, term: Term) -> list[Term]:
    """Those that its steps add up: itself, its codes' and its gaps'."""
    gap = gap_part(model, term)
    return [*term.with_its_codes, *([gap.term] if gap else [])]


def code_steps(model: Model, term: Term) -> tuple[Steps, Floats]:
    """A step for each code, and (K,) what any amount adds by being none of them."""
    codes = term.codes_of(term.name)
    *labels, _ = categories = Code.categories(codes).names
    counts, logs = np.zeros((2, len(model.names), len(categories)))
    part = model.terms.get(Term.of_codes(term.name, codes))
    if part and (table := part.likelihood.table):
        seen = [categories.index(value) for value in table.values]
        counts[:, seen] = table.counts
        logs[:, seen] = model.settings.tempered(part.adjust(table.logs))
    missing_logs, present_logs = gap_logs(model, term)
    steps = Steps(
        term=term,
        labels=labels,
        counts=counts[:, :-1],
        logs=logs[:, :-1] + present_logs[:, None],
        missing_counts=np.zeros(len(model.names)),
        missing_logs=missing_logs,
        unseen_logs=present_logs,
    )
    return steps, logs[:, -1]


def steps_of(model: Model, term: Term, in_full: bool = False) -> Steps:
    """Its codes, and the steps that hold rows. A term that is no table is taken to add nothing.

    To look a value up by its step's label, the edges must be written `in_full`.
    """
    part, totals = model.terms[term], model.statistics.class_counts
    missing_logs, present_logs = gap_logs(model, term)
    codes, amount_logs = code_steps(model, term)
    if is_table(part) and (table := part.likelihood.table):
        labels, counts = table.values, table.counts
        logs = model.settings.tempered(part.adjust(table.logs))
        if in_full and (bins := part.likelihood.members) and bins.edges:
            labels = _full_labels(bins, model.is_duration(term.name))
        if term.is_feature and (scale := model.scale_of(term.name)):
            order = scale.pooled(model.settings.pools_of(term.name)).order(labels)
            labels, counts, logs = [labels[at] for at in order], counts[:, order], logs[:, order]
    else:
        labels, counts = [ANY_VALUE], _present_counts(model, term)[:, None]
        logs = np.zeros_like(counts)
    labels, counts = [*codes.labels, *labels], np.hstack([codes.counts, counts])
    missing = np.maximum(totals - counts.sum(axis=1), 0).round(9)
    if model.statistics.stated:
        missing = np.zeros_like(missing)
    logs = np.hstack([codes.logs, logs + (present_logs + amount_logs)[:, None]])
    return Steps(term, labels, counts, logs, missing, missing_logs, unseen_logs=present_logs)


def every_step(model: Model) -> list[Steps]:
    """Of each feature and pair that counts, for a model that is all steps."""
    counting = []
    for term in model.terms:
        parts = (model.terms[behind] for behind in terms_behind(model, term))
        if (term.is_feature or term.is_pair) and any(map(_changes_posterior, parts)):
            counting.append(steps_of(model, term, in_full=True))
    return counting


def _full_labels(bins: Members, duration: bool) -> list[str]:
    lasts = np.flatnonzero(np.diff(bins.cells))  # The bins with which a cell ends.
    names = range_names(np.array(bins.edges)[lasts], duration, in_full=True)
    return [name for name, cell in zip(names, bins.cells[[*lasts, -1]], strict=True) if cell >= 0]


def _present_counts(model: Model, term: Term) -> Floats:
    for behind in terms_behind(model, term)[1:]:
        table, value = (
            model.terms[behind].likelihood.table,
            A_NUMBER if behind.is_code else "present",
        )
        if table and value in table.values:
            return table.counts[:, table.values.index(value)]
    return model.statistics.class_counts
