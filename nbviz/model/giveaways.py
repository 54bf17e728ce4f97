"""Kinds that only the classes show: a column that is the target again, and a unit's numbers."""

from collections.abc import Collection, Mapping

import numpy as np

from nbviz.arrays import Ints
from nbviz.errors import Note, remedy
from nbviz.model.together import FEWEST_ROWS
from nbviz.model.training import Training
from nbviz.table.columns import Column
from nbviz.table.kinds import IGNORE

_PROBED_ROWS = 200
_SWITCH_ON = remedy("If it is known before the target is, give it a kind", "kinds")


def seen_in_the_classes(
    training: Training, guessed: Mapping[str, str], free: Collection[str], notes: tuple[Note, ...]
) -> tuple[dict[str, str], tuple[Note, ...]]:
    """The kinds and their notes, with any of the `free` columns changed that needs to be."""
    kinds, features, changed = dict(guessed), training.features, {}
    used = [name for name in free if kinds[name] != IGNORE]
    if (unit := training.unit) in used and unit and features[unit].type == "number":
        kinds[unit] = "categorical"
        changed[unit] = Note(unit, "taken as categories, because its numbers only name units.")
    if features.named and features.matrix is None and len(training) >= FEWEST_ROWS:
        copies = [name for name in used if _is_the_target(features[name], training.labels)]
        if len(copies) < sum(kind != IGNORE for kind in kinds.values()):
            kinds |= dict.fromkeys(copies, IGNORE)
            why = "left out, because it is the target under another name."
            changed |= {name: Note(name, why, remedy=_SWITCH_ON) for name in copies}
    return kinds, (*(note for note in notes if note.column not in changed), *changed.values())


def _is_the_target(column: Column, labels: Ints) -> bool:
    """Whether each class has one value, which no other has. Missing counts as a value."""
    classes = np.count_nonzero(np.bincount(labels[:_PROBED_ROWS]))
    start = column.distinct[0] if column.type == "word" else column.numbers
    if len(np.unique(start[:_PROBED_ROWS])) != classes:
        return False
    codes = column.distinct[0].astype(np.intp) + 1
    rows_by_class = np.bincount(labels)
    value_of = np.zeros(len(rows_by_class), np.intp)
    value_of[labels] = codes
    values = value_of[rows_by_class > 0]
    return 1 < len(values) == len(set(values)) and np.array_equal(value_of[labels], codes)
