"""A model's held-out probabilities, and every figure that follows from them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import entr

from nbviz.analysis.heldout import metrics
from nbviz.analysis.heldout.folds import Folds
from nbviz.arrays import Floats, Ints, Mask
from nbviz.errors import Note
from nbviz.model.posterior import Verdict
from nbviz.model.settings import Costs, Settings

LOPSIDED = 2 / 3  # From this share of the commonest class, accuracy says little.


@dataclass(frozen=True, repr=False)
class Validation:
    """Each row as scored by a model that never saw it."""

    folds: Folds
    verdict: Verdict
    notes: tuple[Note, ...] = ()
    costs: Costs | None = None
    priors: tuple[float, ...] | None = None  # The shares in which the classes are said to come.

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
        return metrics.log_losses(self.verdict.log_posterior, self.folds.labels)

    @cached_property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @cached_property
    def log_loss(self) -> float:
        return float(self.losses.mean())

    @cached_property
    def auc(self) -> float:
        """The mean over folds and classes. NaN if there is a reason `why_no_auc`."""
        if self.why_no_auc:
            return np.nan
        return metrics.mean_auc(self.verdict.log_posterior, self.folds.labels, self.folds.places)

    @cached_property
    def why_no_auc(self) -> str:
        return metrics.why_no_auc(self.folds.labels, self.folds.places)

    @cached_property
    def majority_right(self) -> Mask:
        return np.asarray(self.folds.majority() == self.folds.labels)

    @cached_property
    def class_rows(self) -> Ints:
        """(K,), of the scored rows."""
        return np.bincount(self.folds.labels, minlength=len(self.folds.training.classes))

    @cached_property
    def worth(self) -> Floats | None:
        """(K,): how much a row of each class counts, if the priors are stated."""
        return (
            None if self.priors is None else metrics.worth_of_a_row(self.folds.labels, self.priors)
        )

    @property
    def row_worths(self) -> Floats | None:
        """(n,): `worth`, for each scored row."""
        return None if self.worth is None else self.worth[self.folds.labels]

    @cached_property
    def decided(self) -> Ints:
        """For every training row its held-out class, or -1 if no fold scores it."""
        decided = np.full(len(self.folds.training), -1)
        decided[self.folds.rows] = self.verdict.decision
        return decided

    def right_at(self, rows: Ints) -> Mask:
        """For scored rows, by their positions among all the training rows."""
        return np.asarray(self.decided[rows] == self.folds.training.labels[rows])

    @cached_property
    def fixed_decision(self) -> Ints:
        """(n,): the best that can be done without a model, at these costs and priors."""
        return self.folds.majority(self.costs, self.worth if self.costs else None)

    @cached_property
    def measures(self) -> tuple[str, ...]:
        """Those that can lead, the usual one first."""
        order = ["accuracy", "auc", "balanced_accuracy", "log_loss"]
        if self.why_no_auc:
            order.remove("auc")
        elif self.class_rows.max() >= LOPSIDED * len(self.folds.rows):
            order[:2] = ["auc", "accuracy"]
        if self.costs:
            order.insert(0, "cost")
        return tuple(order)

    def value(self, measure: str) -> float:
        if measure in ("accuracy", "auc", "log_loss"):
            return float(getattr(self, measure))
        return self._of_decisions(measure, self.verdict.decision)

    def baseline(self, measure: str) -> float:
        """What the measure comes to without a model."""
        if measure == "accuracy":
            return float(self.majority_right.mean())
        if measure == "auc":
            return 0.5
        if measure == "log_loss":
            return float(entr(self.class_rows / len(self.folds.rows)).sum())
        if measure == "balanced_accuracy":
            return 1 / int(np.count_nonzero(self.class_rows))
        return self._of_decisions(measure, self.fixed_decision)

    def _of_decisions(self, measure: str, decision: Ints) -> float:
        labels = self.folds.labels
        if measure == "balanced_accuracy":
            return metrics.measure_by_class(labels, decision, len(self.class_rows))[measure]
        if self.costs is None:
            return np.nan
        return metrics.mean_cost(self.costs, labels, decision, self.worth)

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


def effect_of(before: Validation, after: Validation, lead: str) -> Effect:
    """By the measure that leads, accuracy and log loss. Both models pay the later one's costs."""
    before = replace(before, costs=after.costs, priors=after.priors)
    measures = dict.fromkeys([lead, "accuracy", "log_loss"])
    then, now = ({name: side.value(name) for name in measures} for side in (before, after))
    changed = np.flatnonzero(before.verdict.decision != after.verdict.decision)
    mended, broken = (int(side.right[changed].sum()) for side in (after, before))
    return Effect(then, now, after.folds.rows[changed], mended, broken)


def validate(folds: Folds, settings: Settings, notes: tuple[Note, ...] = ()) -> Validation:
    return Validation(folds, folds.verdict(settings), notes, settings.costs, settings.priors)
