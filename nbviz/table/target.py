"""The column to predict: finding it, encoding it, and cutting a continuous one into classes."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nbviz.arrays import Ints, Labels
from nbviz.errors import InputError, Note
from nbviz.table.columns import Column
from nbviz.table.names import Vocabulary, spell
from nbviz.table.ranges import range_names
from nbviz.table.schema import MAX_CLASSES
from nbviz.wording import listed, suggestion

# A numeric target with more values than this is taken for a measurement.
MANY_CLASSES = 20
_CLASS_NAME = re.compile(r"class(es)?|label|species|类别|标签", re.IGNORECASE)
_TARGET_NAME = re.compile(
    rf"{_CLASS_NAME.pattern}|target|y|outcome|result|survived|churn(ed)?|diagnosis|spam|结果",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Target:
    """Sorted classes in the type they came in, and each row's position among them, or -1."""

    classes: Labels
    codes: Ints


def encode_target(y: Any) -> Target:
    column = Column("", y if isinstance(y, pd.Series) else np.asarray(y))
    codes, uniques = column.distinct
    what = f"The target {listed([y.name])}" if getattr(y, "name", None) else "The target"
    values = [value for value in uniques.tolist() if spell(value).strip()]
    if column.type == "number" and not column.is_duration and _fractional(values, len(codes)):
        raise InputError(
            f"{what} is continuous, with {len(values):,} different numbers. Naive Bayes predicts "
            "classes, so cut it into a few, or choose another column.",
            sklearn="Unknown label type.",
        )
    if len(values) > MAX_CLASSES:
        raise InputError(
            f"{what} has {len(values):,} different values, and the limit is {MAX_CLASSES} "
            "classes. Choose another column, or group its values."
        )
    classes = sorted_classes(values, uniques.dtype)
    order = Vocabulary(map(spell, classes)).locate(map(spell, uniques))
    return Target(classes, np.append(order, -1).take(codes))


def sorted_classes(values: list[Any], dtype: Any = object) -> Labels:
    """Distinct labels in order. Labels of mixed types cannot be ordered, so they become words."""
    distinct = list({spell(value): value for value in values}.values())
    if all(isinstance(value, bool | np.bool_) for value in distinct):
        return np.array(sorted(distinct), dtype=bool)
    if all(isinstance(value, int | float | np.number) for value in distinct):
        return np.array(sorted(distinct), dtype=None if dtype == np.dtype(object) else dtype)
    return np.array(sorted(map(spell, distinct)), dtype=object)


def match_labels(classes: Vocabulary, labels: Vocabulary, target: str) -> tuple[Ints, list[Note]]:
    """Each label's position among the classes, or -1. A final full stop may differ, with a note."""
    places = classes.match(labels)
    bare = Vocabulary(name.rstrip().removesuffix(".") for name in classes.names)
    notes = []
    for at in np.flatnonzero(places < 0):
        label = labels.names[at]
        places[at] = bare.match(Vocabulary([label.rstrip().removesuffix(".")]))[0]
        if places[at] >= 0:
            same = f"{listed([label])} is taken as the class {listed([classes.names[places[at]]])}."
            notes.append(Note(target, same))
    return places, notes


def class_position(names: tuple[str, ...], wanted: Any) -> int:
    at = int(Vocabulary(names).match(Vocabulary([spell(wanted)]))[0])
    if at < 0:
        raise InputError(f"There is no class {listed([wanted])}. The classes are {listed(names)}.")
    return at


def _fractional(values: list[Any], rows: int) -> bool:
    whole = all(float(value).is_integer() for value in values)
    return not whole and len(values) > min(MANY_CLASSES, max(rows / 2, 2))


def find_column(frame: pd.DataFrame, name: str) -> str:
    """The column that `name` means, give or take spaces and letter case."""
    names = Vocabulary(frame.columns)
    at = int(names.match(Vocabulary([name]))[0])
    if at < 0:
        raise InputError(f"There is no column {listed([name])}. {suggestion(name, names.names)}")
    return names.names[at]


def guess_target(frame: pd.DataFrame) -> str:
    """A column named like a target; else the last or first, if it has few values; else any such.

    Words with one value in a target's place are returned too: the user must hear of that.
    """
    names: list[str] = list(frame.columns)
    called = [name for name in names if _TARGET_NAME.fullmatch(name.strip())]
    likeliest = frame[(called or names)[-1]]
    if (called or likeliest.dtype.kind == "O") and likeliest.nunique() == 1:
        return str(likeliest.name)
    most = min(MANY_CLASSES, max(len(frame) // 2, 2))
    # A name outweighs the number of values, unless it may be a measurement's, as "y" may.
    labels = [name for name in called if not looks_continuous(frame[name])]
    anywhere = [*reversed(called), names[-1], names[0], *reversed(names)]
    for limit, candidates in (
        (most, called[::-1]),
        (min(MAX_CLASSES, len(frame) - 1), labels[::-1]),
        (most, anywhere),
        (MAX_CLASSES, anywhere),
    ):
        for name in candidates:
            if frame[name].head(1000).nunique() <= limit and 2 <= frame[name].nunique() <= limit:
                return name
    return names[-1]


def likely_targets(frame: pd.DataFrame, most: int) -> list[str]:
    """The best guess, then the best without that, and so on, while they hold a few classes."""
    found: list[str] = []
    while len(found) < min(most, frame.shape[1]):
        name = guess_target(frame.drop(columns=found))
        if not 2 <= frame[name].nunique() <= min(MANY_CLASSES, max(len(frame) // 2, 2)):
            break
        found.append(name)
    return found


def looks_continuous(values: pd.Series) -> bool:
    """Whether a target is better cut into classes than taken as it is."""
    if values.dtype.kind not in "iuf":
        return False
    distinct = values.dropna().unique().tolist()
    most = MAX_CLASSES if _CLASS_NAME.fullmatch(str(values.name).strip()) else MANY_CLASSES
    return len(distinct) > most or _fractional(distinct, len(values))


def equal_cuts(values: pd.Series, count: int) -> tuple[float, ...]:
    """The edges of up to `count` ranges of about equal size. Each is its range's least value."""
    numbers = Column("", values).numbers
    present = numbers[~np.isnan(numbers)]
    above = present[present > present.min()] if len(present) else present
    if not len(above):
        raise InputError(f"{listed([values.name])} needs two different numbers to be cut.")
    cuts = np.quantile(present, np.arange(1, count) / count, method="higher")
    return tuple(np.unique(np.maximum(cuts, above.min())).tolist())


def cut_into_classes(values: pd.Series, edges: tuple[float, ...]) -> pd.Series:
    """A numeric column as classes that are named by their ranges."""
    numbers = Column("", values).numbers
    codes = np.where(np.isnan(numbers), -1, np.searchsorted(edges, numbers, side="right"))
    ranges = [f"{at}: {name}" for at, name in enumerate(range_names(np.array(edges)), 1)]
    if empty := [ranges[at] for at in np.setdiff1d(range(len(ranges)), codes)]:
        raise InputError(f"No row's {listed([values.name])} lies in the class {listed(empty)}.")
    labels = pd.Categorical.from_codes(codes, ranges)
    return pd.Series(labels, index=values.index, name=values.name).astype("str")
