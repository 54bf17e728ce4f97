"""Reading a later file as the training file was read: its names, spellings and scales."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from nbviz.arrays import Floats
from nbviz.errors import Count, Note, remedy
from nbviz.model.saved import Reading
from nbviz.table.columns import Column
from nbviz.table.matching import Respeller
from nbviz.table.names import Vocabulary, loosely
from nbviz.table.percentages import percent_factor, rescaled
from nbviz.table.reader import ReadOptions, Table
from nbviz.table.reading.notation import Known, Percent
from nbviz.table.schema import Schema
from nbviz.wording import listed

MATCH_BY_HAND = remedy("Match the columns by hand", "column")
_MOST_UNCLEAR = 5
_DAYS_A_YEAR = 365.25
_RESCALED = {
    100: "percentages are put on the training file's scale, where 35% is 35.",
    0.01: "percentages are put on the training file's scale, where 35% is 0.35.",
}


class Conformer(ABC):
    """A subclass tells what training knew, from a model or from its table.

    `options` are the user's for this file. `columns` match training's names to the file's by hand.
    """

    def __init__(
        self,
        reading: Reading | None = None,
        options: ReadOptions | None = None,
        columns: Mapping[str, str] | None = None,
    ) -> None:
        self._reading = reading or Reading()
        self._options = options or ReadOptions()
        self._by_hand = tuple((columns or {}).items())
        self._factors: dict[tuple[str, Percent | None], float] = {}

    @cached_property
    @abstractmethod
    def _schema(self) -> Schema: ...

    @cached_property
    @abstractmethod
    def _values(self) -> dict[str, Sequence[str]]:
        """What training saw in each column of categories."""

    @cached_property
    @abstractmethod
    def _ranges(self) -> dict[str, tuple[float, float]]:
        """The least and the greatest training value of each column of numbers."""

    @cached_property
    def known(self) -> Known:
        flags = frozenset(name for name, ends in self._ranges.items() if ends == (0, 1))
        notation = self._reading.notation
        first_years = self._first_years() | dict(notation.first_year)
        return Known(replace(notation, first_year=tuple(first_years.items())), self._by_hand, flags)

    def _first_years(self) -> dict[str, int]:
        """For each column of dates, the start of the hundred years round its training values."""
        first_years = {}
        for name, (low, high) in self._ranges.items():
            if self._schema.get(name) == "date" and 0 <= high - low < 100 * _DAYS_A_YEAR:
                first_years[name] = 1970 + round((low + high) / 2 / _DAYS_A_YEAR) - 50
        return first_years

    @cached_property
    def how(self) -> tuple[ReadOptions, Schema]:
        """The arguments for `read` or `read_chunks`."""
        reading, chosen = self._reading, self._options
        options = replace(
            chosen,
            missing=reading.missing if chosen.missing is None else chosen.missing,
            missing_in=(*reading.missing_in, *chosen.missing_in),
            keep_case=True,  # The model matches loosely itself, but may know both "Yes" and "yes".
            known=self.known,
        )
        return options, self._schema

    def conformed(self, table: Table) -> tuple[pd.DataFrame, list[Note]]:
        """The table under training's names, in its spellings and on its scales."""
        names, notes = table.matches.certain, self._name_notes(table)
        matched = set(names.values())
        displaced = [name for name in table.frame if name in matched and name not in names]
        frame = table.frame.drop(columns=displaced).rename(columns=names)
        shown = {names.get(name, name): percent for name, percent in table.notation.percent}
        for name in {**dict(self._reading.notation.percent), **shown}:
            if name in frame and frame[name].dtype.kind in "if":
                values = Column(name, frame[name]).numbers
                if (factor := self._factor(name, shown.get(name), values)) != 1:
                    frame[name] = rescaled(values, factor)
                    notes.append(Note(name, _RESCALED[factor]))
        for name, respeller in self._respellers.items():
            if name in matched:
                frame[name], spelling_notes = _respelled(frame[name], respeller)
                notes += spelling_notes
        return frame, notes

    def _name_notes(self, table: Table) -> list[Note]:
        by_hand = dict(self._by_hand)
        notes = [
            Note(
                spelling,
                f"not used, because it is unclear whether it is {_either(meant)}.",
                remedy=MATCH_BY_HAND,
            )
            for spelling, meant in table.matches.unclear.items()
        ]
        guessed = [
            f"{listed([spelling])} as {listed([name])}"
            for spelling, name in table.matches.certain.items()
            if name not in by_hand and loosely(spelling) != loosely(name)
        ]
        if guessed:
            more = f", and {len(guessed) - 3:,} more likewise" if guessed[3:] else ""
            notes.append(Note(None, f"Took the column {', '.join(guessed[:3])}{more}."))
        return notes

    def _factor(self, name: str, shown: Percent | None, values: Floats) -> float:
        """What puts a column of percentages on the model's scale. Its first values settle that."""
        if (name, shown) not in self._factors and np.nan_to_num(values).any():
            trained = dict(self._reading.notation.percent).get(name)
            self._factors[name, shown] = percent_factor(values, shown, trained, self._largest(name))
        return self._factors.get((name, shown), 1)

    def _largest(self, name: str) -> float:
        """The greatest size of a column's training values, or NaN if that is not known."""
        low, high = self._ranges.get(name, (np.nan, np.nan))
        return max(-low, high) if low <= high else np.nan

    @cached_property
    def _respellers(self) -> dict[str, Respeller]:
        words = (name for name in self._values if self._schema.get(name) == "word")
        respellers = {name: Respeller(self._values[name]) for name in words}
        return {name: respeller for name, respeller in respellers.items() if respeller.applies}


def _respelled(values: pd.Series, respeller: Respeller) -> tuple[pd.Series, list[Note]]:
    name, matches = str(values.name), respeller.match(Vocabulary(values.dropna().unique()))
    notes = [
        Note(name, f"{listed([spelling])} is left out, because it could be {_either(meant)}.")
        for spelling, meant in list(matches.unclear.items())[:_MOST_UNCLEAR]
    ]
    if not matches.certain:
        return values, notes
    changes = tuple(f"{spelling}' as '{meant}" for spelling, meant in matches.certain.items())
    notes.append(Count("read as training spelled it: {values}.", values=changes).note(name))
    return values.map(matches.certain).fillna(values).astype("str"), notes


def _either(names: Sequence[str]) -> str:
    return " or ".join(listed([name]) for name in names[:_MOST_UNCLEAR])
