"""What naive Bayes is measured against: logistic regression, a tree and boosting, set up fairly.

All get the untuned model's columns. Numbers are imputed with the median and scaled, with a mark
where they were missing; categories are one-hot; words stay sparse. All of it is fitted on the
training rows alone. Nothing here warns.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from warnings import catch_warnings, filterwarnings

import numpy as np
from scipy import sparse
from scipy.special import log_softmax
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from nbviz.analysis.compare.design import Design, Encoding, fewer_columns
from nbviz.analysis.compare.names import LOGISTIC, TREE
from nbviz.analysis.compare.tree import SmoothedTree
from nbviz.analysis.heldout.folds import Folds, split
from nbviz.analysis.heldout.metrics import log_losses
from nbviz.analysis.heldout.sampling import Progress, unwatched
from nbviz.arrays import Floats, Ints
from nbviz.errors import InputError
from nbviz.model.amounts import amount
from nbviz.model.posterior import Verdict, decide, log_prior
from nbviz.model.settings import Settings
from nbviz.model.training import Training
from nbviz.table.features import Features
from nbviz.threads import FIT, Shared, each, one_blas_thread

TUNED = "tuned"
STRENGTHS = (0.001, 0.01, 0.1, 1.0, 10.0, 100.0)  # The values of C that tuning tries.

Strength = float | str  # C, or TUNED

MAX_ITERATIONS, TOLERANCE = 1000, 1e-4  # The tolerance is scikit-learn's default.
_TUNING_FOLDS = 3
_FAR = 1e6  # Standard deviations. The tree works in single precision, which must not overflow.
_DENSE_CELLS, _DENSE_SHARE = 20_000_000, 0.25  # A small, well-filled matrix is quicker dense.
BOOSTED_COLUMNS = 500  # Boosting takes a dense matrix, so of more it gets the best filled.
_MAX_DEPTH = 40  # On words, a tree would otherwise peel off one word at a time without end.


@contextmanager
def _ignoring_scikit_learn() -> Iterator[None]:
    with catch_warnings():
        filterwarnings("ignore", module="sklearn")
        yield


# Failing to converge is a note for one visitor, and not a warning for all. scikit-learn swaps the
# process's warning filters as it works, so every call of it belongs inside this.
quietly = Shared(_ignoring_scikit_learn)


def checked_strength(c: Any) -> Strength:
    if isinstance(c, str) and c == TUNED:
        return TUNED
    if isinstance(c, str) or not 1e-9 <= amount(c, "C", positive=True) <= 1e9:
        raise InputError(f'C must be a number from 1e-9 to 1e9, or "tuned", not {c!r}.')
    return float(c)


class Learner(ABC):
    """Creating one fits it. A class with no training rows gets probability 0."""

    converged = True

    def __init__(self, design: Design, rows: Training) -> None:
        self.shares: Floats = np.bincount(rows.labels, minlength=len(rows.classes)) / len(rows)
        self.known = np.flatnonzero(self.shares)
        self._scaler = StandardScaler()
        if design.numbers.size:
            # As SimpleImputer does, whose checks take longer than a small fit.
            present = np.ma.masked_invalid(design.numbers)
            self._medians = np.ma.median(present, axis=0).filled(0)  # type: ignore[no-untyped-call]
            with quietly():
                self._scaler.fit(self._imputed(design.numbers))

    def _imputed(self, numbers: Floats) -> Floats:
        return np.where(np.isnan(numbers), self._medians, numbers)

    @quietly()
    def matrix(self, design: Design) -> Any:
        numbers, marks = design.numbers, design.marks
        if numbers.size:
            numbers = np.clip(self._scaler.transform(self._imputed(numbers)), -_FAR, _FAR)
        cells = numbers.size + len(design) * marks.shape[1]
        filled = numbers.size + marks.nnz
        if filled >= cells * (_DENSE_SHARE if cells <= _DENSE_CELLS else 0.5):
            return np.hstack([numbers, marks.toarray()])
        if not numbers.size:
            return marks
        rows, width = numbers.shape  # Every number is stored, which spares a search for zeros.
        places = np.tile(np.arange(width), rows), np.arange(rows + 1) * width
        stored = sparse.csr_array((numbers.ravel(), *places), numbers.shape)
        return sparse.hstack([stored, marks], format="csr")

    @abstractmethod
    def _log_posterior(self, matrix: Any) -> Floats:
        """Among the known classes."""

    @quietly()
    def verdict(self, design: Design, settings: Settings | None = None) -> Verdict:
        """With `settings`, under the same stated priors and decision rule as naive Bayes."""
        shares = self.shares[self.known]
        ratios = np.zeros((len(self.shares), len(design)))
        ratios[self.known] = self._log_posterior(self.matrix(design)) - np.log(shares)[:, None]
        with np.errstate(divide="ignore"):
            prior = np.log(self.shares)
        if settings and settings.priors:
            prior = log_prior(self.shares, settings)
        if settings is None:
            return decide(prior, ratios)
        return decide(prior, ratios, settings.costs, settings.threshold)


class Logistic(Learner):
    def __init__(self, design: Design, rows: Training, c: Strength = 1.0) -> None:
        super().__init__(design, rows)
        self._regression = LogisticRegression(
            max_iter=MAX_ITERATIONS, tol=TOLERANCE, warm_start=True
        )
        matrix = self.matrix(design)
        self.centre: Floats = np.asarray(matrix.mean(axis=0))  # The average training row.
        self.refit(matrix, rows.labels, _tuned_strength(design, rows) if isinstance(c, str) else c)

    def refit(self, matrix: Any, labels: Ints, c: float) -> None:
        """`coefficients` are (K, d + 1), intercepts last. Of two classes, the first has 0."""
        self.c = c
        self.coefficients = np.zeros((len(self.known), matrix.shape[1] + 1))
        if len(self.known) > 1:
            narrow, places, shares = fewer_columns(matrix)
            with one_blas_thread(), quietly():
                fitted = self._regression.set_params(C=c).fit(narrow, labels)
            own = self.coefficients[-len(fitted.coef_) :]
            own[:, :-1], own[:, -1] = fitted.coef_[:, places] * shares, fitted.intercept_
            self.converged = bool(fitted.n_iter_.max() < MAX_ITERATIONS)

    def _log_posterior(self, matrix: Any) -> Floats:
        scores = (matrix @ self.coefficients[:, :-1].T).T + self.coefficients[:, -1:]
        return np.asarray(log_softmax(scores, axis=0))


class Tree(Learner):
    @quietly()
    def __init__(self, design: Design, rows: Training) -> None:
        super().__init__(design, rows)
        matrix, among = self.matrix(design), np.searchsorted(self.known, rows.labels)
        self._tree = SmoothedTree(matrix, among, len(self.known), max_depth=_MAX_DEPTH)

    def _log_posterior(self, matrix: Any) -> Floats:
        return np.log(self._tree.posterior(matrix))


class Boosting(Learner):
    def __init__(self, design: Design, rows: Training) -> None:
        super().__init__(design, rows)
        matrix = self.matrix(design)
        self._columns = np.argsort(-(matrix != 0).sum(axis=0), kind="stable")[:BOOSTED_COLUMNS]
        # Early stopping would hold out rows of every class, which a class of one row cannot spare.
        self._trees = HistGradientBoostingClassifier(early_stopping=False, random_state=0)
        if len(self.known) > 1:
            with quietly():
                self._trees.fit(self._dense(matrix), rows.labels)

    def _dense(self, matrix: Any) -> Floats:
        columns = matrix[:, self._columns]
        return np.asarray(columns.toarray() if sparse.issparse(columns) else columns)

    def _log_posterior(self, matrix: Any) -> Floats:
        if len(self.known) == 1:
            return np.zeros((1, matrix.shape[0]))
        return np.asarray(np.log(self._trees.predict_proba(self._dense(matrix)).T.clip(1e-300)))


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


def fit_learner(name: str, design: Design, rows: Training, c: Strength) -> Learner:
    if name == LOGISTIC:
        return Logistic(design, rows, c)
    return Tree(design, rows) if name == TREE else Boosting(design, rows)


def fit_rival(name: str, training: Training, kinds: Mapping[str, str], c: Strength = 1.0) -> Rival:
    """A rival by its name, on all the rows. `kinds` need name only the columns to use."""
    encoding = Encoding(training.features, kinds)
    return Rival(encoding, fit_learner(name, encoding.design(training.features), training, c))


def held_out_logistic(
    folds: Folds, settings: Settings, c: Strength = 1.0, progress: Progress = unwatched
) -> Verdict:
    """Each scored row by the regression that never saw it."""
    rows = folds.training
    kinds = rows.for_unseen(settings).kinds
    design = Encoding(rows.features, kinds, settings.codes).design(rows.features)

    def score(at: int) -> Verdict:
        train, test = folds.train(at), folds.tests[at]
        return Logistic(design[train], rows.take(train), c).verdict(design[test], settings)

    return folds.joined(each(score, range(len(folds)), FIT * len(rows), progress))


def _tuned_strength(design: Design, rows: Training) -> float:
    """The C of least log loss, by cross-validation within these rows."""
    if len(rows) < 2 * _TUNING_FOLDS:
        return 1.0
    folds, losses = split(rows, _TUNING_FOLDS), np.zeros(len(STRENGTHS))
    for fold, test in enumerate(folds.tests):
        train = folds.train(fold)
        path = Logistic(design[train], rows.take(train), STRENGTHS[0])
        matrix = path.matrix(design[train])
        for at, c in enumerate(STRENGTHS):
            path.refit(matrix, rows.labels[train], c)
            verdict = path.verdict(design[test])
            losses[at] += log_losses(verdict.log_posterior, rows.labels[test]).sum()
    return STRENGTHS[int(losses.argmin())]
