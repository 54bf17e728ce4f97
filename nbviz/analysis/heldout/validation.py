"""A model's held-out predictions and scores."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from nbviz.analysis.heldout.folds import Folds, split
from nbviz.analysis.heldout.metrics import log_losses, mean_cost, measure, rate
from nbviz.arrays import Floats, Ints, Mask
from nbviz.errors import Note, warn
from nbviz.model.fitting import prepare
from nbviz.model.posterior import Verdict
from nbviz.model.scorer import Model
from nbviz.model.settings import Arguments, Costs, Settings
from nbviz.model.tuned import Score


@dataclass(frozen=True, repr=False)
class Validation:
    """Rows as scored by a model that never saw it."""

    folds: Folds
    verdict: Verdict
    notes: tuple[Note, ...] = ()

    @cached_property
    def probabilities(self) -> pd.DataFrame:
        """A row for each scored row, under its own index, and a column for each class."""
        return pd.DataFrame(self.verdict.posterior.T, self.index, self.folds.training.classes)

    @cached_property
    def predictions(self) -> pd.Series:
        return pd.Series(self.folds.training.classes[self.verdict.decision], self.index)

    @property
    def index(self) -> pd.Index:
        whole = self.folds.training.features.index
        return whole if len(whole) == len(self.folds.rows) else whole[self.folds.rows]

    @cached_property
    def right(self) -> Mask:
        return np.asarray(self.verdict.decision == self.folds.labels)

    @cached_property
    def losses(self) -> Floats:
        return log_losses(self.verdict.log_posterior, self.folds.labels)

    @cached_property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @cached_property
    def log_loss(self) -> float:
        return float(self.losses.mean())

    @cached_property
    def majority_right(self) -> Mask:
        """Where guessing the commonest class of the training rows is right."""
        return np.asarray(self.folds.majority() == self.folds.labels)

    @cached_property
    def decided(self) -> Ints:
        """For every training row its held-out class, or -1 if no fold scores it."""
        decided = np.full(len(self.folds.training), -1)
        decided[self.folds.rows] = self.verdict.decision
        return decided

    def right_at(self, rows: Ints) -> Mask:
        """For scored rows, by their positions among all the training rows."""
        return np.asarray(self.decided[rows] == self.folds.training.labels[rows])

    def priced(self, costs: Costs) -> tuple[float, float]:
        """The cost per row of the model, and of the cheapest fixed decision."""
        folds = self.folds
        own, fixed = self.verdict.decision, folds.majority(costs)
        return mean_cost(costs, folds.labels, own), mean_cost(costs, folds.labels, fixed)

    def score(self, costs: Costs | None = None) -> Score:
        cost = self.priced(costs)[0] if costs else None
        return Score(len(self.right), int(self.right.sum()), self.log_loss, cost)

    def __repr__(self) -> str:
        return f"Validation(accuracy={self.accuracy:.4f}, log_loss={self.log_loss:.4f})"


@dataclass(frozen=True)
class Effect:
    """What a change of the model did to the held-out scores, and to which rows."""

    before: dict[str, float]
    after: dict[str, float]
    changed: Ints  # The positions among the training rows of those that changed class.
    mended: int  # Of those, how many were wrong and are now right,
    broken: int  # and how many the other way.


def effect_of(before: Validation, after: Validation, costs: Costs | None) -> Effect:
    """With `costs`, the mistakes of both models are priced by them."""
    then, now = (measure(side.verdict, side.folds.labels, costs=costs) for side in (before, after))
    changed = np.flatnonzero(before.verdict.decision != after.verdict.decision)
    mended, broken = (int(side.right[changed].sum()) for side in (after, before))
    return Effect(then, now, after.folds.rows[changed], mended, broken)


def validate(folds: Folds, settings: Settings, notes: tuple[Note, ...] = ()) -> Validation:
    return Validation(folds, folds.verdict(settings), notes)


def cross_validate(
    model: Arguments,
    X: Any,
    y: Any,
    folds: Any = 10,
    seed: int = 0,
    *,
    groups: Any = None,
    time: Any = None,
) -> Validation:
    """Score each row with a model fitted on the other folds. The kinds are fixed on all rows.

    `folds` is a number of stratified folds, or an array that gives each row's fold. With
    `groups`, a value for each row, a group's rows share a fold. With `time`, each fold is scored
    from earlier rows only, and the earliest rows are not scored.
    """
    training, settings, notes = prepare(model, X, y, groups, time)
    found = validate(split(training, folds, seed), settings, notes)
    warn(notes)
    return found


def optimism(model: Model) -> str:
    """The caveat on the held-out score of a model whose settings were picked by such scores."""
    if not model.tuned:
        return "Optimistic: some settings were picked on these rows."
    said = "Optimistic: the model was tuned on these rows."
    if nested := model.tuned.nested:
        return f"{said} Before later changes, its nested score was {rate(nested.right)}."
    return said
