"""What rows carry beside their features: a sample weight, a group or a time."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nbviz.arrays import Floats, Ints
from nbviz.errors import InputError
from nbviz.table.columns import Column
from nbviz.table.encoded import ALL, Selection
from nbviz.table.features import Features
from nbviz.table.names import spell
from nbviz.wording import counted, listed

FEWEST_GROUPS, FEWEST_TIMES = 2, 3  # So that there are two folds.
_SHARES = 0.25  # Sample weights with a mean below this are shares, and not counts.

Hashes = NDArray[np.uint64]


@dataclass(frozen=True)
class Units:
    """Rows that no fold may part: a group, or one time. Times are numbered in their order."""

    codes: Ints
    timed: bool
    column: str | None = None
    copies: bool = False  # A group is a row and its copies.
    found: bool = False  # The user did not ask for them.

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

    @cached_property
    def repeats(self) -> int:
        """How many rows are not the first of their group."""
        return len(self.codes) - int(np.count_nonzero(np.bincount(self.codes)))


def row_hashes(features: Features, columns: Sequence[str], rows: Selection = ALL) -> Hashes:
    """Equal for rows that are the same in these columns. Each column adds its own part."""
    salts = [np.uint64(2 * zlib.crc32(name.encode(errors="replace")) + 1) for name in columns]
    if features.matrix is not None:
        cells = features.matrix[:, features.names.locate(columns)]
        cells.data = pd.util.hash_array(cells.data) * (cells.data != 0)
        return np.asarray(cells @ np.array(salts))[rows]
    total = np.zeros(len(features.index[rows]), np.uint64)
    for name, salt in zip(columns, salts, strict=True):
        total += features[name].hashes(rows) * salt
    return total


def shuffled_by_class(labels: Ints, seed: int) -> Ints:
    """The rows of the first class in a random order, then those of the second, and so on."""
    shuffled = np.random.default_rng(seed).permutation(np.arange(len(labels), dtype=np.int32))
    return shuffled[np.argsort(labels.astype(np.int16)[shuffled], kind="stable")]


def checked_weights(values: pd.Series, what: str) -> Floats:
    weights = np.asarray(pd.to_numeric(values, errors="coerce").to_numpy(float, na_value=np.nan))
    if lost := int(np.count_nonzero(~np.isfinite(weights))):
        raise InputError(f"{what} is missing or not a number in {counted(lost, 'row')}.")
    if negative := int(np.count_nonzero(weights < 0)):
        raise InputError(f"{what} is negative in {counted(negative, 'row')}. It must be 0 or more.")
    return weights


def require_aligned(index: pd.Index | None, values: Any, what: str) -> None:
    """Refuses `values` with X's index labels in another order, as when only X was sorted."""
    if index is None or not isinstance(values, pd.Series | pd.DataFrame):
        return
    other = values.index
    if len(other) == len(index) and not other.equals(index) and other.isin(index).all():
        raise InputError(
            f"The index of {what} has the same labels as that of X, in another order. To match "
            f"the rows by index, pass {what}.loc[X.index]. To match them by position, pass "
            f"{what}.to_numpy()."
        )


def scale_of(sample_weight: Any) -> float:
    """What makes counts of sample weights. Those that are shares get a mean of 1."""
    weights = pd.to_numeric(pd.Series(np.asarray(sample_weight).ravel()), errors="coerce")
    mean = weights[weights > 0].mean()
    return float(1 / mean) if 0 < mean < _SHARES else 1.0


def one_each(argument: Any, rows: int, what: str) -> pd.Series:
    """A value for each row, matched by position."""
    values = argument if isinstance(argument, pd.Series) else np.asarray(argument)
    if values.shape != (rows,):
        raise InputError(
            f"{what} must hold one value for each of the {rows:,} rows, but its shape is "
            f"{values.shape}."
        )
    return pd.Series(values)
