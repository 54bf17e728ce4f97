"""A term worked out beforehand: for many values at once, and at every λ.

Shapes: L values of λ, K classes and n rows. What λ does not change has one layer in place of L.
"""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from nbviz.arrays import Floats, Ints
from nbviz.likelihoods.base import Factor
from nbviz.model.posterior import log_prior
from nbviz.model.scorer import Model
from nbviz.model.terms import FittedTerm
from nbviz.table.encoded import Bag
from nbviz.table.names import Vocabulary


@dataclass(frozen=True)
class Tabulator:
    model: Model
    smoothings: Sequence[float]

    @property
    def priors(self) -> Floats:
        """(L, K)"""
        model = self.model
        if model.statistics.stated:
            return np.tile(model.log_prior, (len(self.smoothings), 1))
        by_smoothing = (model.settings.but(smoothing=value) for value in self.smoothings)
        return np.array(
            [log_prior(model.statistics.class_counts, settings) for settings in by_smoothing]
        )

    def logs(self, part: FittedTerm, data: Any) -> Floats:
        """(L, n, K): what the term adds for rows as it encodes them."""
        moves = "smoothing" in part.likelihood.uses and not self.model.statistics.stated
        logs = (part.sweep(self.smoothings) if moves else part).contribution(data)
        shape = (len(self.smoothings) if moves else 1, len(self.model.names), -1)
        return logs.reshape(shape).swapaxes(1, 2)

    def raw(self, part: FittedTerm, data: Any) -> Floats:
        """Like `logs`, before the cap and the weight."""
        return self.logs(replace(part, weights={}, cap=None), data)

    @staticmethod
    def cells(part: FittedTerm, data: Any) -> Ints | None:
        """If the term is a table: a code for each row, equal where the factor is."""
        picking = part.likelihood.lookup(data)
        return picking[1] if picking else None

    def factors(
        self, part: FittedTerm, data: Any, rows: Sequence[int]
    ) -> list[list[Factor | None]]:
        """(L, n): the one factor of each of these rows, with λ as a letter in its arithmetic.

        One layer holds at any λ, unless the term has a direction: then λ decides which bins pool.
        """
        layers = [part]
        if part.likelihood.estimation.rising is not None:
            layers = [replace(part, likelihood=part.likelihood.at(s)) for s in self.smoothings]
        return [
            [next(iter(layer.factors(data[np.array([at])])), None) for at in rows]
            for layer in map(lettered, layers)
        ]


def lettered(part: FittedTerm) -> FittedTerm:
    """The same term, with λ as a letter in its factors' arithmetic."""
    likelihood = copy.copy(part.likelihood)
    likelihood.estimation = replace(likelihood.estimation, symbolic=True)
    return replace(part, likelihood=likelihood)


def words(rows: Sequence[Mapping[str, float]]) -> Bag:
    """Rows as a text encodes them, from how often each has each word."""
    names = list(dict.fromkeys(word for row in rows for word in row))
    counts = np.array([[row.get(word, 0) for word in names] for row in rows], dtype=np.float64)
    return Bag(sparse.csr_array(counts), Vocabulary(names))
