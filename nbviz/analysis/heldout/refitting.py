"""Naive Bayes counted afresh on any rows of a table that is encoded once."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from nbviz.arrays import Floats, Ints
from nbviz.likelihoods.base import Likelihood
from nbviz.model.posterior import Verdict, conclude, log_prior, sum_terms
from nbviz.model.settings import Settings
from nbviz.model.terms import terms_of
from nbviz.model.training import Training


@dataclass(frozen=True)
class Refit:
    log_prior: Floats
    likelihoods: list[Likelihood[Any, Any]]


class Refitter:
    def __init__(self, training: Training, kinds: Mapping[str, str], settings: Settings) -> None:
        self.training, self.settings = training, settings
        self._encoded = {term: term.encode(training.features) for term in terms_of(kinds)}

    def fit(self, rows: Ints) -> Refit:
        labels, classes = self.training.labels[rows], len(self.training.classes)
        likelihoods = [
            term.likelihood(
                term.columns,
                term.likelihood.count(data[rows], labels, classes),
                self.settings.estimation(term),
            )
            for term, data in self._encoded.items()
        ]
        counts = np.bincount(labels, minlength=classes).astype(np.float64)
        return Refit(log_prior(counts, self.settings), likelihoods)

    def verdict(self, refit: Refit, rows: Ints) -> Verdict:
        parts = (data[rows] for data in self._encoded.values())
        scored = list(zip(refit.likelihoods, parts, strict=True))
        total = sum_terms(scored, len(refit.log_prior), len(rows))
        return conclude(refit.log_prior, total, self.settings.temperature, self.settings.costs)
