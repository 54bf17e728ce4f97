"""Rows that repeat other rows more often than chance explains."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd

from nbviz.arrays import Ints
from nbviz.model.training import Training
from nbviz.model.units import Hashes, Units, row_hashes, shuffled_by_class
from nbviz.table.columns import Column
from nbviz.table.date_parts import is_part_name
from nbviz.table.features import Features
from nbviz.table.kinds import role_of

_MOST_ROWS = 5000  # A longer table is judged by a slice of it.
_FEWEST_DIFFERENT = 20
_SAME_CLASS = 0.9  # Of repeated rows. Rows that are alike by chance often differ in their class.
_MANY = 0.3  # So great a share of repeats is no coincidence, however near the rows lie.
_NEAR_COLUMNS = 40  # Are tried one at a time, for rows that differ in that column alone.
_USUAL_ROWS, _USUAL_SHARE = 50, 0.02  # A row that is commoner than both is a usual case.


def found_copies(training: Training) -> Units | None:
    """Rows are copies if they are the same in every column but for IDs and dates."""
    features = training.features
    columns = [name for name in features.names.names if _tells_rows_apart(features, name)]
    if not columns or not _repeat_beyond_chance(training, columns):
        return None
    codes = pd.factorize(row_hashes(features, columns))[0]
    usual = np.bincount(codes)[codes] > max(_USUAL_ROWS, _USUAL_SHARE * len(codes))
    codes[usual] = len(codes) + np.flatnonzero(usual)
    copies = Units(codes, timed=False, copies=True, found=True)
    return copies if copies.repeats else None


def _tells_rows_apart(features: Features, name: str) -> bool:
    if features.matrix is not None:
        return True
    role = role_of(features[name], features.named)
    return role not in ("identifier", "date") and not is_part_name(name)


def _slice_of(training: Training, columns: Sequence[str]) -> Ints:
    """Rows that have middling values in some columns. A row's copies are among them too."""
    rows: Ints = np.arange(len(training))
    for name in columns if training.features.matrix is None else ():
        if len(rows) <= 2 * _MOST_ROWS:
            break
        rows = _middling(training.features[name], rows)
    return rows


def _middling(column: Column, rows: Ints) -> Ints:
    values = column.distinct[0] if column.type == "word" else column.numbers
    values = values if len(rows) == len(column) else values[rows]
    probe = np.sort(values[:: len(values) // 2000 + 1])
    start = (len(probe) - np.count_nonzero(np.isnan(probe))) // 2
    low, high = probe[[start, start + len(probe) * _MOST_ROWS // len(rows) // 2]]
    kept = rows[(values >= low) & (values <= high)]
    return kept if len(kept) >= _MOST_ROWS // 10 else rows


def _repeat_beyond_chance(training: Training, columns: Sequence[str]) -> bool:
    features, some = training.features, _slice_of(training, columns)
    hashed, labels = partial(row_hashes, features, rows=some), training.labels[some]
    rows, hashes = len(some), hashed(columns)
    different = _count_different(hashes)
    if different == rows or different < _FEWEST_DIFFERENT:
        return False
    with_class = hashes + labels.astype(np.uint64)
    repeats = rows - _count_different(with_class)
    if repeats < _SAME_CLASS * (rows - different):
        return False
    if len(columns) == 1:
        return role_of(features[columns[0]]) == "text"
    chance = _by_chance(hashed, labels, with_class, columns)
    if repeats - chance >= _MANY * rows:
        return True
    if repeats <= chance + 3 * np.sqrt(chance):
        return False
    # Where rows meet by coincidence, more of them nearly meet. Copies bring no such neighbours.
    tried = columns[:: len(columns) // _NEAR_COLUMNS + 1]
    without_one = (hashes - hashed([name]) for name in tried)
    near = sum(different - _count_different(others) for others in without_one)
    return repeats > near * len(columns) / len(tried)


def _by_chance(
    hashed: Callable[[Sequence[str]], Hashes], labels: Ints, hashes: Hashes, columns: Sequence[str]
) -> int:
    """How many rows repeat another, once half of the columns are shuffled within each class.

    `hashes` stand for the rows with their classes. Two halves are tried, and the greater counts.
    """
    rows = len(labels)
    partners = np.empty(rows, np.intp)
    partners[np.argsort(labels, kind="stable")] = shuffled_by_class(labels, 0)

    def repeats(half: Sequence[str]) -> int:
        moving = hashed(half)
        return rows - _count_different(hashes - moving + moving[partners])

    return max(map(repeats, (columns[::2], columns[: (len(columns) + 1) // 2])))


def _count_different(hashes: Hashes) -> int:
    """By sorting, which is quicker than a hash table of this many."""
    ordered = np.sort(hashes)
    return 1 + int(np.count_nonzero(ordered[1:] != ordered[:-1]))
