"""What `predict` and its kin give. A Dask partition is scored where it lives."""

from typing import Any, Literal

import numpy as np
import pandas as pd

from nbviz.arrays import Labels
from nbviz.errors import InputError, Note, added_up
from nbviz.model.partitions import is_partitioned
from nbviz.model.scorer import Model

Answer = Literal["prediction", "posterior", "log_posterior"]


def answers(table: Any, model: Model, wanted: Answer, lazy: bool = False) -> tuple[Any, list[Note]]:
    """An array with a row for each row, and what in them did not match the training rows.

    With `lazy` it is a Dask Series or DataFrame, and the notes are only on the columns.
    """
    if not is_partitioned(table):
        if lazy:
            raise InputError("lazy=True needs a Dask DataFrame. Leave it out for any other table.")
        return _scored(table, model, wanted)
    from dask.delayed import delayed

    whole = delayed(model, traverse=False)
    if lazy:  # Scoring no rows checks the columns now, and tells Dask the types of the result.
        no_rows = table._meta
        empty, notes = _indexed(no_rows, model, wanted), _scored(no_rows, model, wanted)[1]
        return table.map_partitions(_indexed, whole, wanted, meta=empty), notes
    parts = delayed(
        [delayed(_scored)(part, whole, wanted) for part in table.to_delayed()]
    ).compute()
    notes = added_up(note for _, part_notes in parts for note in part_notes)
    return np.concatenate([values for values, _ in parts]), notes


def _scored(table: Any, model: Model, wanted: Answer) -> tuple[Labels, list[Note]]:
    verdict, notes = model.score(table)
    if wanted == "prediction":
        return np.asarray(model.statistics.classes[verdict.decision]), notes
    return getattr(verdict, wanted).T, notes


def _indexed(part: pd.DataFrame, model: Model, wanted: Answer) -> pd.Series | pd.DataFrame:
    values, classes = _scored(part, model, wanted)[0], model.statistics.classes
    if wanted == "prediction":
        return pd.Series(values, part.index, pd.Series(classes).dtype, wanted)
    return pd.DataFrame(values, part.index, classes)
