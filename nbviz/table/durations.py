"""Durations and times of day, between the days they are stored in and how people write them."""

import math
import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbviz.arrays import Floats, Mask

DAY = 86_400
_AMOUNT = r"[0-9]{1,9}(?:[.,][0-9]+)?"
# 12:05, 36:05:30.5, 1:30 PM, and with the days in front as Python and pandas print them.
_CLOCK = (
    r"^(?:(?P<days>-?[0-9]{1,6}) ?(?:d|days?),? \+?|(?P<minus>[-−]))?"
    r"(?P<hours>[0-9]{1,6}):(?P<minutes>[0-5][0-9])(?::(?P<seconds>[0-5][0-9](?:[.,][0-9]+)?))?"
    r"(?: ?(?P<half>[ap])\.?m\.?)?$"
)
# A stopwatch's 1:23.45.
_LAP = r"^(?P<minus>[-−])?(?P<minutes>[0-9]{1,4}):(?P<seconds>[0-5][0-9][.,][0-9]+)$"
# 1h 30m, 2 days 4 hours, and ISO 8601's PT1H30M.
_UNITS = (
    rf"^(?P<minus>[-−])?p?(?:(?P<days>{_AMOUNT}) ?(?:d|days?|天),? ?)?t?"
    rf"(?:(?P<hours>{_AMOUNT}) ?(?:h|hrs?|hours?|小时),? ?)?"
    rf"(?:(?P<minutes>{_AMOUNT}) ?(?:m|mins?|minutes?|分钟?),? ?)?"
    rf"(?:(?P<seconds>{_AMOUNT}) ?(?:s|secs?|seconds?|秒))?$"
)
_SECONDS = {"days": DAY, "hours": 3600, "minutes": 60, "seconds": 1}
_FORMS = [re.compile(form) for form in (_CLOCK, _LAP, _UNITS)]


def is_duration(cell: str) -> bool:
    """Whether a cell can be nothing else. "5 m" and "3D" alone may be a length and a code."""
    text = cell.strip().lower()
    match = next(filter(None, (form.match(text) for form in _FORMS)), None)
    parts = sum(bool(match.groupdict().get(unit)) for unit in _SECONDS) if match else 0
    return parts > (0 if text.startswith("pt") else 1)


def to_days(texts: pa.Array) -> Floats:
    """Each text in days, or NaN. A time of day counts from midnight."""
    texts = pc.utf8_lower(pc.utf8_trim_whitespace(texts))
    days = np.full(len(texts), np.nan)
    for form in _FORMS:
        left = np.flatnonzero(np.isnan(days))
        matches = pc.extract_regex(texts.take(left), form.pattern)
        parts = dict(zip(matches.type.names, matches.flatten(), strict=True))
        amounts = {unit: _amounts(parts[unit]) for unit in _SECONDS if unit in parts}
        if "half" in parts:
            hours, later = amounts["hours"], _is(parts["half"], "p")
            amounts["hours"] = np.where(later | _is(parts["half"], "a"), hours % 12, hours)
            amounts["hours"] += 12 * later
        seconds = np.array([amounts[unit] * _SECONDS[unit] for unit in amounts])
        total = np.where(np.isnan(seconds).all(axis=0), np.nan, np.nansum(seconds, axis=0))
        days[left] = np.where(_is(parts["minus"], "-", "−"), -total, total) / DAY
    return days


def parse_duration(text: str) -> float:
    """One typed duration or time of day, in days. NaN if it is none."""
    return float(to_days(pa.array([text], pa.string()))[0])


def format_duration(days: float, decimals: int | None = None) -> str:
    """12:05:30, or 36:00:00. Without `decimals`, only what is under a minute shows fractions."""
    if not math.isfinite(days):
        return "–"
    if decimals is None:
        decimals = 3 if abs(days) * DAY < 60 else 0
    seconds, fraction = divmod(round(abs(days) * DAY * 10**decimals), 10**decimals)
    sign = "-" if days < 0 and (seconds or fraction) else ""
    rest = f".{fraction:0{decimals}}".rstrip("0") if fraction else ""
    return f"{sign}{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}{rest}"


def _amounts(texts: pa.Array) -> Floats:
    written = pc.if_else(pc.equal(texts, ""), None, pc.replace_substring(texts, ",", "."))
    return np.asarray(pc.cast(written, pa.float64()).to_numpy(False))


def _is(texts: pa.Array, *values: str) -> Mask:
    return np.asarray(pc.is_in(texts, pa.array(values, texts.type)))
