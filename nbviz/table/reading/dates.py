"""A file's columns of dates, and what their cells leave open: the order and the century."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from nbviz.arrays import Floats
from nbviz.errors import Count, Note
from nbviz.table.dates import (
    NO_DATE,
    Dates,
    Moments,
    first_year_for,
    has_open_order,
    orders_shown,
    short_years,
)
from nbviz.table.durations import DAY
from nbviz.table.reading.distinct import Distinct, WholeColumn
from nbviz.table.reading.notation import Notation
from nbviz.table.reading.notes import ColumnNotes
from nbviz.table.reading.numbers import parse_numbers
from nbviz.wording import listed

_SERIAL_ZERO = np.datetime64("1899-12-30", "us")
_LIKELY_SERIALS = (36_526, 49_310)  # A spreadsheet's numbers for the starts of 2000 and of 2035.
_POSSIBLE_SERIALS = (10_000, 73_051)  # From 1927 to 2100. Below lie years and codes such as 9999.
_FEWEST_SERIALS = 5


@dataclass
class DateReader:
    """Reads one file's dates, and keeps what it settled for the later chunks."""

    trained: Notation
    european: bool
    whole_column: WholeColumn
    day_first: dict[str, bool] = field(default_factory=dict)
    first_year: dict[str, int] = field(default_factory=dict)

    def read(self, name: str, distinct: Distinct, notes: ColumnNotes) -> Moments:
        dates = Dates(distinct.texts)
        if name not in self.day_first and any(map(has_open_order, dates.days)):
            self._settle_order(name, dates.days, notes)
        if name not in self.first_year and short_years(dates.days):
            self._settle_century(name, dates.days, notes)
        values = dates.moments(self.day_first.get(name), self.first_year.get(name))
        if dates.unknown_zones:
            zones = listed(dates.unknown_zones)
            notes.add("zones", name, f"times in {zones} are taken as written, and not put in UTC.")
        values[distinct.missing] = NO_DATE
        _read_serials(name, distinct, values, notes)
        return values

    def _settle_order(self, name: str, days: set[str], notes: ColumnNotes) -> None:
        if not any(orders_shown(days)):
            days = days | self._all_days(name)
        with_day, with_month = orders_shown(days)
        trained = dict(self.trained.day_first).get(name)
        if with_day != with_month:
            day_first = with_day > with_month
        elif trained is not None:
            day_first = trained
        else:
            day_first = self.european or not any("/" in day for day in days if has_open_order(day))
        if bool(with_day) != bool(with_month):
            basis = "."
        elif trained == day_first:
            basis = ", as in the training file."
        else:
            basis = ". They do not settle that; write them as 2024-12-31 to be sure."
        self.day_first[name] = day_first
        order = "day" if day_first else "month"
        notes.add("dates", name, f"dates read with the {order} first{basis}")

    def _settle_century(self, name: str, days: set[str], notes: ColumnNotes) -> None:
        first = dict(self.trained.first_year).get(name)
        if first is None:
            first = first_year_for(short_years(days | self._all_days(name)))
        self.first_year[name] = first
        notes.add(
            "century", name, f"two-digit years are taken to lie from {first} to {first + 99}."
        )

    def _all_days(self, name: str) -> set[str]:
        return {day for texts in self.whole_column(name) for day in Dates(texts).days}


def _read_serials(name: str, distinct: Distinct, values: Moments, notes: ColumnNotes) -> None:
    """Fill in the dates that lost their format: 45365 in a spreadsheet, or 20240314."""
    rest = np.flatnonzero(np.isnat(values) & ~distinct.missing)
    if not len(rest):
        return
    texts = distinct.texts.take(rest)
    numbers = parse_numbers(texts, np.zeros(len(rest)), ".", forced=False).values
    serial = (numbers >= _POSSIBLE_SERIALS[0]) & (numbers < _POSSIBLE_SERIALS[1])
    values[rest[serial]] = _from_serials(numbers[serial])
    packed = (numbers >= 1e7) & (numbers < 3e7)
    days = pd.to_datetime(texts.filter(packed).to_pandas(), format="%Y%m%d", errors="coerce")
    values[rest[packed]] = days.to_numpy(values.dtype)
    if serial.any():
        read = "{count} read as a spreadsheet's number for a date: {values}."
        cells, examples = distinct.counts[rest[serial]].sum(), texts.filter(serial).to_pylist()
        notes.count(f"serials in {name}", name, Count(read, "cell", int(cells), tuple(examples)))


def _from_serials(numbers: Floats) -> Moments:
    """To the second, since a spreadsheet writes too few digits for more."""
    return np.asarray(_SERIAL_ZERO + np.round(numbers * DAY).astype("timedelta64[s]"))


def serial_note(name: str, numbers: Any) -> Note | None:
    """A note if the numbers may be dates that lost their format in a spreadsheet."""
    low, high = _LIKELY_SERIALS
    if not len(numbers) or not (pd.isna(numbers[0]) or low <= numbers[0] <= high):
        return None
    values = pd.Series(numbers).dropna()
    if not values.between(low, high).all() or values.nunique() < _FEWEST_SERIALS:
        return None
    first = int(values.iloc[0])
    day = _from_serials(np.array([first]))[0].astype("datetime64[D]")
    return Note(
        name,
        f"read as numbers, but they may be a spreadsheet's dates: {first} would be {day}. "
        "If so, format them as dates and save the file again.",
    )


def without_midnights(frame: pd.DataFrame) -> pd.DataFrame:
    """For showing: a column of dates with no time of day loses its 00:00:00."""
    shown = frame.copy()
    for at, (_, values) in enumerate(frame.items()):
        if values.dtype.kind == "M" and values.equals(values.dt.normalize()):
            shown.isetitem(at, values.dt.date)
    return shown
