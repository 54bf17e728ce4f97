"""A model's tables, and the linear classifier that they amount to."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from nbviz.arrays import Floats
from nbviz.likelihoods.base import ValueTable
from nbviz.model.scorer import Model


@dataclass(frozen=True)
class Linear:
    """log P(one) / P(other) = intercept + Σ coefficient × input, plus the `curved` terms.

    `coefficients` has a row for each value or word: `feature`, `value`, `coefficient`. The input
    is 1 for the row's own value of a feature, and for a word or a count, how often it occurs.
    """

    one: int
    other: int
    intercept: float
    coefficients: pd.DataFrame
    curved: tuple[str, ...]


def commonest(table: ValueTable, most: int) -> tuple[list[str], Floats, Floats]:
    """Values, counts and probabilities: at most so many, the last summing up any others."""
    if len(table.values) <= most:
        return table.values, table.counts, np.exp(table.logs)
    order = np.argsort(-table.counts.sum(axis=0), kind="stable")
    kept, rest = order[: most - 1], order[most - 1 :]

    def folded(cells: Floats) -> Floats:
        return np.column_stack([cells[:, kept], cells[:, rest].sum(axis=1)])

    values = [*(table.values[at] for at in kept), f"{len(rest):,} others"]
    return values, folded(table.counts), folded(np.exp(table.logs))


def linear(model: Model, one: int, other: int) -> Linear:
    """The coefficients are sorted, from the strongest for `one` to the strongest for `other`."""
    features, values, ratios, curved = [], [], [np.zeros(0)], []
    with np.errstate(invalid="ignore"):  # At λ = 0, a value may rule out both classes.
        for term, part in model.terms.items():
            if not any(map(part.weight, term.columns)):
                continue
            if part.coefficients is None:
                curved.append(term.name)
                continue
            names, logs = part.coefficients
            features += [term.name] * len(names)
            values += names
            ratios.append(logs[one] - logs[other])
        intercept = float(model.log_prior[one] - model.log_prior[other])
    tempered = model.settings.tempered(np.concatenate(ratios))
    frame = pd.DataFrame({"feature": features, "value": values, "coefficient": tempered}).dropna()
    ranked = frame.sort_values("coefficient", ascending=False, kind="stable", ignore_index=True)
    return Linear(one, other, intercept, ranked, tuple(curved))


def strongest_words(model: Model, most: int) -> list[list[str]]:
    """For each class, the words whose likelihood most exceeds that of every other class."""
    bags = (part.likelihood for part in model.terms.values() if part.likelihood.bag)
    tables = [bag.table for bag in bags if bag.table and not bag.constant]
    if not tables:
        return []
    words = [word for table in tables for word in table.values]
    logs = np.hstack([table.logs for table in tables])
    counts = np.hstack([table.counts for table in tables])
    with np.errstate(invalid="ignore"):
        leads = logs - np.partition(logs, -2, axis=0)[-2]
    # At λ = 0 many leads are infinite, and the commoner word then comes first.
    orders = (np.lexsort((-times, -lead))[:most] for times, lead in zip(counts, leads, strict=True))
    return [
        [words[at] for at in order.tolist() if lead[at] > 0]
        for order, lead in zip(orders, leads, strict=True)
    ]
