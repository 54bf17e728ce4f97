"""A model's tables, and the linear classifier that they amount to."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nbviz.arrays import Floats
from nbviz.likelihoods.multinomial import Multinomial
from nbviz.likelihoods.smoothed import Smoothed
from nbviz.model.fitted import Fitted


@dataclass(frozen=True)
class ValueTable:
    """The values that training saw. `counts` and `probabilities` are (K, V)."""

    values: list[str]
    counts: Floats
    probabilities: Floats

    def commonest(self, most: int) -> "ValueTable":
        """At most so many values, in their own order, and then one that sums up the others."""
        if len(self.values) <= most:
            return self
        order = np.argsort(-self.counts.sum(axis=0), kind="stable")
        kept, rest = order[: most - 1], order[most - 1 :]

        def folded(table: Floats) -> Floats:
            return np.column_stack([table[:, kept], table[:, rest].sum(axis=1)])

        values = [*(self.values[at] for at in kept), f"{len(rest):,} others"]
        return ValueTable(values, folded(self.counts), folded(self.probabilities))


@dataclass(frozen=True)
class Linear:
    """log P(one) / P(other) = intercept + Σ weight × input, plus the terms of `curved` columns.

    `weights` has a row for each value or word: `feature`, `value`, `weight`. The input is 1 for the
    row's own value of a feature, and for a word or a count, how often it occurs.
    """

    one: int
    other: int
    intercept: float
    weights: pd.DataFrame
    curved: tuple[str, ...]


def value_table(likelihood: Smoothed[Any, Any]) -> ValueTable:
    seen = np.flatnonzero(likelihood.seen)
    values = [likelihood.names[at] for at in seen.tolist()]
    return ValueTable(values, likelihood.counts[:, seen], np.exp(likelihood.log_table[:, seen]))


def linear(fitted: Fitted, one: int, other: int) -> Linear:
    """The weights are sorted, from the strongest for `one` to the strongest for `other`."""
    features, values, weights, curved = [], [], [np.zeros(0)], []
    with np.errstate(invalid="ignore"):  # At λ = 0, a value may rule out both classes.
        for term, part in fitted.likelihoods.items():
            if isinstance(part, Smoothed):
                features += [term.name] * part.size
                values += [part.names[at] for at in np.flatnonzero(part.seen).tolist()]
                weights.append((part.log_table[one] - part.log_table[other])[:-1][part.seen])
            else:
                curved.append(term.name)
        intercept = float(fitted.log_prior[one] - fitted.log_prior[other])
    weight = np.concatenate(weights) / fitted.settings.temperature
    frame = pd.DataFrame({"feature": features, "value": values, "weight": weight}).dropna()
    ranked = frame.sort_values("weight", ascending=False, kind="stable", ignore_index=True)
    return Linear(one, other, intercept, ranked, tuple(curved))


def strongest_words(fitted: Fitted, most: int) -> list[list[str]]:
    """For each class, the words whose likelihood most exceeds that of every other class."""
    bags = [p for p in fitted.likelihoods.values() if isinstance(p, Multinomial) and not p.constant]
    if not bags:
        return []
    words = [word for bag in bags for word in value_table(bag).values]
    logs = np.hstack([bag.log_table[:, :-1][:, bag.seen] for bag in bags])
    counts = np.hstack([bag.counts[:, bag.seen] for bag in bags])
    with np.errstate(invalid="ignore"):
        leads = logs - np.partition(logs, -2, axis=0)[-2]
    # At λ = 0 many leads are infinite, and the commoner word then comes first.
    orders = (np.lexsort((-own, -lead))[:most] for own, lead in zip(counts, leads, strict=True))
    return [
        [words[at] for at in order.tolist() if lead[at] > 0]
        for order, lead in zip(orders, leads, strict=True)
    ]
