"""Labelled rows, ready to count: the target encoded, and every column's kind decided."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nbviz.arrays import Ints, Labels, Mask
from nbviz.errors import Count, InputError, Note
from nbviz.likelihoods import KINDS
from nbviz.model.terms import KIND_NAMES
from nbviz.table.features import Features
from nbviz.table.kinds import FAMILIES, IGNORE, Guess, guess_kind
from nbviz.table.names import Vocabulary, spell
from nbviz.table.target import encode_target
from nbviz.threads import each
from nbviz.wording import listed, suggestion


@dataclass(frozen=True)
class Training:
    """The rows that have a target. `labels` (n,) are positions in `classes`."""

    features: Features
    labels: Ints
    classes: Labels
    target: str | None = None
    notes: tuple[Note, ...] = ()
    kept: Mask | None = None  # Which of the given rows have a target, unless all do.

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

    def __len__(self) -> int:
        return len(self.labels)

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


def decide_kinds(
    features: Features, family: str, overrides: Mapping[Any, str] | None
) -> tuple[dict[str, str], tuple[Note, ...]]:
    """Every column's kind, and a note for each that is left out."""
    if family not in FAMILIES:
        raise InputError(f"There is no family {listed([family])}. Choose from {listed(FAMILIES)}.")
    chosen = named_kinds(features.names, overrides)

    def decide(name: str) -> tuple[str, Guess]:
        if name in chosen:
            return name, Guess(chosen[name], "it is switched off")
        return name, guess_kind(features, name, family)

    guesses = dict(each(decide, features.names.names, len(features)))
    for name, kind in chosen.items():
        _require_numbers(features, name, kind)
    reasons: dict[str, list[str]] = {}
    for name, guess in guesses.items():
        if guess.kind == IGNORE:
            reasons.setdefault(guess.reason, []).append(name)
    if all(guess.kind == IGNORE for guess in guesses.values()):
        raise InputError(_nothing_left(features, family, chosen, reasons))
    notes = [Note(n, f"left out, because {why}.") for why, names in reasons.items() for n in names]
    return {name: guess.kind for name, guess in guesses.items()}, tuple(notes)


def named_kinds(columns: Vocabulary, overrides: Mapping[Any, str] | None) -> dict[str, str]:
    """The user's kinds, checked, under the table's own spelling of each name."""
    if overrides is None:
        return {}
    if not isinstance(overrides, Mapping):
        raise InputError('kinds must map columns to kinds, such as {"age": "binned"}.')
    for name, kind in overrides.items():
        if kind not in KIND_NAMES:
            raise InputError(
                f"There is no kind {listed([kind])} for {listed([name])}. "
                f"Choose from {listed(KIND_NAMES, len(KIND_NAMES))}."
            )
    return by_column(columns, overrides, "kind")


def by_column(columns: Vocabulary, settings: Mapping[Any, Any], what: str) -> dict[str, Any]:
    """Settings under the names of the columns that they mean. A whole number is also a position."""
    named = {}
    for key, setting in settings.items():
        at = int(columns.match(Vocabulary([spell(key)]))[0])
        if at < 0 and isinstance(key, int) and 0 <= key < len(columns):
            at = key
        if at < 0:
            raise InputError(
                f"There is no feature {listed([key])} to set the {what} of. "
                + suggestion(spell(key), columns.names)
            )
        named[columns.names[at]] = setting
    return named


def _require_numbers(features: Features, name: str, kind: str) -> None:
    if kind == IGNORE or not KINDS[kind].numeric or features.matrix is not None:
        return
    column = features[name]
    if column.type == "word" and column.number_notes and np.isnan(column.numbers).all():
        raise InputError(
            f"{listed([name])} cannot be {kind}: it holds words such as "
            f"{listed(column.distinct[1][:2])}, not numbers. Use categorical or text."
        )


def _nothing_left(
    features: Features, family: str, chosen: Mapping[str, str], reasons: Mapping[str, list[str]]
) -> str:
    why = "; ".join(f"{listed(names, 3)}, because {reason}" for reason, names in reasons.items())
    free = [name for name in features.names.names if name not in chosen]
    others = [
        other
        for other in FAMILIES
        if other != family and any(guess_kind(features, n, other).kind != IGNORE for n in free)
    ]
    remedy = f"Try the family {' or '.join(others)}." if others else "Give a column a kind."
    return f"No column is left to learn from. Left out: {why}. {remedy}"
