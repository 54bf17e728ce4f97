"""Rows that belong together, and so must share a fold: those of one unit, or copies.

A unit is a patient, an animal or a country that has several rows, which mostly share a class.
"""

import re
from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd

from nbviz.arrays import Ints
from nbviz.errors import Note, remedy
from nbviz.model.copies import found_copies
from nbviz.model.training import Training
from nbviz.model.units import Units
from nbviz.table.columns import Column
from nbviz.table.date_parts import is_part_name
from nbviz.table.kinds import role_of
from nbviz.threads import each
from nbviz.wording import counted, listed

FEWEST_ROWS, FEWEST_UNITS = 50, 10
ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|customer|client|user|patient|subject|speaker|person|account|case)s?($|[\W_]))"
    r"|[a-z](Id|ID)$|编号"
)
# A table that is sorted by one of these has it in runs, and yet it numbers nobody.
_AMOUNT_NAME = re.compile(
    r"(^|[\W_])(age|years?|months?|weeks?|days?|score|dose)($|[\W_])|年龄", re.I
)
_SHARED = 0.6  # How far beyond chance the rows of a unit must share a class, from 0 to 1,
_CLEAR = 3.5  # and by how many standard errors.
_ALMOST_ALL = 0.9  # Of the units, for them to be in runs or of one size.
_SCREENED_ROWS, _SCREENED_SHARE = 10_000, 0.3  # A longer column is first tried on a sample.
_SHUFFLE = remedy("You can have the folds shuffled instead", "shuffle")


def with_found_units(training: Training, in_folds: bool = True) -> Training:
    """The same rows, knowing which belong together. If `in_folds`, their folds keep those whole.

    Nothing is looked for where the rows have groups or times already.
    """
    if training.units is not None or len(training) < FEWEST_ROWS:
        return training
    found = _found_unit(training) or found_copies(training)
    return replace(training, found=found, units=found if in_folds else None) if found else training


def what_was_found(found: Units) -> str:
    """The start of a sentence."""
    if found.copies:
        repeat = "repeats" if found.repeats == 1 else "repeat"
        return f"{counted(found.repeats, 'row')} {repeat} another row"
    return f"Rows with the same {listed([found.column])} mostly share a class"


def what_was_done(found: Units) -> Note:
    together = "copies" if found.copies else "they"
    return Note(
        None, f"{what_was_found(found)}, so {together} are held out together.", remedy=_SHUFFLE
    )


def _found_unit(training: Training) -> Units | None:
    """Of several, one that is named like an ID, or else the one whose rows agree most."""
    features, labels = training.features, training.labels
    if features.matrix is not None:
        return None
    chance = float(np.square(np.bincount(labels) / len(labels)).sum())
    sample = np.random.default_rng(0).choice(len(labels), min(len(labels), _SCREENED_ROWS), False)
    columns = [features[name] for name in features.names.names if not is_part_name(name)]
    likely = each(lambda one: _may_name_units(one, sample, labels, chance), columns, len(labels))
    merits = {}
    for column in compress(columns, likely):
        codes = column.distinct[0]
        shared, pairs = _sharing(codes, labels, chance)
        clear = shared * np.sqrt(pairs * (1 - chance)) >= _CLEAR * np.sqrt(chance)
        if shared >= _SHARED and clear and _names_units(column):
            merits[column.name] = bool(ID_NAME.search(column.name)), shared
    if not merits:
        return None
    name = max(merits, key=merits.__getitem__)
    return replace(Units.of(pd.Series(features[name].values, name=name), False), found=True)


def _may_name_units(column: Column, sample: Ints, labels: Ints, chance: float) -> bool:
    """A quick look, which rules out most columns."""
    if column.type == "word":
        codes, values = column.distinct
        if len(values) < FEWEST_UNITS:
            return False
        codes = codes[sample]
    elif column.type == "date" or column.is_duration or (column.numbers[:100] % 1 > 0).any():
        return False
    else:
        codes = pd.factorize(column.numbers[sample])[0]
    return (
        len(sample) == len(labels) or _sharing(codes, labels[sample], chance)[0] > _SCREENED_SHARE
    )


def _sharing(codes: Ints, labels: Ints, chance: float) -> tuple[float, int]:
    """How far beyond `chance` two rows of one value have one class, and on how many pairs.

    Each row counts once, by the share of its value's other rows that have its class.
    """
    classes = int(labels.max()) + 1
    values, labels = codes[codes >= 0].astype(np.intp), labels[codes >= 0]
    sizes = np.bincount(values)
    cells, alike = np.unique(values * classes + labels, return_counts=True)
    agreeing = (alike * (alike - 1) / np.maximum(sizes[cells // classes] - 1, 1)).sum()
    share = agreeing / max(sizes[sizes > 1].sum(), 1)
    return float((share - chance) / max(1 - chance, 1e-9)), len(values) - int(
        np.count_nonzero(sizes)
    )


def _names_units(column: Column) -> bool:
    """Whether its values are labels that repeat, and not amounts that happen to set the class."""
    codes = column.distinct[0]
    codes = codes[codes >= 0]
    sizes = np.bincount(codes)
    if np.count_nonzero(sizes > 1) < FEWEST_UNITS or len(sizes) > 0.75 * len(codes):
        return False
    if column.type == "word":
        return role_of(column) not in ("text", "date") and not column.separator
    if (column.numbers % 1 > 0).any():
        return False
    if ID_NAME.search(column.name):
        return True
    if _AMOUNT_NAME.search(column.name) or len(codes) < 2 * len(sizes):
        return False
    runs = 1 + np.count_nonzero(np.diff(codes))
    in_runs = len(sizes) >= _ALMOST_ALL * runs
    return bool(in_runs or np.bincount(sizes).max() >= _ALMOST_ALL * len(sizes))
