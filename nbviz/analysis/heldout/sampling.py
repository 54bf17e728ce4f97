"""How many rows a slow analysis can afford, and a sample of that many that says what it is."""

from collections.abc import Callable

import numpy as np

from nbviz.analysis.heldout.folds import Folds
from nbviz.arrays import Ints
from nbviz.errors import Note
from nbviz.model.settings import Settings
from nbviz.model.training import Training

Progress = Callable[[float], object]  # Told the share of the work that is done.

MOST_ROWS, FEWEST_ROWS = 50_000, 1000
_MOST_CELLS = 2_000_000  # Rows × features × classes.
_WORDS = 60  # A bag of words is about as slow to fit as this many features.


def unwatched(_: float) -> None:
    """The progress of work that nobody watches."""


def affordable_rows(training: Training, settings: Settings) -> int:
    """About as many rows as keep an analysis that refits many times to a few seconds."""
    used = sum(max(len(t.columns), _WORDS) if t.likelihood.bag else 1 for t in settings.features)
    classes = len(training.classes)
    rows = _MOST_CELLS // (max(used, 10) * classes) // 1000 * 1000
    return min(max(rows, FEWEST_ROWS, 20 * classes), MOST_ROWS)


def sample_rows(labels: Ints, most: int) -> Ints:
    """All the rows, or a seeded sample in order: one of each class, and the rest in proportion."""
    if len(labels) <= most:
        return np.arange(len(labels))
    shuffled = np.random.default_rng(0).permutation(len(labels))
    grouped = shuffled[np.argsort(labels[shuffled], kind="stable")]
    first = np.append(True, np.diff(labels[grouped]) != 0)
    rest, wanted = grouped[~first], max(most - int(first.sum()), 0)
    spaced = (np.arange(wanted) + 0.5) * len(rest) / max(wanted, 1)
    return np.sort(np.concatenate([grouped[first], rest[spaced.astype(np.intp)]]))


def sample(folds: Folds, most_rows: int | None) -> tuple[Folds, tuple[Note, ...]]:
    """All the rows if they are few enough, or else folds of a sample, with a note that says so."""
    rows = len(folds.training)
    if most_rows is None or rows <= most_rows:
        return folds, ()
    some = folds.resplit(sample_rows(folds.training.labels, most_rows))
    said = f"On a stratified random sample of {len(some.training):,} of the {rows:,} rows."
    return some, (Note(None, said),)
