"""What a date is, for the reader, the guess of a kind and a date's parts alike.

One pattern takes a cell apart. pandas reads its day, and `durations` its time of day.
"""

import re
import zoneinfo
from collections.abc import Collection
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from nbviz.arrays import Mask
from nbviz.table.durations import DAY, to_days
from nbviz.table.names import MONTHS, WEEKDAYS

Moments: TypeAlias = NDArray[np.datetime64]

NO_DATE = np.datetime64("NaT", "us")
_MONTH_NAMES = "|".join([*MONTHS, "Sept", *(month[:3] for month in MONTHS)])
_WEEKDAY_NAMES = "|".join(weekday[:3] for weekday in WEEKDAYS)
_MONTH = rf"(?:{_MONTH_NAMES})\.?"
_DAY = r"[0-3]?[0-9](?:st|nd|rd|th|\.)?"
_YEAR = "[12][0-9]{3}"
_ISO = "^(?:[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ][-+0-9:.Z]+)?|[12][0-9]{7}T[-+0-9:.Z]{4,})$"
_DATE = (
    rf"(?i)^(?:(?:{_WEEKDAY_NAMES})[a-z]*\.?,? )?"
    rf"(?:(?P<yearless>{_MONTH} +{_DAY})|(?P<day>"  # C's "Mar 4 13:05:09 2024" has its year last.
    r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
    rf"|{_YEAR}(?:[-/.年] ?[01]?[0-9][-/.月] ?|[-/ ]?{_MONTH}[-/ ]?){_DAY}日?"
    rf"|[0-3]?[0-9](?:[-/]|\. ?)[0-3]?[0-9](?:[-/]|\. ?){_YEAR}"
    r"|(?:[0-3]?[0-9]/[0-3]?[0-9]/|[0-3][0-9][-.][0-3][0-9][-.])[0-9]{2}"  # 1.2.24 is a version.
    rf"|(?:{_DAY}[-/ ]?{_MONTH},?[-/ ]?|{_MONTH}[-/ ] ?{_DAY}(?:[-/]|,? |,))(?:{_YEAR}|[0-9]{{2}})"
    r"))(?:(?:[-T:_]|,? +(?:at |- )?)(?P<half>[上下]午|) ?"
    r"(?P<clock>(?:[01]?[0-9]|2[0-4])[:.][0-5][0-9])(?:[:.](?P<seconds>[0-5][0-9])"
    r"(?:[.,:](?P<fraction>[0-9]+))?)? ?(?P<late_half>[ap]\.?m\b\.?|)"
    r" ?(?P<zone>[a-z]{1,5}|[a-z]+/[a-z_/]+|) ?(?P<offset>[-+][01]?[0-9](?::?[0-5][0-9])?|)"
    r"(?: [A-Z]{3,5}| \([^()]+\)|\[[a-z_/]+\])?"  # The offset's name adds nothing to it.
    rf"(?P<year> {_YEAR}|))?$"
)
_PERIOD = (
    rf"(?i)^(?:{_YEAR}(?:[-/M](?:0[1-9]|1[0-2])|年(?:0?[1-9]|1[0-2])月|[-/ ]?(?:{_MONTH}|Q[1-4]))"
    rf"|(?:(?:0?[1-9]|1[0-2])[-/]|(?:{_MONTH},?|Q[1-4])[-/ ]?){_YEAR}"
    rf"|{_MONTH}(?:[-/]| ?'|)[0-9]{{2}})$"  # Not "Mar 15", which is a day.
)
_FIELD = re.compile("[A-Za-z]+|[0-9]+")
_ONE_ISO, _ONE_DATE, _ONE_PERIOD = map(re.compile, (_ISO, _DATE, _PERIOD))
_HALVES = {"上午": "am", "下午": "pm"}
_ZONED_YEARS = np.array(["0002", "9999"], "datetime64[us]")  # pandas places no others in a zone.
# Hours ahead of UTC. The American ones are those of RFC 5322.
_ZONES = {
    "": 0, "Z": 0, "UT": 0, "UTC": 0, "GMT": 0,
    "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
    "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3,
    "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
}  # fmt: skip
USUAL_FIRST_YEAR = 1935
_CLEAR_BREAK = 10  # So many years without a date part one run of years from the next.


def is_date(cell: str) -> bool:
    """Whether it names a day, with or without a time."""
    parts = _ONE_DATE.match(cell)
    return bool(parts["day"] or parts["year"]) if parts else bool(_ONE_ISO.match(cell))


def is_period(cell: str) -> bool:
    """Whether it names a month or a quarter, such as 2024-03, Mar 2024 or 1981 Q1."""
    return bool(_ONE_PERIOD.match(cell))


class Dates:
    """Distinct, trimmed cells, taken apart as dates.

    `days` are the different days among those that are not in ISO form, as they are written.
    """

    def __init__(self, texts: pa.Array) -> None:
        self._iso = np.full(len(texts), NO_DATE)
        iso = _matching(texts, _ISO)
        self._iso[iso] = _parsed(texts.filter(iso).to_pandas(), format="ISO8601")
        others = np.flatnonzero(np.isnat(self._iso))
        found = pc.extract_regex(texts.take(others), _DATE)
        self._places = others[np.asarray(found.is_valid())]
        self._parts = dict(zip(found.type.names, found.drop_null().flatten(), strict=True))
        days = _joined(*(self._parts[part] for part in ("day", "yearless", "year")))
        encoded = days.dictionary_encode()
        self._day_codes = encoded.indices.to_numpy()
        self._written: list[str] = encoded.dictionary.to_pylist()
        self.days = set(filter(is_date, self._written))
        self.unknown_zones: list[str] = []

    def moments(self, day_first: bool | None = None, first_year: int | None = None) -> Moments:
        """Each cell in UTC, or NaT.

        03/04/2024 needs `day_first`, and 14-Mar-51 the `first_year` of the hundred that it lies in.
        """
        values = self._iso.copy()
        if not self.days:
            return values
        whole = pd.Series(
            [_in_full(day, first_year) if day in self.days else None for day in self._written]
        )
        open_order = np.array(list(map(has_open_order, self._written)))
        days = np.full(len(whole), NO_DATE)
        days[~open_order] = _parsed(whole[~open_order], format="mixed")
        if day_first is not None:
            days[open_order] = _parsed(whole[open_order], format="mixed", dayfirst=day_first)
        values[self._places] = self._in_utc(days[self._day_codes] + self._times())
        return values

    def _times(self) -> NDArray[np.timedelta64]:
        parts = self._parts
        half = parts["half"]
        for chinese, latin in _HALVES.items():
            half = pc.replace_substring(half, chinese, latin)
        clocks = _joined(pc.replace_substring(parts["clock"], ".", ":"), half, parts["late_half"])
        encoded = clocks.dictionary_encode()
        seconds = np.nan_to_num(to_days(encoded.dictionary))[encoded.indices.to_numpy()] * DAY
        seconds += pc.cast(_joined("0", parts["seconds"], ".", parts["fraction"]), "double")
        return np.asarray(np.round(seconds * 1e6).astype("timedelta64[us]"))

    def _in_utc(self, local: Moments) -> Moments:
        """A clock in a zone whose name is not known stays as it is."""
        zones = _joined(self._parts["zone"], " ", self._parts["offset"]).dictionary_encode()
        codes, unknown = zones.indices.to_numpy(), []
        for code, zone in enumerate(zones.dictionary.to_pylist()):
            (name, offset), here = zone.split(" "), codes == code
            if offset:
                local[here] -= np.timedelta64(_minutes(offset), "m")
            elif name.upper() in _ZONES:
                local[here] -= np.timedelta64(_ZONES[name.upper()], "h")
            elif "/" in name and name in zoneinfo.available_timezones():
                here &= (local > _ZONED_YEARS[0]) & (local < _ZONED_YEARS[1])
                placed = pd.Series(local[here]).dt.tz_localize(name, False, "shift_forward")
                local[here] = _parsed(placed)
            else:
                unknown.append(name)
        self.unknown_zones = unknown
        return local


def plain_moments(texts: pa.Array) -> Moments:
    """The moments of cells that need nothing settled, and the first moments of periods."""
    values = Dates(texts).moments()
    if (periods := _matching(texts, _PERIOD)).any():
        values[periods] = _first_days(texts.filter(periods).to_pylist())
    return values


def needs_settling(cell: str) -> bool:
    """Whether it is a date that other cells must explain, such as 03/04/2024 or 14-Mar-51."""
    day = parts["day"] if (parts := _ONE_DATE.match(cell)) else None
    return day is not None and (has_open_order(day) or _has_short_year(day))


def has_open_order(day: str) -> bool:
    """Whether it is all numbers with the year last, so that day or month may come first."""
    return not day[:4].isdigit() and not any(map(str.isalpha, day))


def orders_shown(days: Collection[str]) -> tuple[int, int]:
    """How many of the days can only have the day first, and how many only the month."""
    fields = [_FIELD.findall(day) for day in days if has_open_order(day)]
    return sum(int(day[0]) > 12 for day in fields), sum(int(day[1]) > 12 for day in fields)


def short_years(days: Collection[str]) -> set[int]:
    """The years that are written with two digits."""
    return {int(day[-2:]) for day in days if _has_short_year(day)}


def first_year_for(years: Collection[int]) -> int:
    """The first of the hundred years in whose middle these two-digit years lie.

    They are taken from 1935 to 2034, unless that would cut through a run of them. Then the run
    starts after their longest break.
    """
    usual = sorted(_in_century(year, USUAL_FIRST_YEAR) for year in set(years))
    breaks = np.diff(usual, prepend=usual[-1] - 100)
    at = 0 if breaks[0] > _CLEAR_BREAK else int(breaks.argmax())
    middle = _in_century(usual[at] + (100 - int(breaks[at])) // 2, USUAL_FIRST_YEAR)
    return middle - 49


def _has_short_year(day: str) -> bool:
    return not day[:4].isdigit() and not day[-4:].isdigit()


def _in_century(year: int, first_year: int) -> int:
    return first_year + (year - first_year) % 100


def _in_full(day: str, first_year: int | None) -> str | None:
    """As pandas reads it, with four digits of the year. pandas would go by today's date."""
    fields = _FIELD.findall(day)
    if _has_short_year(day):
        if first_year is None:
            return None
        fields[-1] = str(_in_century(int(fields[-1]), first_year))
    return "-".join(field for field in fields if field.lower() not in ("st", "nd", "rd", "th"))


def _first_days(periods: list[str]) -> Moments:
    years = short_years(periods)
    if years and min(years) == 1 and 28 <= max(years) <= 31:  # Mar-01 to Mar-31 are days.
        return np.full(len(periods), NO_DATE)
    first_year = first_year_for(years) if years else USUAL_FIRST_YEAR
    return _parsed([_first_day(period, first_year) for period in periods], format="mixed")


def _first_day(period: str, first_year: int) -> str:
    if period[:4].isdigit():
        year, rest = int(period[:4]), period[4:]
    elif _has_short_year(period):
        year, rest = _in_century(int(period[-2:]), first_year), period[:-2]
    else:
        year, rest = int(period[-4:]), period[:-4]
    name, *number = _FIELD.findall(rest)
    if name.upper() == "Q":
        return f"{year}-{3 * int(number[0]) - 2}-01"
    return f"{year}-{number[0] if number else name}-01"


def _minutes(offset: str) -> int:
    """+8, -0500 or +05:30, as minutes ahead of UTC."""
    digits = offset[1:].replace(":", "")
    hours, minutes = divmod(int(digits), 100) if len(digits) > 2 else (int(digits), 0)
    return (60 * hours + minutes) * (-1 if offset[0] == "-" else 1)


def _parsed(texts: Any, **how: Any) -> Moments:
    moments = pd.to_datetime(pd.Series(texts), errors="coerce", utc=True, **how)
    return np.asarray(moments.dt.tz_localize(None).to_numpy("datetime64[us]"))


def _matching(texts: pa.Array, pattern: str) -> Mask:
    return np.asarray(pc.match_substring_regex(texts, pattern), dtype=bool)


def _joined(*parts: pa.Array | str) -> pa.Array:
    texts = (pc.cast(part, pa.large_string()) for part in (*parts, ""))
    return pc.binary_join_element_wise(*texts)


def moment_of(days: float) -> pd.Timestamp:
    """To the second, from days since 1970."""
    return pd.Timestamp(np.datetime64(round(days * 86_400), "s"))
