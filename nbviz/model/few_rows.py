"""Scoring a few rows, where setting up each column would cost far more than the arithmetic.

Categories and bell curves are taken all at once. Any other term is left to the scorer's usual way,
and so is one with a value that training never saw, since that gets a note.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from nbviz.arrays import Floats, Labels
from nbviz.likelihoods.categorical import Categorical
from nbviz.likelihoods.gaussian import Gaussian, log_normal_density
from nbviz.model.terms import FittedTerm, Term, capped
from nbviz.table.encoded import Codes
from nbviz.table.names import Vocabulary, spell
from nbviz.table.schema import Schema

_MOST_ROWS = 32
_PLAIN = {"float64", "int64", "int32", "int16", "int8", "uint8", "bool", "object", "str", "string"}


class FewRows:
    def __init__(self, parts: Mapping[Term, FittedTerm], columns: Sequence[str], schema: Schema):
        self._columns = list(columns)
        places = Vocabulary(columns).position
        alone = [
            part
            for term, part in parts.items()
            if not term.codes and term.name in places and schema[term.name] in ("number", "word")
        ]
        self._words = {
            part.term: (places[part.term.name], _by_name(part))
            for part in alone
            if part.term.kind == Categorical.kind
        }
        curves = [part for part in alone if part.term.kind == Gaussian.kind and part.weight()]
        self._curves = _Curves([part for part in curves if not part.likelihood.constant], places)
        taken = {*self._words, *self._curves.terms}
        self._others = [term for term in parts if term not in taken]

    def sums(self, table: Any, classes: int) -> tuple[Floats, list[Term]] | None:
        """The sum (K, n) of the terms that it can take, and the others. None for other tables."""
        if (cells := self._cells(table)) is None:
            return None
        total, left = self._curves.sums(cells, classes)
        by_column = cells.T.tolist() if self._words else []
        found = []
        for term, (place, logs) in self._words.items():
            try:
                found.append([logs[_name(cell)] for cell in by_column[place]])
            except KeyError:
                left.append(term)
        return total + np.sum(found, axis=0).T, [*left, *self._others]

    def _cells(self, table: Any) -> Labels | None:
        """If the table has just the model's columns, in types that need no care."""
        if isinstance(table, np.ndarray):
            fits = table.shape[1] == len(self._columns)
            return table if fits and str(table.dtype) in _PLAIN else None
        types = set(map(str, set(table.dtypes.tolist())))
        if table.columns.tolist() != self._columns or not types <= _PLAIN:
            return None
        return np.asarray(table.to_numpy(None if len(types) == 1 else object))


class _Curves:
    """C bell curves side by side, as arrays (K, C, 1)."""

    def __init__(self, parts: Sequence[FittedTerm], places: Mapping[str, int]) -> None:
        self._parts, self.terms = parts, [part.term for part in parts]
        self._places = np.array([places[term.name] for term in self.terms], np.intp)
        curves: list[Any] = [part.likelihood for part in parts]
        self._mean = np.array([curve.mean for curve in curves]).T[..., None]
        self._variance = np.array([curve.variance for curve in curves]).T[..., None]
        self._low = np.array([[curve.statistic.low] for curve in curves])
        self._high = np.array([[curve.statistic.high] for curve in curves])
        self._weights = np.array([part.weight() for part in parts])

    def sums(self, cells: Labels, classes: int) -> tuple[Floats, list[Term]]:
        values = cells.T[self._places]
        are_numbers = values.dtype != object or set(map(type, values.flat)) <= {float, int}
        if not self.terms or not are_numbers or values.dtype == bool:
            return np.zeros((classes, len(cells))), list(self.terms)
        values = values.astype(np.float64)
        known = ((values >= self._low) & (values <= self._high)).all(axis=1)
        logs = log_normal_density(values[known], self._mean[:, known], self._variance[:, known])
        if cap := self._parts[0].cap:
            logs = capped(logs, cap, self._parts[0].has_rows[:, None, None])
        return self._weights[known] @ logs, [self.terms[at] for at in np.flatnonzero(~known)]


def is_short(table: Any) -> bool:
    return (
        type(table) in (np.ndarray, pd.DataFrame)
        and table.ndim == 2
        and 0 < len(table) <= _MOST_ROWS
    )


def _by_name(part: FittedTerm) -> dict[str | None, list[float]]:
    """What each category adds for each class."""
    members = part.likelihood.members
    names = Vocabulary(members.values if members else ())
    logs = part.contribution(Codes(np.arange(len(names)), names))
    return dict(zip(names.names, logs.T.tolist(), strict=True))


def _name(cell: Any) -> str | None:
    if type(cell) is str:
        return cell
    return spell(cell) if type(cell) in (int, float, bool) and cell == cell else None
