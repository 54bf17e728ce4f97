"""Numbers and names as people read them: three significant digits, and never a false 0 or 100%."""

import difflib
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count, takewhile

_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LN10 = math.log(10)


def number(value: float, digits: int = 3) -> str:
    """A measurement: 0.0524, 1,234, 6.9 × 10⁻⁵."""
    if math.isnan(value):
        return "–"
    if value < 0:
        return "−" + number(-value, digits)
    if value == 0 or math.isinf(value):
        return "∞" if value else "0"
    if not 1e-3 <= value < 1e9:
        return _scientific(math.log10(value), digits)
    decimals = max(digits - 1 - math.floor(math.log10(value)), 0)
    written = f"{value:,.{decimals}f}"
    return written.rstrip("0").rstrip(".") if decimals else written


def exact(value: float) -> str:
    """A count, a setting or a cell, with the digits that it was given: 3, 0.5, 1234.56."""
    return f"{value + 0.0:.12g}".replace("-", "−")


def from_log(log_value: float, digits: int = 3) -> str:
    """The number whose natural log is given, even where it is beyond the range of a float."""
    if not math.isfinite(log_value) or abs(log_value) < 100:
        return number(math.exp(log_value), digits)
    return _scientific(log_value / _LN10, digits)


def _scientific(log10: float, digits: int) -> str:
    exponent = math.floor(log10)
    mantissa = round(10 ** (log10 - exponent), digits - 1)
    if mantissa >= 10:
        mantissa, exponent = 1.0, exponent + 1
    return f"{mantissa:g} × 10{str(exponent).translate(_SUPERSCRIPT)}"


def percent(share: float) -> str:
    """A rate: 95%, 96.6%, >99.9%. For a posterior use `chance`, which outlives rounding to 1."""
    if math.isnan(share):
        return "–"
    if 0.999 < share < 1:
        return ">99.9%"
    if 0 < share < 0.001:
        return "<0.1%"
    return f"{100 * share:.1f}".removesuffix(".0") + "%"


def threshold_percent(share: float) -> str:
    """A threshold, with the digits that tell it from 0 and from 100: 16.7%, 99.9987%."""
    nearest = min(share, 1 - share) or 1
    decimals = min(max(1 - math.floor(math.log10(100 * nearest)), 1), 14)
    return f"{100 * share:.{decimals}f}".rstrip("0").rstrip(".") + "%"


def chance(log_probability: float, *, certain: bool = False) -> str:
    """A probability from its log. It reads 100% only when `certain`: every rival is ruled out."""
    if certain or log_probability == -math.inf:
        return "100%" if certain else "0%"
    return unsure_percent(math.exp(log_probability))


def unsure_percent(share: float) -> str:
    """A probability that rounding may have made 0 or 1, which it is not."""
    return percent(min(max(share, 1e-9), 1 - 1e-9))


def chances(log_posterior: Iterable[float]) -> list[str]:
    """Each class's posterior as text: 100% only if every other class is ruled out."""
    logs = list(log_posterior)
    alone = sum(log > -math.inf for log in logs) == 1
    return [chance(log, certain=bool(alone and log > -math.inf)) for log in logs]


def ratio_size(log_ratio: float, digits: int) -> str:
    """The larger side of a ratio over the smaller. Thousands are rounded to three digits."""
    if math.log(1000) < abs(log_ratio) < math.log(1e9):  # `number` keeps every whole digit.
        return f"{float(f'{math.exp(abs(log_ratio)):.3g}'):,.0f}"
    return from_log(abs(log_ratio), digits)


def multiplier(log_ratio: float) -> str:
    """What a piece of evidence does to the odds: ×4.6 or ÷1.9."""
    if math.isnan(log_ratio):
        return "–"
    if log_ratio == -math.inf:
        return "×0"
    size = ratio_size(log_ratio, 2 if abs(log_ratio) > math.log(1.5) else 3)
    return ("÷" if log_ratio < 0 and size != "1" else "×") + size


def points(difference: float) -> str:
    """A change of a rate, in percentage points: +1.2 points."""
    return f"{round(100 * difference, 1) + 0.0:+.1f} points".replace("-", "−")


def whole(count: float) -> str:
    """A count: 1,200. One that is too long to read is 2.5 × 10¹⁵⁰."""
    return f"{count:,.0f}" if abs(count) < 1e15 else number(count)


def counted(count: float, noun: str, plural: str | None = None) -> str:
    """1 row, 1,200 rows."""
    return f"{whole(count)} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Iterable[object], most: int = 5) -> str:
    """Quoted names for a message: 'a', 'b' and 3 more."""
    all_names = list(names)
    shown = [f"'{shortened(str(name), 60)}'" for name in all_names[:most]]
    if len(all_names) > most:
        shown.append(f"{len(all_names) - most:,} more")
    return joined(shown)


def joined(phrases: Sequence[str]) -> str:
    """a, b and c."""
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def capitalised(text: str) -> str:
    """With its first letter in upper case, and the others as they are."""
    return text[:1].upper() + text[1:]


def shortened(text: str, width: int) -> str:
    """Text on one line of at most `width` characters, with an ellipsis where it was longer.

    The middle goes: long names often differ only at their ends, and a label ends in its value.
    """
    line = " ".join(text.split())
    if len(line) <= width:
        return line
    end = line[len(line) - width // 2 :]
    end = end.partition(" ")[2] or end[1:]
    return f"{line[: width - len(end) - 1].rstrip()}…{end}"


def apart(names: Sequence[str], width: int) -> list[str]:
    """Shortened names. Long ones that begin alike lose that beginning, and not what differs."""
    alike: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        if len(name) > width:
            alike.setdefault(name[: width // 2 - 1], []).append(name)
    rest: dict[str, str] = {}
    for group in (group for group in alike.values() if len(group) > 1):
        same = takewhile(lambda column: len(set(column)) == 1, zip(*group, strict=False))
        shared = "".join(column[0] for column in same).rstrip("0123456789.")
        cut = shared.rfind(" ") + 1
        cut = cut if cut and len(shared) - cut < width // 2 - 2 else len(shared)
        rest |= {name: "…" + name[cut:] for name in group if cut}
    short = [shortened(rest.get(name, name), width) for name in names]
    if len(set(short)) == len(set(names)):
        return short
    return [shortened(f"{at}. {label}", width) for at, label in enumerate(short, 1)]


def suggestion(wanted: str, names: Iterable[str]) -> str:
    """The sentence that follows "there is no such name"."""
    choices = list(names)
    close = difflib.get_close_matches(wanted, choices, n=1)
    return f"Did you mean {listed(close)}?" if close else f"Choose from {listed(choices, 12)}."


def in_english(name: str, english: Mapping[str, str]) -> str:
    """A class, a column or a value, with its English beside it if that is known."""
    return f"{name} {english[name]}" if name in english else name


def numbered(name: str) -> Iterator[str]:
    """The name, and then those to try while it is taken: "name (2)", "name (3)" and so on."""
    return (f"{name} ({nth})" if nth > 1 else name for nth in count(1))
