"""Dates in common spellings. Patterns choose the cells, so that pandas never has to guess."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from nbviz.errors import Note
from nbviz.table.reading.numbers import matching

_MONTH = (
    r"(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"[0-3]?[0-9](?:st|nd|rd|th|\.)?"
_YEAR = r"[12][0-9]{3}"
_TIME = (
    r"(?:(?:T|,? )[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?(?i: ?[ap]m)?"
    r"(?: ?(?:Z|UTC|GMT|[-+][01][0-9](?::?[0-5][0-9])?))?)?$"
)
_ISO = rf"^[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}{_TIME}"
_YEAR_FIRST = rf"^{_YEAR}[-/.年][0-9]{{1,2}}[-/.月][0-9]{{1,2}}日?{_TIME}"
_YEAR_LAST = (
    rf"^(?:[0-3]?[0-9][-/.][0-3]?[0-9][-/.]{_YEAR}|[0-3]?[0-9]/[0-3]?[0-9]/[0-9]{{2}}"
    rf"|[0-3][0-9][-.][0-3][0-9][-.][0-9]{{2}}){_TIME}"
)
_NAMED = (
    r"^(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?"
    rf"(?:{_DAY}[- /]?{_MONTH},?[- /]?|{_MONTH} {_DAY},? )(?:{_YEAR}|[0-9]{{2}}){_TIME}"
)
_ANY = re.compile("|".join([_ISO, _YEAR_FIRST, _YEAR_LAST, _NAMED]))
_SERIALS = (36_526, 49_310)  # Excel's numbers for the first days of 2000 and of 2035.
_FEWEST_SERIALS = 5
_OVER_TWELVE = "(?:1[3-9]|[23][0-9])[-/.]"


@dataclass(frozen=True)
class Dates:
    """Distinct cells as moments (NaT where they are none). `day_first` is None if it is moot."""

    values: NDArray[np.datetime64]
    day_first: bool | None
    guessed: bool


def is_date(cell: str) -> bool:
    return _ANY.match(cell) is not None


def serial_note(name: str, numbers: Any) -> Note | None:
    """A note if the numbers may be dates that lost their format in a spreadsheet."""
    low, high = _SERIALS
    if not len(numbers) or not (pd.isna(numbers[0]) or low <= numbers[0] <= high):
        return None
    values = pd.Series(numbers).dropna()
    if not values.between(low, high).all() or values.nunique() < _FEWEST_SERIALS:
        return None
    first = int(values.iloc[0])
    day = pd.Timestamp("1899-12-30") + pd.Timedelta(days=first)
    return Note(
        name,
        f"read as numbers, but they may be a spreadsheet's dates: {first} would be {day.date()}. "
        "If so, format them as dates and save the file again.",
    )


def parse_dates(
    texts: pa.Array, day_first: bool | None, *, european: bool, trained: bool | None = None
) -> Dates:
    """Read distinct, trimmed cells. Times with a zone are given in UTC.

    Where the cells leave the order open, `trained` says whether training had the day first.
    """
    values = np.full(len(texts), np.datetime64("NaT", "us"))
    iso = matching(texts, _ISO)
    values[iso] = _moments(texts.filter(iso), format="ISO8601")
    if not np.isnat(values).any():
        return Dates(values, None, False)
    clear = matching(texts, f"{_YEAR_FIRST}|{_NAMED}") & np.isnat(values)
    dashed = pc.replace_substring_regex(texts.filter(clear), "[年月]", "-")
    values[clear] = _moments(pc.replace_substring(dashed, "日", ""), format="mixed")
    unclear = matching(texts, _YEAR_LAST)
    if not unclear.any():
        return Dates(values, None, False)
    chosen, guessed = texts.filter(unclear), False
    if day_first is None:
        days = matching(chosen, f"^{_OVER_TWELVE}").sum()
        months = matching(chosen, f"^[0-9]+[-/.]{_OVER_TWELVE}").sum()
        guessed = bool(days) == bool(months)
        usual = (european or not matching(chosen, "/").any()) if trained is None else trained
        day_first = usual if days == months else bool(days > months)
    values[unclear] = _moments(chosen, format="mixed", dayfirst=day_first)
    return Dates(values, day_first, guessed)


def _moments(texts: pa.Array, **how: Any) -> Any:
    moments = pd.to_datetime(texts.to_pandas(), errors="coerce", utc=True, **how)
    return moments.dt.tz_localize(None).to_numpy("datetime64[us]")


def without_midnights(frame: pd.DataFrame) -> pd.DataFrame:
    """For showing: a column of dates with no time of day loses its 00:00:00."""
    shown = frame.copy()
    for at, (_, values) in enumerate(frame.items()):
        if values.dtype.kind == "M" and values.equals(values.dt.normalize()):
            shown.isetitem(at, values.dt.date)
    return shown
