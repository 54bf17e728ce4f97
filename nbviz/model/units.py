"""What rows carry beside their features: a sample weight, a group or a time."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nbviz.arrays import Floats, Ints
from nbviz.errors import InputError, Note
from nbviz.table.columns import Column
from nbviz.table.features import Features
from nbviz.table.names import spell
from nbviz.wording import counted, listed

FEWEST_GROUPS, FEWEST_TIMES = 2, 3  # So that there are two folds.
_LIGHT = 0.25  # Below this mean weight, λ counts for over four times as much.


@dataclass(frozen=True)
class Units:
    """Rows that no fold may part: a group, or one time. Times are numbered in their order."""

    codes: Ints
    timed: bool
    column: str | None = None
    copies: bool = False  # A group is a row and its copies.

    @classmethod
    def of_copies(cls, features: Features, columns: Sequence[str]) -> "Units":
        """Rows are copies if they are the same in these columns."""
        codes, different = pd.factorize(row_hashes(features, columns))
        if len(different) < FEWEST_GROUPS:
            raise InputError("All the rows are copies of one, so none can be held out.")
        return cls(codes, timed=False, copies=True)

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
        different = len(np.unique(codes))
        least = FEWEST_TIMES if timed else FEWEST_GROUPS
        if different < least:
            raise InputError(
                f"{what} has {counted(different, 'value')}, and holding rows out needs {least}."
            )
        return cls(codes, timed, name)

    def take(self, rows: Ints) -> "Units":
        return replace(self, codes=self.codes[rows])


def row_hashes(features: Features, columns: Sequence[str]) -> NDArray[np.uint64]:
    """Equal for rows that are the same in these columns. Each column adds its own part."""
    total = np.zeros(len(features), np.uint64)
    for name in columns:
        salt = np.uint64(2 * zlib.crc32(name.encode(errors="replace")) + 1)
        total += features[name].hashes * salt
    return total


def checked_weights(values: pd.Series, what: str) -> Floats:
    weights = np.asarray(pd.to_numeric(values, errors="coerce").to_numpy(float, na_value=np.nan))
    if lost := int(np.count_nonzero(~np.isfinite(weights))):
        raise InputError(f"{what} is missing or not a number in {counted(lost, 'row')}.")
    if negative := int(np.count_nonzero(weights < 0)):
        raise InputError(f"{what} is negative in {counted(negative, 'row')}. It must be 0 or more.")
    return weights


def misaligned(index: pd.Index | None, values: Any, what: str) -> tuple[Note, ...]:
    """A note if `values` has X's index labels in another order, as when only X was sorted."""
    if index is None or not isinstance(values, pd.Series | pd.DataFrame):
        return ()
    other = values.index
    if len(other) != len(index) or other.equals(index) or not other.isin(index).all():
        return ()
    message = (
        f"The index of {what} has the same labels as that of X, in another order. Rows are matched "
        f"by position. To match them by index, pass {what}.loc[X.index]."
    )
    return (Note(None, message),)


def light(weights: Floats) -> tuple[Note, ...]:
    """A note if the weights look like shares, beside which λ would outweigh the rows."""
    message = (
        "Weights count as rows, and these are small, so the smoothing λ counts for much more than "
        "usual. Divide them by their mean, or lower λ."
    )
    return (Note(None, message),) if weights.sum() < _LIGHT * np.count_nonzero(weights) else ()


def one_each(argument: Any, rows: int, what: str) -> pd.Series:
    """A value for each row, matched by position."""
    values = argument if isinstance(argument, pd.Series) else np.asarray(argument)
    if values.shape != (rows,):
        raise InputError(
            f"{what} must hold one value for each of the {rows:,} rows, but its shape is "
            f"{values.shape}."
        )
    return pd.Series(values)
