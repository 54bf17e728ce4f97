"""Held-out scores of a model, and of a range of λ."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from nbviz.analysis.heldout.folds import Folds
from nbviz.arrays import Floats, Ints, Mask
from nbviz.errors import InputError, Note, warn
from nbviz.likelihoods.smoothed import Smoothed
from nbviz.model.core import Model, arguments_of
from nbviz.model.posterior import Verdict, conclude, log_prior, sum_terms
from nbviz.model.settings import Settings, amount
from nbviz.model.terms import Term, terms_of
from nbviz.model.training import Training, decide_kinds, require_classes
from nbviz.table.names import spell
from nbviz.wording import percent

LOG_CLIP = float(np.log(1e-15))
# The usual values of λ: exactly 0, then 1, 2 and 5 in each decade from 0.001 to 1,000.
SMOOTHINGS = (0.0, *(float(f"{m}e{e}") for e in range(-3, 3) for m in (1, 2, 5)), 1000.0)
FEW_ROWS = 50  # Below this many rows a score is mostly noise, so it is shown as a count.
_SWEEP_CELLS = 2_000_000  # Values of λ are scored together, as far as this many scores.


@dataclass(frozen=True, repr=False)
class Validation:
    """Every labelled row, as scored by a model that never saw it."""

    folds: Folds
    verdict: Verdict
    notes: tuple[Note, ...] = ()

    @cached_property
    def probabilities(self) -> pd.DataFrame:
        """A row for each labelled row, under its own index, and a column for each class."""
        training = self.folds.training
        return pd.DataFrame(self.verdict.posterior.T, training.features.index, training.classes)

    @cached_property
    def predictions(self) -> pd.Series:
        training = self.folds.training
        return pd.Series(training.classes[self.verdict.decision], training.features.index)

    @cached_property
    def right(self) -> Mask:
        return np.asarray(self.verdict.decision == self.folds.training.labels)

    @cached_property
    def losses(self) -> Floats:
        return log_losses(self.verdict.log_posterior, self.folds.training.labels)

    @cached_property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @cached_property
    def log_loss(self) -> float:
        return float(self.losses.mean())

    @cached_property
    def majority_right(self) -> Mask:
        """Where guessing the commonest class of the other folds is right."""
        return np.asarray(self.folds.majority() == self.folds.training.labels)

    def __repr__(self) -> str:
        return f"Validation(accuracy={self.accuracy:.4f}, log_loss={self.log_loss:.4f})"


def log_losses(log_posterior: Floats, labels: Ints) -> Floats:
    """−log P(true class) for each row, with the probability clipped at 1e-15."""
    cells = np.multiply(labels, len(labels), dtype=np.intp) + np.arange(len(labels))
    return np.asarray(-np.maximum(log_posterior.take(cells), LOG_CLIP))


def rate_interval(hits: int, rows: int, level: float = 0.95) -> tuple[float, float]:
    """The exact interval of Clopper and Pearson (1934)."""
    tail = (1 - level) / 2
    low = betaincinv(hits, rows - hits + 1, tail) if hits else 0.0
    high = betaincinv(hits + 1, rows - hits, 1 - tail) if hits < rows else 1.0
    return float(low), float(high)


def describe_rate(right: Mask) -> tuple[str, str]:
    """An accuracy as a headline and its backing. With few rows, the count is the headline."""
    hits, rows = int(np.count_nonzero(right)), len(right)
    if rows >= FEW_ROWS:
        return percent(hits / rows), f"{hits:,} of {rows:,} right"
    low, high = rate_interval(hits, rows)
    return f"{hits} of {rows} right", f"95% interval {percent(low)} to {percent(high)}"


def prepare(
    model: Model, X: Any, y: Any
) -> tuple[Training, Mapping[str, str], Settings, tuple[Note, ...]]:
    """The rows, kinds and settings that fitting `model` would use, and its notes."""
    if not isinstance(model, Model):
        raise InputError(f"The model must be nbviz's NaiveBayes, not {type(model).__name__}.")
    training = Training.of(X, y)
    require_classes(training.classes, training.target)
    kinds, notes = decide_kinds(training.features, model.family, model.kinds)
    classes = [spell(label) for label in training.classes]
    settings = Settings.of(arguments_of(model), classes, training.features.names)
    return training, kinds, settings, (*training.notes, *notes)


def cross_validate(model: Model, X: Any, y: Any, folds: Any = 10, seed: int = 0) -> Validation:
    """Score each row with a model fitted on the other folds. The kinds are fixed on all rows.

    `folds` is a number of stratified folds, or an array that gives each row's fold.
    """
    training, kinds, settings, notes = prepare(model, X, y)
    split = Folds.of(training, folds, seed)
    warn(notes)
    return Validation(split, split.verdict(kinds, settings), notes)


def smoothing_curve(
    model: Model, X: Any, y: Any, values: Iterable[float], folds: Any = 10, seed: int = 0
) -> pd.DataFrame:
    """Held-out `accuracy` and `log_loss` at each `smoothing`, all on the same folds.

    `accuracy_se` and `log_loss_se` are standard errors across the folds.
    """
    training, kinds, settings, notes = prepare(model, X, y)
    warn(notes)
    return sweep(Folds.of(training, folds, seed), kinds, settings, values)


def sweep(
    folds: Folds, kinds: Mapping[str, str], settings: Settings, values: Iterable[float]
) -> pd.DataFrame:
    """`smoothing_curve` on folds that are counted already."""
    smoothings = [amount(value, "Each smoothing λ") for value in values]
    if not smoothings:
        raise InputError("Give at least one value of the smoothing λ.")
    terms = terms_of(kinds)
    by_fold = np.array(folds.each(lambda at: _swept(folds, at, terms, settings, smoothings), terms))
    means = np.average(by_fold, axis=0, weights=[len(rows) for rows in folds.held])
    errors = by_fold.std(axis=0, ddof=1) / np.sqrt(len(folds))
    columns = ["smoothing", "accuracy", "log_loss", "accuracy_se", "log_loss_se"]
    return pd.DataFrame(np.column_stack([smoothings, *means, *errors]), columns=columns)


def _swept(
    folds: Folds, at: int, terms: Sequence[Term], settings: Settings, smoothings: Sequence[float]
) -> Floats:
    """(2, L): one fold's accuracy and log loss at each λ."""
    labels, classes = folds.labels[at], len(folds.training.classes)
    scored = folds.scored(at, terms, settings)
    moving = [(part, data) for part, data in scored if isinstance(part, Smoothed)]
    fixed = sum_terms([pair for pair in scored if not pair[0].smoothed], classes, len(labels))
    widest = max([len(labels), *(part.counts.shape[1] for part, _ in moving)])
    together, scores = max(_SWEEP_CELLS // (classes * widest), 1), []
    for start in range(0, len(smoothings), together):
        some = smoothings[start : start + together]
        swept = [(part.sweep(some), data) for part, data in moving]
        total = sum_terms(swept, len(some) * classes, len(labels)).reshape(len(some), classes, -1)
        for smoothing, likelihood in zip(some, total, strict=True):
            prior = log_prior(folds.class_counts[at], replace(settings, smoothing=smoothing))
            verdict = conclude(prior, likelihood + fixed, settings.temperature, settings.costs)
            losses = log_losses(verdict.log_posterior, labels)
            scores.append([np.mean(verdict.decision == labels), losses.mean()])
    return np.array(scores).T
