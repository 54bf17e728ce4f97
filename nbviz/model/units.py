"""What rows carry beside their features: a sample weight, a group or a time."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from nbviz.arrays import Floats, Ints
from nbviz.errors import InputError
from nbviz.table.columns import Column
from nbviz.table.names import spell
from nbviz.wording import counted, listed

FEWEST_GROUPS, FEWEST_TIMES = 2, 3  # So that there are two folds.


@dataclass(frozen=True)
class Units:
    """Rows that no fold may part: a group, or one time. Times are numbered in their order."""

    codes: Ints
    timed: bool
    column: str | None = None

    @classmethod
    def of(cls, values: pd.Series, timed: bool) -> "Units":
        name = None if values.name is None else spell(values.name)
        column, role = Column(name or "", values), "time" if timed else "group"
        what = f"The {role} column {listed([name])}" if name else f"The {role}"
        if timed:
            if lost := int(np.isnan(column.numbers).sum()):
                raise InputError(
                    f"{what} is missing, or is not a date or a number, in {counted(lost, 'row')}. "
                    "Every row needs its place in time."
                )
            codes = np.unique(column.numbers, return_inverse=True)[1]
        else:
            codes = column.codes.codes.astype(np.intp)
            alone = codes < 0  # A row of no known group is a group of its own.
            codes[alone] = codes.max(initial=0) + 1 + np.arange(alone.sum())
        found, least = len(np.unique(codes)), FEWEST_TIMES if timed else FEWEST_GROUPS
        if found < least:
            raise InputError(
                f"{what} has {counted(found, 'value')}, and holding rows out needs {least}."
            )
        return cls(codes, timed, name)

    def take(self, rows: Ints) -> "Units":
        return replace(self, codes=self.codes[rows])


def checked_weights(given: pd.Series, what: str) -> Floats:
    weights = np.asarray(pd.to_numeric(given, errors="coerce").to_numpy(float, na_value=np.nan))
    if lost := int(np.count_nonzero(~np.isfinite(weights))):
        raise InputError(f"{what} is missing or not a number in {counted(lost, 'row')}.")
    if negative := int(np.count_nonzero(weights < 0)):
        raise InputError(f"{what} is negative in {counted(negative, 'row')}. It must be 0 or more.")
    return weights


def one_each(given: Any, rows: int, what: str) -> pd.Series:
    """A value for each row, matched by position."""
    values = given if isinstance(given, pd.Series) else np.asarray(given)
    if values.shape != (rows,):
        raise InputError(
            f"{what} must hold one value for each of the {rows:,} rows, but its shape is "
            f"{values.shape}."
        )
    return pd.Series(values)
