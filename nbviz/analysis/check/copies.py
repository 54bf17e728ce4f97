"""Rows that repeat other rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nbviz.analysis.check.findings import LEVEL, SERIOUS, Bars, Finding, Fix, severity
from nbviz.analysis.check.leaking_folds import TOPIC, flattery
from nbviz.analysis.heldout.folds import split
from nbviz.analysis.heldout.metrics import FEW_ROWS
from nbviz.analysis.heldout.validation import validate
from nbviz.likelihoods import KINDS
from nbviz.model.settings import Settings
from nbviz.model.training import Training
from nbviz.model.units import Units, row_hashes
from nbviz.threads import each
from nbviz.wording import counted, whole

# The share of the rows that must repeat beyond chance: to be named at once, or if it does harm.
MANY, SOME = 0.3, 0.02
_FEWEST_DIFFERENT = 20
_SAME_CLASS = 0.9  # Of repeated rows. Rows that are alike by chance often differ in their class.
_MOST_RESCORED = 200_000


def repeated_rows(training: Training, settings: Settings) -> Finding | None:
    """Chance is what is left when half of the columns are shuffled against the others."""
    columns = [name for term in settings.features for name in term.columns]
    rows = len(training)
    if rows < FEW_ROWS:
        return None
    hashes, labels = row_hashes(training.features, columns), training.labels.astype(np.uint64)
    different = _count_different(hashes)
    if rows - different < SOME * rows or different < _FEWEST_DIFFERENT:
        return None
    repeats = rows - _count_different(hashes + labels)
    if repeats < _SAME_CLASS * (rows - different):
        return None
    lone_text = len(columns) == 1 and KINDS[settings.kinds[columns[0]]].text
    chance = 0 if lone_text else _by_chance(training, hashes + labels, columns)
    excess = (repeats - chance) / rows
    if excess < SOME or ((excess < MANY or lone_text) and not _harms(training, settings, columns)):
        return None
    sentence = (
        f"{repeats:,} of the {counted(rows, 'row')} repeat another row, which is more than chance "
        "explains. A model that is tested on copies of its training rows looks better than it is."
    )
    values = [repeats, chance]
    picture = Bars("Repeated rows", ["in this table", "by chance"], values, [*map(whole, values)])
    what = "the copies of a row in one fold"
    remedy = Fix(f"Keep {what}", f"Kept {what}", copies=tuple(columns))
    return Finding(TOPIC, severity(SERIOUS, excess), sentence, (), picture, remedy)


def _by_chance(training: Training, hashes: np.ndarray, columns: Sequence[str]) -> int:
    """How many rows repeat another, once half of the columns are shuffled within each class.

    `hashes` stand for the rows with their classes. Two halves are tried, and the greater counts.
    """
    labels, rows = training.labels, len(training)
    shuffled, partners = np.random.default_rng(0).permutation(rows), np.empty(rows, np.intp)
    by_class = np.argsort(labels, kind="stable")
    partners[by_class] = shuffled[np.argsort(labels[shuffled], kind="stable")]

    def repeats(half: Sequence[str]) -> int:
        moving = row_hashes(training.features, half)
        return rows - _count_different(hashes - moving + moving[partners])

    return max(each(repeats, (columns[::2], columns[: (len(columns) + 1) // 2]), rows))


def _count_different(hashes: np.ndarray) -> int:
    """By sorting, which is quicker than a hash table of this many."""
    ordered = np.sort(hashes)
    return 1 + int(np.count_nonzero(ordered[1:] != ordered[:-1]))


def _harms(training: Training, settings: Settings, columns: Sequence[str]) -> bool:
    if len(training) > _MOST_RESCORED:
        return False
    together = replace(training, units=Units.of_copies(training.features, columns))
    shuffled, grouped = (validate(split(rows), settings) for rows in (training, together))
    return flattery(shuffled, grouped, LEVEL) is not None
