"""How many rows a slow analysis can afford, and a sample of that many that says what it is.

A table counts as at least 10 features wide, and a sample has at least 20 rows a class. From 150
rows, a large table's first look is one split: two thirds are fitted and a third is scored, with
groups whole or the latest rows last. Its intervals come from 10 parts of the scored rows.
"""

from collections.abc import Callable

import numpy as np

from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.heldout.metrics import FEW_ROWS
from nbviz.arrays import Ints
from nbviz.errors import Note
from nbviz.model.settings import Settings
from nbviz.model.training import Training
from nbviz.model.units import shuffled_by_class

Progress = Callable[[float], object]  # Told the share of the work that is done.

MOST_ROWS, FEWEST_ROWS = 50_000, 1000
_MOST_CELLS = 2_000_000  # Rows × features × classes.
_SMALL_CELLS = 600_000  # Up to so many, rivals are fitted on every fold without being asked.
_WORDS = 60  # A bag of words is about as slow to fit as this many features,
_PHRASES = 180  # and with their pairs as this many.


def unwatched(_: float) -> None:
    """The progress of work that nobody watches."""


def _cells_a_row(training: Training, settings: Settings) -> int:
    used = 0
    for term in settings.features:
        bag = _PHRASES if term.likelihood.phrases else _WORDS
        used += max(len(term.columns), bag) if term.likelihood.bag else 1
    return max(used, 10) * len(training.classes)


def affordable_rows(training: Training, settings: Settings) -> int:
    """About as many rows as keep an analysis that refits many times to a few seconds."""
    rows = _MOST_CELLS // _cells_a_row(training, settings) // 1000 * 1000
    return min(max(rows, FEWEST_ROWS, 20 * len(training.classes)), MOST_ROWS)


def is_large(training: Training, settings: Settings) -> bool:
    """Whether fitting a rival on every fold is slow, and a third of the rows enough to score."""
    rows = len(training)
    return rows >= 3 * FEW_ROWS and rows * _cells_a_row(training, settings) > _SMALL_CELLS


def first_look(folds: Folds, settings: Settings) -> tuple[Folds, str]:
    """The folds of a small table. Of a large one, a single split of the rows that it can afford,
    and a sentence that says so. One fit on many rows tells more than ten on a tenth as many.
    """
    whole = folds.training
    if not is_large(whole, settings):
        return folds, ""
    split = folds.split_once(sample_rows(whole.labels, affordable_rows(whole, settings)))
    rows, scored = len(split.training), len(split.rows)
    sampling = "a stratified random sample of " if rows < len(whole) else ""
    return split, (
        f"From one split of {sampling}the {len(whole):,} rows: fitted on {rows - scored:,} and "
        f"scored on {scored:,}."
    )


def sample_rows(labels: Ints, most: int) -> Ints:
    """All the rows, or a seeded sample in order: one of each class, and the rest in proportion."""
    if len(labels) <= most:
        return np.arange(len(labels))
    grouped, sizes = shuffled_by_class(labels, 0), np.bincount(labels)
    first = (np.cumsum(sizes) - sizes)[sizes > 0]
    rest, wanted = np.delete(grouped, first), max(most - len(first), 0)
    spaced = (np.arange(wanted) + 0.5) * len(rest) / max(wanted, 1)
    return np.sort(np.concatenate([grouped[first], rest[spaced.astype(np.intp)]]))


def sample(folds: Folds, most_rows: int | None) -> tuple[Folds, tuple[Note, ...]]:
    """All the rows if they are few enough, or else a sample, with a note that says so.

    A row stays in its fold, so that what a search chose for each fold still holds.
    """
    whole = folds.training
    if most_rows is None or len(whole) <= most_rows:
        return folds, ()
    rows = sample_rows(whole.labels, most_rows)
    sampled = folds.within(rows, whole.take(rows))
    if sampled is None or len(sampled) < 2:
        return folds, ()
    message = f"On a stratified random sample of {len(rows):,} of the {len(whole):,} rows."
    return sampled, (Note(None, message),)
