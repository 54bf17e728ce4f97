"""Labelled rows, ready to count: the features, and the target as positions among the classes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from nbviz.arrays import Ints, Labels, Mask
from nbviz.errors import Count, InputError, Note
from nbviz.model.terms import Encoded
from nbviz.table.features import Features
from nbviz.table.framing import Framing
from nbviz.table.names import spell
from nbviz.table.schema import Schema
from nbviz.table.target import encode_target
from nbviz.wording import listed

Cut = Callable[[pd.Series], pd.Series]


@dataclass(frozen=True)
class Training:
    """The rows that have a target. `labels` (n,) are positions in `classes`."""

    features: Features
    labels: Ints
    classes: Labels
    target: str | None = None
    notes: tuple[Note, ...] = ()
    kept: Mask | None = None  # Which of the given rows are these, unless all are.

    @classmethod
    def of(cls, X: Any, y: Any) -> "Training":
        """`X` may be a `Training` already, so that callers can encode a table once."""
        if isinstance(X, Training):
            return X
        if y is None:
            raise InputError("Fitting requires y to be passed, but the target y is None.")
        features = Features.of(X)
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
                f"The table has 0 feature(s) (shape=({len(features)}, 0)) while a minimum of 1 is "
                "required. Add a column beside the target."
            )
        target, name = encode_target(y), getattr(y, "name", None)
        labels, notes, kept = target.codes, [], None
        name = None if name is None else spell(name)
        if unlabelled := int(np.count_nonzero(labels < 0)):
            kept = labels >= 0
            features, labels = features.take(np.flatnonzero(kept)), labels[kept]
            notes.append(Count("{count} without a target left out.", "row", unlabelled).note(name))
        return cls(features, labels, target.classes, name, tuple(notes), kept)

    @classmethod
    def framed(
        cls, frame: pd.DataFrame, target: str, framing: Framing, cut: Cut = lambda y: y
    ) -> "Training":
        """The rows of a table that count. `cut` makes classes of a numeric target."""
        some = framing.narrowed(frame)
        rows = cls.of(some.drop(columns=target), framing.relabelled(cut(some[target])))
        return replace(rows, kept=frame.index.isin(rows.features.index)) if framing.where else rows

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def encoded(self) -> Encoded:
        return Encoded(self.features)

    @cached_property
    def schema(self) -> Schema:
        features, names = self.features, self.features.names.names
        return {n: features[n].full_type if features.matrix is None else "number" for n in names}

    def take(self, rows: Ints) -> "Training":
        """Some of the rows. The classes stay as they are, even those left with no row."""
        return Training(self.features.take(rows), self.labels[rows], self.classes, self.target)


def require_classes(classes: Labels, target: str | None) -> None:
    what = "The target" if target is None else f"The target {listed([target])}"
    if not len(classes):
        raise InputError(f"{what} has no values, so there are no rows to learn from.")
    if len(classes) == 1:
        raise InputError(
            f"{what} has only one class, {listed(map(spell, classes))}. Classifying needs at "
            "least two: choose another target, or add rows of another class."
        )
