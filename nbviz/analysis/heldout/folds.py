"""Folds, each counted once. A fold's model merges the other folds' statistics."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from nbviz.arrays import Floats, Ints
from nbviz.errors import InputError
from nbviz.likelihoods.base import Statistic
from nbviz.model.posterior import Scored, Verdict, conclude, log_prior, sum_terms
from nbviz.model.settings import Settings
from nbviz.model.terms import Term, terms_of
from nbviz.model.training import Training
from nbviz.table.encoded import narrow
from nbviz.threads import Result, each


def deal(labels: Ints, folds: int, seed: int) -> Ints:
    """Each row's fold. Classes are shuffled and dealt in turn, so small ones spread out too."""
    folds = min(folds, len(labels))
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    order = shuffled[np.argsort(labels.astype(np.int16)[shuffled], kind="stable")]
    fold_of = narrow(np.zeros(len(labels)), folds)
    fold_of[order] = np.resize(narrow(np.arange(folds), folds), len(labels))
    return fold_of


class Folds:
    """The labelled rows, split into folds. Results keep the order of the training rows."""

    def __init__(self, training: Training, fold_of: Ints) -> None:
        self.training = training
        self.fold_of = fold_of
        sizes = np.bincount(fold_of)
        self._order = np.argsort(fold_of, kind="stable")
        self.held: list[Ints] = np.split(self._order, np.cumsum(sizes)[:-1])  # Rows of each fold.
        self.labels = [training.labels[rows] for rows in self.held]
        own = np.array([np.bincount(y, minlength=len(training.classes)) for y in self.labels])
        self.class_counts: Floats = (own.sum(axis=0) - own).astype(np.float64)  # Outside each.
        self._counted: dict[tuple[str, tuple[str, ...]], list[tuple[Statistic, Any]]] = {}

    @classmethod
    def of(cls, training: Training, folds: Any = 10, seed: int = 0) -> "Folds":
        """`folds` is a number, or gives each row's fold, with or without the unlabelled rows."""
        if isinstance(folds, Integral):
            if int(folds) < 2:
                raise InputError(f"Cross-validation needs at least 2 folds, not {folds}.")
            return cls(training, deal(training.labels, int(folds), seed))
        given = np.asarray(folds)
        if training.kept is not None and given.shape == training.kept.shape:
            given = given[training.kept]
        if given.shape != (len(training),):
            raise InputError(
                f"folds must be a whole number, or give each of {len(training):,} rows a fold."
            )
        codes, distinct = pd.factorize(given, sort=True)
        if len(distinct) < 2 or (codes < 0).any():
            raise InputError("folds must put every row in a fold, and name at least 2 folds.")
        return cls(training, narrow(codes, len(distinct)))

    def __len__(self) -> int:
        return len(self.held)

    def counted(self, term: Term) -> list[tuple[Statistic, Any]]:
        """For each fold: the statistic of all the other folds, and the fold's own encoded rows."""
        key = (term.counting, term.columns)
        if key not in self._counted:
            data, classes = term.encode(self.training.features), len(self.training.classes)
            parts = [data[rows] for rows in self.held]
            own = [
                term.likelihood.count(part, labels, classes)
                for part, labels in zip(parts, self.labels, strict=True)
            ]
            self._counted[key] = list(zip(_all_but_each(own), parts, strict=True))
        return self._counted[key]

    def each(self, work: Callable[[int], Result], terms: Sequence[Term]) -> list[Result]:
        """`work` on every fold, once these terms are counted."""
        each(self.counted, terms, len(self.training))
        return each(work, range(len(self)), len(self.training))

    def scored(self, fold: int, terms: Sequence[Term], settings: Settings) -> list[Scored]:
        """Each term's likelihood estimated without the fold, and the fold's encoded rows."""
        pairs = ((term, *self.counted(term)[fold]) for term in terms)
        return [
            (term.likelihood(term.columns, statistic, settings.estimation(term)), data)
            for term, statistic, data in pairs
        ]

    def log_likelihood(self, terms: Sequence[Term], settings: Settings) -> Floats:
        """(K, n): the sum of these terms, each row scored by the model that never saw it."""
        classes = len(self.training.classes)
        total = np.empty((classes, len(self.training)))

        def score(fold: int) -> None:
            rows = self.held[fold]
            total[:, rows] = sum_terms(self.scored(fold, terms, settings), classes, len(rows))

        self.each(score, terms)
        return total

    def log_prior(self, settings: Settings) -> Floats:
        """(K, n): each row's prior, from the other folds."""
        by_fold = np.array([log_prior(counts, settings) for counts in self.class_counts])
        return by_fold.T.take(self.fold_of, axis=1)

    def verdict(self, kinds: Mapping[str, str], settings: Settings) -> Verdict:
        likelihood = self.log_likelihood(terms_of(kinds), settings)
        return conclude(self.log_prior(settings), likelihood, settings.temperature, settings.costs)

    def majority(self) -> Ints:
        """(n,): for each row, the commonest class in the other folds."""
        return np.asarray(self.class_counts.argmax(axis=1)[self.fold_of])

    def standard_error(self, values: Any) -> float:
        """Of the mean of a value for each row, from how its mean varies across the folds."""
        means = np.bincount(self.fold_of, values) / np.bincount(self.fold_of)
        return float(means.std(ddof=1) / np.sqrt(len(self)))


def _all_but_each(parts: list[Statistic]) -> list[Statistic]:
    """Merged from both ends. Subtracting a fold from the whole could make a variance negative."""

    def running(some: list[Statistic]) -> list[Statistic]:
        return list(accumulate(some, lambda total, part: total.merge(part)))

    before, after = running(parts[:-1]), running(parts[:0:-1])[::-1]
    middle = [left.merge(right) for left, right in zip(before[:-1], after[1:], strict=True)]
    return [after[0], *middle, before[-1]]
