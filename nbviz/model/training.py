"""Labelled rows, ready to count: the features, and the target as positions among the classes."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from nbviz.arrays import Floats, Ints, Labels, Mask
from nbviz.errors import Count, InputError, Note
from nbviz.model.settings import Settings
from nbviz.model.terms import Encoded
from nbviz.model.units import Units, checked_weights, one_each, require_aligned
from nbviz.table.classes import Classes
from nbviz.table.date_parts import parts_of, with_parts
from nbviz.table.features import Features
from nbviz.table.framing import Framing
from nbviz.table.names import spell
from nbviz.table.scales import Orders
from nbviz.table.schema import Schema
from nbviz.table.target import encode_target
from nbviz.wording import listed

Cut = Callable[[pd.Series], pd.Series]
# Kinds are guessed on at most about so many repeated rows, or cells.
_GUESSED_ROWS, _GUESSED_CELLS = 5_000_000, 100_000_000


@dataclass(frozen=True)
class Training:
    """The rows that have a target. `labels` (n,) are positions in `classes`."""

    features: Features
    labels: Ints
    classes: Labels
    target: str | None = None
    notes: tuple[Note, ...] = ()
    kept: Mask | None = None  # Which of the given rows are these, unless all are.
    weights: Floats | None = None  # All above 0. Only fitting follows them: folds take cases.
    weight_scale: float = 1.0  # What the given weights were multiplied by.
    units: Units | None = None  # Its folds keep these whole.
    found: Units | None = None  # Rows that belong together, whether or not its folds follow them.
    index: pd.Index | None = None  # Of the given rows, if they came in a pandas DataFrame.
    orders: Orders = field(default_factory=dict)  # Those declared or set. The target may have one.

    @classmethod
    def of(cls, X: Any, y: Any) -> "Training":
        if y is None:
            raise InputError("Fitting requires y to be passed, but the target y is None.")
        features = Features.of(X)
        index = X.index if isinstance(X, pd.DataFrame) else None
        require_aligned(index, y, "y")
        notes = []
        if not isinstance(y, pd.Series):
            flat = isinstance(y, list | tuple | pd.api.extensions.ExtensionArray)
            y = pd.Series(y) if flat and np.ndim(y) == 1 else np.asarray(y)
            y = y[:, 0] if y.shape[1:] == (1,) else y
        if y.shape != (len(features),):
            raise InputError(
                f"The target must hold one label for each of the {len(features):,} rows, "
                f"but its shape is {y.shape}."
            )
        if not len(features.names):
            raise InputError(
                "The table has no column to learn from. Add one beside the target.",
                sklearn=f"0 feature(s) (shape=({len(features)}, 0)) "
                "while a minimum of 1 is required.",
            )
        target, name = encode_target(y), getattr(y, "name", None)
        labels, kept = target.codes, None
        name = None if name is None else spell(name)
        if unlabelled := int(np.count_nonzero(labels < 0)):
            kept = labels >= 0
            features, labels = features.take(np.flatnonzero(kept)), labels[kept]
            notes.append(Count("{count} without a target left out.", "row", unlabelled).note(name))
        rows = cls(features, labels, target.classes, name, tuple(notes), kept, index=index)
        return replace(rows, orders=_declared_orders(X, y, name))

    @classmethod
    def framed(
        cls, frame: pd.DataFrame, target: str, framing: Framing, cut: Cut = lambda y: y
    ) -> "Training":
        """The rows of a table that count. `cut` makes classes of a numeric target."""
        narrowed = framing.narrowed(frame)
        rows = cls.of(narrowed.drop(columns=target), framing.relabelled(cut(narrowed[target])))
        return replace(rows, kept=frame.index.isin(rows.features.index)) if framing.where else rows

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def names(self) -> Classes:
        """The classes as words."""
        return Classes.of(self.classes, self.orders.get(self.target or "", ()))

    @cached_property
    def encoded(self) -> Encoded:
        return Encoded(self.features)

    @cached_property
    def schema(self) -> Schema:
        features, names = self.features, self.features.names.names
        return {n: features[n].full_type if features.matrix is None else "number" for n in names}

    def row_number(self, position: int) -> int:
        """A row's number in its file, from 1. It stays, whichever other rows are left out."""
        return int(self.features.index[position]) + 1

    def position_of(self, number: int) -> int | None:
        """Where the row with this number is, unless it was left out."""
        index = self.features.index
        if not 1 <= number <= self.row_number(-1):
            return None
        position = int(index.searchsorted(number - 1))
        return position if index[position] == number - 1 else None

    def take(self, rows: Ints) -> "Training":
        """Some of the rows. The classes stay as they are, even those left with no row."""
        taken = Training(self.features.take(rows), self.labels[rows], self.classes, self.target)
        weights = None if self.weights is None else self.weights[rows]
        units, found = (each and each.take(rows) for each in (self.units, self.found))
        return replace(taken, weights=weights, units=units, found=found, orders=self.orders)

    @property
    def unit(self) -> str | None:
        """The column that was found to name a unit, such as a patient."""
        return self.found.column if self.found else None

    def for_unseen(self, settings: Settings) -> Settings:
        """Where folds hold a found unit out whole, its column can add nothing, and is off."""
        if self.unit is None or self.units is None or not self.units.found:
            return settings
        return settings.without_units([self.unit])

    def aligned(self, values: Any, what: str) -> pd.Series:
        """A value for each of the given rows, less those without a target."""
        require_aligned(self.index, values, what)
        if self.kept is None:
            return one_each(values, len(self), what)
        return one_each(values, len(self.kept), what).iloc[np.flatnonzero(self.kept)]

    def with_dates(self, dates: Collection[str]) -> "Training":
        """The same rows, with the parts of these dates among their features."""
        columns = [name for name in self.features.names.names if name in dates] if dates else []
        parts = [part for name in columns for part in parts_of(self.features[name])]
        features = with_parts(self.features, parts)
        return self if features is self.features else replace(self, features=features)

    def without_codes(self, codes: Mapping[str, Sequence[float]]) -> "Training":
        """The same rows, in which each column's codes are missing."""
        features = self.features.without_codes(codes)
        return self if features is self.features else replace(self, features=features)

    def following(self, groups: Any = None, time: Any = None) -> "Training":
        """The same rows, whose folds keep groups whole or follow the time."""
        groups = None if groups is False else groups
        if groups is not None and time is not None:
            raise InputError("Folds can follow groups or time, but not both. Choose one.")
        if groups is None and time is None:
            return self
        timed = time is not None
        values, what = (time, "time") if timed else (groups, "groups")
        return replace(self, units=Units.of(self.aligned(values, what), timed))

    def weighted(self, values: Any, what: str = "sample_weight", scale: float = 1) -> "Training":
        """A row of weight 0 goes, as if it were never given, and so does a class of only such."""
        if values is None:
            return self
        weights = checked_weights(self.aligned(values, what), what) * scale
        if len(weights) and not weights.any():
            raise InputError(f"{what} is zero in every row, so there is nothing to learn from.")
        if weights.all():
            return replace(self, weights=weights, weight_scale=scale)
        taken = replace(self, weights=weights).take(np.flatnonzero(weights))
        present, labels = np.unique(taken.labels, return_inverse=True)
        classes = self.classes[present]
        return replace(taken, labels=labels, classes=classes, notes=self.notes, weight_scale=scale)

    def as_repeated(self) -> Features:
        """The features to guess kinds on. Whole weights stand for repeated rows."""
        if self.weights is None or (self.weights % 1).any():
            return self.features
        most = min(_GUESSED_ROWS, _GUESSED_CELLS // len(self.features.names))
        scale = min(max(most, 4 * len(self)) / max(self.weights.sum(), 1), 1)
        times = np.ceil(self.weights * scale).astype(np.intp)
        return self.features.take(np.repeat(np.arange(len(self)), times))


def require_classes(classes: Labels, target: str | None) -> None:
    what = "The target" if target is None else f"The target {listed([target])}"
    if not len(classes):
        raise InputError(f"{what} has no values, so there are no rows to learn from.")
    if len(classes) == 1:
        raise InputError(
            f"{what} has only one class, {listed(map(spell, classes))}. Classifying needs at "
            "least two: choose another target, or add rows of another class."
        )


def _declared_orders(X: Any, y: Any, target: str | None) -> Orders:
    """Those of pandas' ordered categoricals."""
    types = [*(X.dtypes.items() if isinstance(X, pd.DataFrame) else ()), (target or "", y.dtype)]
    return {
        spell(name): tuple(map(spell, held.categories))
        for name, held in types
        if isinstance(held, pd.CategoricalDtype) and held.ordered
    }
