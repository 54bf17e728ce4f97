"""Which rows of a later file a table has already.

Two customers can be alike in every column, so an equal row is not always the same row.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nbviz.arrays import Mask
from nbviz.table.columns import Column

Prints = NDArray[np.uint64]  # For each row, a number that stands for its cells.

_BASE = np.uint64(0x9E3779B97F4A7C15)
_ODDS = 1000  # Against a run of equal rows being chance.
_ERRORS = 3  # Standard errors by which a share of equal rows must pass chance.


def already_there(table: pd.DataFrame, later: pd.DataFrame, in_order: bool = False) -> Mask:
    """For each row of `later`, going by its columns. A row of the table stands for just one.

    First come the rows that line up with the table's in order, as when one export overlaps another.
    Any other equal rows count if there are more of them than the table's own repeats explain,
    but not if they must be `in_order`: two months' tallies can agree, though neither repeats a row.
    """
    old, new = (_prints(frame, later.columns) for frame in (table, later))
    in_old, in_new = _lined_up(old, new)
    there, spare = np.zeros(len(new), bool), np.ones(len(old), bool)
    there[in_new], spare[in_old] = True, False
    rest = new[~there]
    if not in_order and len(rest) and spare.any() and _beyond_chance(old, old[spare], rest):
        nth = pd.Series(rest).groupby(rest).cumcount().to_numpy()
        times = pd.Series(old[spare]).value_counts().reindex(rest, fill_value=0).to_numpy()
        there[~there] = nth < times
    return there


def _prints(frame: pd.DataFrame, columns: pd.Index) -> Prints:
    cells = pd.DataFrame({name: Column(name, frame[name]).hashes() for name in columns})
    return np.asarray(pd.util.hash_pandas_object(cells, index=False))


def _lined_up(old: Prints, new: Prints) -> tuple[slice, slice]:
    """In each, the longest run that they share when one is slid along the other."""
    (in_old, forward), (in_new, backward) = _overlap(old, new), _overlap(new, old)
    if backward > forward:
        runs = slice(0, backward), slice(in_new, in_new + backward)
    else:
        runs = slice(in_old, in_old + forward), slice(0, forward)
    run = old[runs[0]]
    # In a sorted table, a row that equals the one before is no surprise.
    changes = run[np.append(True, run[1:] != run[:-1])] if len(run) else run
    shares = pd.Series(old).value_counts(normalize=True)[changes]
    is_clear = -np.log(shares).sum() > np.log(_ODDS * (len(old) + len(new)))
    return runs if is_clear or len(run) == len(old) == len(new) else (slice(0), slice(0))


def _overlap(first: Prints, second: Prints) -> tuple[int, int]:
    """The earliest place in `first` from which the two agree until one ends, and for how long.

    Every place is tried at once, by a rolling hash (Karp and Rabin 1987).
    """
    powers = np.cumprod(np.full(max(len(first), len(second)), _BASE))
    sums, starts = (
        np.append(np.uint64(0), np.cumsum(prints * powers[: len(prints)]))
        for prints in (first, second)
    )
    places = np.arange(len(first))
    lengths = np.minimum(len(first) - places, len(second))
    agree = (sums[places + lengths] - sums[places]) * _BASE == starts[lengths] * powers[places]
    return next(((int(at), int(lengths[at])) for at in np.flatnonzero(agree)), (0, 0))


def _beyond_chance(table: Prints, spare: Prints, rest: Prints) -> bool:
    """A new row equals an old one about as often as an old row equals another (Good 1953)."""
    chance = float(pd.Series(table).duplicated(keep=False).mean())
    error = np.sqrt(chance * (1 - chance) * (1 / len(table) + 1 / len(rest)))
    return bool(np.isin(rest, spare).mean() > chance + _ERRORS * error)
