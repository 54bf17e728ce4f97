"""What-if for many rows: the model's answers before and after some of their values change."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nbviz.arrays import Ints
from nbviz.errors import InputError, Note, warn
from nbviz.model.estimators import Estimator, fitted
from nbviz.model.kinds import column_named
from nbviz.model.posterior import Verdict
from nbviz.model.scorer import Model
from nbviz.model.units import one_each
from nbviz.table.features import Features
from nbviz.table.names import Vocabulary
from nbviz.wording import listed

CAVEAT = (
    "This is the model's association, not a cause: it says how rows that look like this turned "
    "out, and not what would happen if you changed them."
)


@dataclass(frozen=True)
class Shift:
    model: Model
    before: Verdict
    after: Verdict
    notes: tuple[Note, ...]

    @property
    def flipped(self) -> Ints:
        """The places of the rows that change class, the furthest moved first."""
        rows = np.flatnonzero(self.before.decision != self.after.decision)
        moves = np.abs(self.after.posterior - self.before.posterior)[:, rows].sum(axis=0)
        return rows[np.argsort(-moves, kind="stable")]

    def frame(self) -> pd.DataFrame:
        classes = self.model.statistics.classes
        sides = {"before": self.before, "after": self.after}
        columns = {name: verdict.posterior.mean(axis=1) for name, verdict in sides.items()}
        for name, verdict in sides.items():
            columns[f"expected_{name}"] = verdict.posterior.sum(axis=1)
        for name, verdict in sides.items():
            columns[f"predicted_{name}"] = np.bincount(verdict.decision, minlength=len(classes))
        return pd.DataFrame(columns, pd.Index(classes, name="class"))


def shifted(model: Model, features: Features, changes: Mapping[Any, Any]) -> Shift:
    """`shift` without warnings, on all of these rows."""
    if not isinstance(changes, Mapping):
        raise InputError('changes must map columns to values, such as {"contract": "yearly"}.')
    if not len(features):
        raise InputError("No row meets the condition, so there is nothing to change.")
    features, notes = model.align(features)
    columns = Vocabulary(model.kinds)
    wanted = {column_named(columns, key, "value"): change for key, change in changes.items()}
    notes += [
        Note(name, "not used by the model, so changing it does nothing.")
        for name in wanted
        if name not in (*model.used, *model.inputs)
    ]
    new = {name: changed(model, features, name, change) for name, change in wanted.items()}
    # The parts of a changed date are left out, so that scoring makes them anew.
    kept = {name for name in features.names.names if model.source(name) not in new}
    names = [name for name in model.kinds if name in new or name in kept]

    def values(at: int) -> Any:
        return new[names[at]] if names[at] in new else features[names[at]].values

    after, scoring_notes = model.score(Features(names, features.index, values))
    notes += [
        note
        for note in scoring_notes
        if note.column in wanted or (note.column is None and note not in notes)
    ]
    return Shift(model, model.score(features)[0], after, tuple(notes))


def changed(model: Model, features: Features, name: str, change: Any) -> pd.Series:
    """A column after a change. A function changes its amounts, and leaves its codes."""
    if not callable(change):
        if np.ndim(change):
            raise InputError(f"Give {listed([name])} one value, or a function of its values.")
        return pd.Series(change, pd.RangeIndex(len(features)), object if change is None else None)
    column = features[name]
    current = pd.Series(column.numbers if column.type == "number" else column.values)
    new = one_each(change(current), len(features), f"The change of {listed([name])}")
    for code in model.settings.codes.get(name, ()):
        new = new.mask(column.holds(code), code)
    return new


def shift(model: Estimator, X: Any, changes: Mapping[Any, Any], where: Any = None) -> pd.DataFrame:
    """By class: the mean posterior `before` and `after` the changes, over the rows in `where`.

    A change is a value, None for unknown, or a function of the column such as
    `lambda age: age + 5`, which leaves codes as they are. `where` is a mask. The `expected_`
    columns sum the posteriors, and the `predicted_` ones count the decisions.

    This is the model's association, and not a cause.
    """
    features = Features.of(X)
    if where is not None:
        mask = one_each(where, len(features), "where")
        if mask.dtype.kind != "b":
            raise InputError('where must be true or false for each row, such as X["age"] < 25.')
        features = features.take(np.flatnonzero(mask.fillna(False)))
    what_if = shifted(fitted(model), features, changes)
    warn(what_if.notes)
    return what_if.frame()
