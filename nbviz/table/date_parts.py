"""The weekday, month and hour of a column of dates, as columns of categories."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nbviz.arrays import Ints
from nbviz.errors import Count, InputError, Note
from nbviz.table.columns import Column
from nbviz.table.dates import needs_settling
from nbviz.table.features import Features
from nbviz.table.kinds import role_of
from nbviz.table.names import MONTHS, WEEKDAYS
from nbviz.table.schema import MISSING_WORDS
from nbviz.wording import listed

_VALUES = {"weekday": WEEKDAYS, "month": MONTHS, "hour": tuple(map(str, range(24)))}
_MS_AN_HOUR = 3_600_000
_MS_A_DAY = 24 * _MS_AN_HOUR
_FIRST_WEEKDAY = WEEKDAYS.index("Thursday")  # Of 1 January 1970, from which days are counted.


@dataclass(frozen=True)
class DatePart:
    column: str
    part: str  # weekday, month or hour

    @property
    def name(self) -> str:
        return f"{self.column} ({self.part})"

    def values(self, dates: Column) -> pd.Series:
        known, moments = _moments(dates)
        if self.part == "weekday":
            places = (moments // _MS_A_DAY + _FIRST_WEEKDAY) % 7
        elif self.part == "month":
            places = moments.astype("datetime64[ms]").astype("datetime64[M]").astype(np.int64) % 12
        else:
            places = moments // _MS_AN_HOUR % 24
        codes = np.full(len(dates), -1, np.int8)
        codes[known] = places
        return pd.Series(pd.Categorical.from_codes(codes, pd.Index(_VALUES[self.part])))


DateParts = Mapping[str, DatePart]  # By the name of the feature.


def parts_among(names: Iterable[str], dates: Iterable[str]) -> dict[str, DatePart]:
    """Those of the names that are parts of these dates."""
    possible = (DatePart(column, part) for column in dates for part in _VALUES)
    known = set(names)
    return {part.name: part for part in possible if part.name in known}


def is_part_name(name: str) -> bool:
    return name.endswith(tuple(f" ({part})" for part in _VALUES))


def holds_dates(column: Column) -> bool:
    """Whether it plainly holds dates, quarters or months, whose parts can be used."""
    return (role_of(column) == "date" or column.is_period) and _has_parts(column)


def parts_of(dates: Column) -> list[DatePart]:
    """The parts that a column offers. Quarters and months have no weekday."""
    if not _has_parts(dates) and not dates.missing.all():
        raise InputError(f"{listed([dates.name])} cannot be taken as dates: {_obstacle(dates)}")
    if dates.is_period:
        return [DatePart(dates.name, "month")]
    parts = ["weekday", "month", "hour"] if has_time_of_day(dates) else ["weekday", "month"]
    return [DatePart(dates.name, part) for part in parts]


def _has_parts(column: Column) -> bool:
    return not np.isnan(column.days).all()


def _obstacle(dates: Column) -> str:
    examples = listed(dates.sample[:2])
    if any(map(needs_settling, dates.sample)):
        return (
            f"words such as {examples} leave the order of day and month, or the century, open. "
            "Write them like 2024-03-31, or let nbviz read them from a CSV file."
        )
    held = "numbers" if dates.type == "number" else "words"
    return f"it holds {held} such as {examples}. Write them like 2024-03-31, 2024-03 or 2024 Q1."


def has_time_of_day(dates: Column) -> bool:
    return bool((_moments(dates)[1] % _MS_A_DAY).any())


def with_parts(features: Features, parts: Iterable[DatePart]) -> Features:
    """They come last, so that columns keep their positions. One that is there already stays."""
    for part in parts:
        if part.column in features and part.name not in features:
            features = features.with_column(part.name, part.column, part.values)
    return features


def unread_dates(dates: Column) -> list[Note]:
    """A note on the values that give no parts, because they are not dates."""
    if dates.type == "date":
        return []
    codes, uniques = dates.distinct
    lost = np.delete(codes, _moments(dates)[0])
    texts = (str(value).strip() for value in uniques[np.unique(lost[lost >= 0])])
    strays = tuple(text for text in texts if text and text.lower() not in MISSING_WORDS)
    template = "not dates such as 2024-03-31, so they have no weekday or month: {values}."
    return [Count(template, values=strays).note(dates.name)] if strays else []


def _moments(dates: Column) -> tuple[Ints, Ints]:
    """The rows that have a date, and for each the milliseconds since 1970."""
    days = dates.days
    known = np.flatnonzero(~np.isnan(days))
    return known, np.round(days[known] * _MS_A_DAY).astype(np.int64)
