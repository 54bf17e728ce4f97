"""Whether a test file is really new to the models.

It is not if its rows occur in training more often than training rows repeat each other, by 5 points
and 3 standard errors.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from nbviz.arrays import Ints
from nbviz.model.training import Training
from nbviz.table.columns import Column
from nbviz.wording import counted

_COLUMNS = 200
_EXCESS = 0.05  # The least share of the test rows, beyond chance, that counts as an overlap.


def seen_rows(training: Training, test: Training, columns: Sequence[str]) -> int:
    """How many test rows are training rows too, or 0 if rows repeat that often by chance."""
    names = [name for name in columns if name in test.features][:_COLUMNS]
    trained, tested = (_prints(rows, training, names) for rows in (training, test))
    seen = int(np.isin(tested, trained).sum())
    if np.array_equal(np.sort(trained), np.sort(tested)):
        return seen
    chance = float(pd.Series(trained).duplicated(keep=False).mean())
    noise = 3 * np.sqrt(chance * (1 - chance) * (1 / len(trained) + 1 / len(tested)))
    return seen if seen / len(tested) - chance > max(_EXCESS, noise) else 0


def shared_units(training: Column, test: Column, timed: bool) -> str:
    """A warning, if test rows are of the training rows' groups, or are not later than them."""
    if timed:
        rows = np.count_nonzero(test.numbers < np.nanmax(training.numbers))
        fault = "from before the last training row, so this is no test on the future"
    else:
        known = training.codes.vocabulary.match(test.codes.vocabulary) >= 0
        rows = np.count_nonzero(np.append(known, False)[test.codes.codes])
        fault = "of groups that the training rows have too, which flatters these scores"
    return f"{counted(int(rows), 'test row is', 'test rows are')} {fault}." if rows else ""


def _prints(rows: Training, like: Training, names: Sequence[str]) -> Ints:
    cells: list[Any] = [rows.labels.astype(np.int64)]
    for name in names:
        column = rows.features[name]
        if like.schema[name] in ("number", "duration"):
            cells.append(column.numbers)
        else:
            spelled = np.array([*column.codes.vocabulary.names, ""], dtype=object)
            cells.append(pd.util.hash_array(spelled)[column.codes.codes])
    frame = pd.DataFrame(dict(enumerate(cells)))
    return np.asarray(pd.util.hash_pandas_object(frame, index=False))
