"""What-if for many rows: the model's answers before and after some of their values change."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from nbviz.analysis.explain.levers import changed, unused, with_values
from nbviz.errors import InputError, warn
from nbviz.model.estimators import Estimator, fitted
from nbviz.model.kinds import column_named
from nbviz.model.posterior import Verdict
from nbviz.model.scorer import Model
from nbviz.model.units import one_each
from nbviz.table.features import Features
from nbviz.table.names import Vocabulary


def shift(model: Estimator, X: Any, changes: Mapping[Any, Any], where: Any = None) -> pd.DataFrame:
    """By class: the mean posterior `before` and `after` the changes, over the rows in `where`.

    A change is a value, None for unknown, or a function of the column such as
    `lambda age: age + 5`, which leaves codes as they are. `where` is a mask. The `expected_`
    columns sum the posteriors, and the `predicted_` ones count the decisions.

    This is the model's association, and not a cause.
    """
    if not isinstance(changes, Mapping):
        raise InputError('changes must map columns to values, such as {"contract": "yearly"}.')
    scorer, features = fitted(model), Features.of(X)
    if where is not None:
        mask = one_each(where, len(features), "where")
        if mask.dtype.kind != "b":
            raise InputError('where must be true or false for each row, such as X["age"] < 25.')
        features = features.take(np.flatnonzero(mask.fillna(False)))
    if not len(features):
        raise InputError("No row meets the condition, so there is nothing to change.")
    features, notes = scorer.align(features)
    columns = Vocabulary(scorer.kinds)
    wanted = {column_named(columns, key, "value"): change for key, change in changes.items()}
    new = {name: changed(scorer, features, name, change) for name, change in wanted.items()}
    after, scoring_notes = scorer.score(with_values(scorer, features, new))
    notes += [
        note
        for note in scoring_notes
        if note.column in wanted or (note.column is None and note not in notes)
    ]
    warn(unused(scorer, list(wanted)) + notes)
    return _by_class(scorer, before=scorer.score(features)[0], after=after)


def _by_class(model: Model, **sides: Verdict) -> pd.DataFrame:
    classes = model.statistics.classes
    columns = {name: verdict.posterior.mean(axis=1) for name, verdict in sides.items()}
    for name, verdict in sides.items():
        columns[f"expected_{name}"] = verdict.posterior.sum(axis=1)
    for name, verdict in sides.items():
        columns[f"predicted_{name}"] = np.bincount(verdict.decision, minlength=len(classes))
    return pd.DataFrame(columns, pd.Index(classes, name="class"))
