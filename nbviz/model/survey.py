"""What the parts of a table, its chunks or partitions, say of its kinds. Surveys of parts merge."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nbviz.arrays import Floats, Ints
from nbviz.model.training import Training
from nbviz.table.census import MOST_VALUES, Census
from nbviz.table.features import Features
from nbviz.threads import each

_MOST_ROWS, _MOST_CELLS = 20_000, 4_000_000
_STRETCH = 100  # Rows are drawn with their neighbours, so that a unit's rows stay together.


@dataclass(frozen=True)
class Survey:
    """A census of each column, and some whole rows for what only the classes show."""

    columns: Mapping[str, Census]
    rows: pd.DataFrame
    labels: pd.Series
    lots: Floats  # For each row. The lowest stay.

    @classmethod
    def of(cls, part: Training, number: int) -> "Survey":
        """Of a part that has rows. Its `number` seeds the draw."""
        features, names = part.features, part.features.names.names
        room = _room(MOST_VALUES, len(names))
        counted = each(lambda name: Census.of(features[name], part.weights, room), names, len(part))
        lots = np.random.default_rng(number).random(len(part) // _STRETCH + 1)
        lots = np.repeat(lots, _STRETCH)[: len(part)]
        kept = _drawn(lots, part.labels, len(names))
        some = features.take(kept)
        rows = pd.DataFrame({name: pd.Series(some[name].values).array for name in names})
        labels = pd.Series(part.classes[part.labels[kept]], name=part.target)
        return cls(dict(zip(names, counted, strict=True)), rows, labels, lots[kept])

    def merge(self, later: "Survey") -> "Survey":
        room = _room(MOST_VALUES, len(self.columns))
        columns = {name: self.columns[name].merge(later.columns[name], room) for name in self.rows}
        lots = np.append(self.lots, later.lots)
        rows = pd.concat([self.rows, later.rows], ignore_index=True)
        labels = pd.concat([self.labels, later.labels], ignore_index=True)
        kept = _drawn(lots, pd.factorize(labels)[0], len(columns))
        return Survey(columns, rows.iloc[kept], labels.iloc[kept], lots[kept])

    @property
    def training(self) -> Training:
        return Training.of(self.rows, self.labels)

    @property
    def likenesses(self) -> Features:
        """Only to guess kinds on: they differ in length, and their rows do not line up."""
        columns = list(self.columns.values())
        return Features(list(self.columns), self.rows.index, lambda at: columns[at].likeness())


def _room(most: int, columns: int) -> int:
    return min(most, _MOST_CELLS // columns)


def _drawn(lots: Floats, labels: Ints, columns: int) -> Ints:
    """The rows with the lowest lots, and one of each class."""
    lowest = np.argsort(lots, kind="stable")[: _room(_MOST_ROWS, columns)]
    return np.union1d(lowest, np.unique(labels, return_index=True)[1])
