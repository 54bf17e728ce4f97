"""What naive Bayes is measured against: logistic regression and a decision tree, set up fairly.

Both get the model's own columns. Numbers are imputed with the median and scaled, with a mark where
they were missing; categories are one-hot; words stay sparse. All of it is fitted on the training
rows alone. Nothing here warns.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import log_softmax
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from nbviz.analysis.compare.design import Design, Encoding
from nbviz.analysis.compare.logistic import fit_weights
from nbviz.analysis.compare.tree import SmoothedTree
from nbviz.analysis.heldout.folds import deal
from nbviz.analysis.heldout.validation import log_losses
from nbviz.arrays import Floats, Ints
from nbviz.errors import InputError
from nbviz.model.posterior import Verdict, conclude, log_prior
from nbviz.model.settings import Settings, amount
from nbviz.model.training import Training
from nbviz.table.features import Features

BAYES, LOGISTIC, TREE, MAJORITY = "naive Bayes", "logistic regression", "decision tree", "majority"
TUNED = "tuned"
STRENGTHS = (0.001, 0.01, 0.1, 1.0, 10.0, 100.0)  # The values of C that tuning tries.

Strength = float | str  # C, or TUNED

_TUNING_FOLDS = 3
_FAR = 1e6  # Standard deviations. The tree works in single precision, which must not overflow.
_DENSE_CELLS, _DENSE_SHARE = 20_000_000, 0.25  # A small, well-filled matrix is quicker dense.
_MAX_DEPTH = 40  # On words, a tree would otherwise peel off one word at a time without end.


def checked_strength(c: Any) -> Strength:
    if isinstance(c, str) and c == TUNED:
        return TUNED
    if isinstance(c, str) or not 1e-9 <= amount(c, "C", positive=True) <= 1e9:
        raise InputError(f'C must be a number from 1e-9 to 1e9, or "tuned", not {c!r}.')
    return float(c)


class Learner(ABC):
    """Creating one fits it. A class with no training rows gets probability 0."""

    converged = True

    def __init__(self, design: Design, labels: Ints, classes: int) -> None:
        self.shares: Floats = np.bincount(labels, minlength=classes) / len(labels)
        self.known = np.flatnonzero(self.shares)
        imputer = SimpleImputer(strategy="median", keep_empty_features=True)
        self._scaling = make_pipeline(imputer, StandardScaler())
        if design.numbers.size:
            self._scaling.fit(design.numbers)

    def matrix(self, design: Design) -> Any:
        numbers, marks = design.numbers, design.marks
        if numbers.size:
            numbers = np.clip(self._scaling.transform(numbers), -_FAR, _FAR)
        cells = numbers.size + len(design) * marks.shape[1]
        filled = numbers.size + marks.nnz
        if filled >= cells * (_DENSE_SHARE if cells <= _DENSE_CELLS else 0.5):
            return np.hstack([numbers, marks.toarray()])
        return sparse.hstack([sparse.csr_array(numbers), marks], format="csr")

    @abstractmethod
    def _log_posterior(self, matrix: Any) -> Floats:
        """Among the known classes."""

    def verdict(self, design: Design, settings: Settings | None = None) -> Verdict:
        """With `settings`, under the same stated priors and costs as naive Bayes."""
        own = self.shares[self.known]
        ratios = np.zeros((len(self.shares), len(design)))
        ratios[self.known] = self._log_posterior(self.matrix(design)) - np.log(own)[:, None]
        with np.errstate(divide="ignore"):
            prior = np.log(self.shares)
        if settings and settings.priors:
            prior = log_prior(self.shares, settings)
        return conclude(prior, ratios, costs=settings.costs if settings else None)


class Logistic(Learner):
    def __init__(self, design: Design, labels: Ints, classes: int, c: Strength = 1.0) -> None:
        super().__init__(design, labels, classes)
        self.c = _tuned_strength(design, labels, classes) if isinstance(c, str) else c
        matrix, among = self.matrix(design), np.searchsorted(self.known, labels)
        self.weights = fit_weights(matrix, among, len(self.known), self.c)
        self.converged = self.weights.converged
        self.centre: Floats = np.asarray(matrix.mean(axis=0))  # The average training row.

    def _log_posterior(self, matrix: Any) -> Floats:
        return np.asarray(log_softmax(self.weights.scores(matrix), axis=0))


class Tree(Learner):
    def __init__(self, design: Design, labels: Ints, classes: int) -> None:
        super().__init__(design, labels, classes)
        matrix, among = self.matrix(design), np.searchsorted(self.known, labels)
        self._tree = SmoothedTree(matrix, among, len(self.known), max_depth=_MAX_DEPTH)

    def _log_posterior(self, matrix: Any) -> Floats:
        return np.log(self._tree.posterior(matrix))


@dataclass(frozen=True)
class Rival:
    """A fitted rival that scores tables by their columns' names."""

    encoding: Encoding
    learner: Learner

    @property
    def converged(self) -> bool:
        return self.learner.converged

    def score(self, table: Any, settings: Settings | None = None) -> Verdict:
        return self.learner.verdict(self.encoding.design(Features.of(table)), settings)


def fit_learner(name: str, design: Design, labels: Ints, classes: int, c: Strength) -> Learner:
    return Tree(design, labels, classes) if name == TREE else Logistic(design, labels, classes, c)


def fit_rival(name: str, training: Training, kinds: Mapping[str, str], c: Strength = 1.0) -> Rival:
    """LOGISTIC or TREE, on all the rows. `kinds` need name only the columns to use."""
    encoding = Encoding(training.features, kinds)
    design = encoding.design(training.features)
    return Rival(encoding, fit_learner(name, design, training.labels, len(training.classes), c))


def _tuned_strength(design: Design, labels: Ints, classes: int) -> float:
    """The C of least log loss, by cross-validation within these rows."""
    if len(labels) < 2 * _TUNING_FOLDS:
        return 1.0
    fold_of, losses = deal(labels, _TUNING_FOLDS, 0), np.zeros(len(STRENGTHS))
    for fold in range(_TUNING_FOLDS):
        inside, held = np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)
        path = Logistic(design[inside], labels[inside], classes, STRENGTHS[0])
        matrix, among = path.matrix(design[inside]), np.searchsorted(path.known, labels[inside])
        for at, c in enumerate(STRENGTHS):
            path.weights = fit_weights(matrix, among, len(path.known), c, start=path.weights)
            losses[at] += log_losses(path.verdict(design[held]).log_posterior, labels[held]).sum()
    return STRENGTHS[int(losses.argmin())]
