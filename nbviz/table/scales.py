"""Categories that run from low to high: declared so, or read from their numbers or their words.

A scale only says how values are shown and which are neighbours. No probability depends on it.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from nbviz.table.names import MONTHS, WEEKDAYS, Vocabulary

Orders = Mapping[str, tuple[str, ...]]  # By column: its values, from the first to the last.
Rank = tuple[float, ...]

MAX_STEPS = 60  # More values than this are no scale, unless they are declared to be one.
_MAX_BARE = 25  # More plain numbers than this may be labels, as postcodes are.

_NO_ANSWER = re.compile(
    r"\(?(any )?others?\)?|unknown|missing|n/?a|dk|iap|no answer|no opinion|not (applicable|sure"
    r"|stated)|do(n['’]?t| not) know|refused|prefer not to (say|answer)|unsure"
)
_CURRENCIES = "$€£¥₹"
_AMOUNT = rf"[{_CURRENCIES}]?\s*(-?\d[\d,]*(?:\.\d+)?)\s*(k|m)?(?![a-z\d])\s*%?"
_RANGE = re.compile(
    r"(?P<below>lt|less than|fewer than|under|below|up to|<=?|≤)?"
    r"(?P<above>gt|more than|greater than|over|above|at least|>=?|≥)?"
    rf"[\s\[(]*(?P<low>{_AMOUNT})(?:\s*(?:-|–|—|to|,\s)\s*(?P<high>{_AMOUNT}))?[\])]?"
    r"\s*(?P<plus>\+)?\s*(?P<unit>[^\W\d]+)??\s*"
    r"(?:(?:or|and) (?:(?P<less>less|fewer|under|below|younger)"
    r"|(?P<more>more|over|above|up|older)))?",
    re.IGNORECASE,
)
# Beside 500, the point of 1.000 may part thousands.
_AMBIGUOUS, _HUNDREDS = re.compile(r"[1-9]\.\d{3}(?!\d)"), re.compile(r"(?<![.\d])\d{3}")
_SIZES = {"": 1, "k": 1e3, "m": 1e6}
_DAYS = {"minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7, "month": 30.4, "year": 365}
_NOTHING = ("none", "never")

# How strongly the word that follows is meant. On its own it has 5.
_DEGREES = {
    "not at all": 0, "not": 0.5, "not very": 1, "not too": 1, "not so": 1, "slightly": 2,
    "a little": 2, "somewhat": 3, "moderately": 3.5, "fairly": 4, "pretty": 4, "quite": 4.5,
    "very": 6, "highly": 6, "strongly": 6, "extremely": 7, "completely": 7,
}  # fmt: skip
_NEUTRAL = re.compile(r"neutral|undecided|neither .* nor .*")
# From low to high. A slash parts words of one rank, and a degree leads away from the middle.
_LADDERS = (
    "low, medium/med/mid/middle/moderate/normal/average, high, critical",
    "tiny/xs, small/s, medium/med/m, large/big/l, huge/xl, xxl",
    "terrible, poor/bad, fair/average/ok/okay, good, better, excellent/great, best/outstanding",
    "never, rarely/seldom, occasionally, sometimes, often/frequently, usually, always",
    "never, yearly/annually, quarterly, monthly, weekly, daily",
    "none, mild, moderate, severe",
    "cold, cool, mild, warm, hot",
    "negative, neutral, positive",
    "first, second, third, fourth, fifth",
    "bronze, silver, gold, platinum",
    "beginner, intermediate, advanced, expert",
    "低, 中, 高",
    "小, 中, 大",
    "差, 中/一般, 良/好, 优",
    ", ".join(WEEKDAYS).lower(),
    ", ".join(MONTHS).lower(),
    ", ".join(name[:3] for name in WEEKDAYS).lower(),
    ", ".join(name[:3] for name in MONTHS).lower(),
)


@dataclass(frozen=True)
class Scale:
    """`steps` run from low to high, and are empty where the values have no order."""

    steps: tuple[str, ...] = ()

    @classmethod
    def of(cls, values: Sequence[str], given: Sequence[str] = ()) -> "Scale":
        """A `given` order holds for the values that it names, give or take case and spaces."""
        if given:
            places = Vocabulary(values).match(Vocabulary(given))
            if steps := tuple(dict.fromkeys(values[at] for at in places if at >= 0)):
                return cls(steps)
        return cls(_read(tuple(values)) if len(values) <= MAX_STEPS else ())

    def __bool__(self) -> bool:
        return bool(self.steps)

    def pooled(self, pools: Mapping[str, Iterable[str]] | None) -> "Scale":
        """With each pool in the place of its lowest value."""
        pool_of = {value: name for name, values in (pools or {}).items() for value in values}
        return Scale(tuple(dict.fromkeys(pool_of.get(step, step) for step in self.steps)))

    def order(self, names: Sequence[str]) -> list[int]:
        """The names' positions from low to high. Any others follow, as they stand."""
        place = {step: at for at, step in enumerate(self.steps)}
        return sorted(range(len(names)), key=lambda at: place.get(names[at], len(place)))

    def grouped(
        self, names: Sequence[str], sizes: Sequence[float], most: int
    ) -> list[tuple[str, list[int]]]:
        """At most so many groups of positions, in order, each with its name.

        The two neighbours with the fewest rows join first. What is off the scale is one last group.
        """
        order, steps = self.order(names), set(self.steps)
        if len(names) <= most:
            return [(names[at], [at]) for at in order]
        runs = [[at] for at in order if names[at] in steps]
        others = order[len(runs) :]
        rows = [sizes[at] for (at,) in runs]
        while len(runs) > max(most - bool(others), 1):
            at = min(range(len(runs) - 1), key=lambda at: rows[at] + rows[at + 1])
            runs[at : at + 2] = [runs[at] + runs[at + 1]]
            rows[at : at + 2] = [rows[at] + rows[at + 1]]
        groups = [(_spanning(names[run[0]], names[run[-1]]), run) for run in runs]
        if others:
            groups.append(
                (names[others[0]] if len(others) == 1 else f"{len(others)} others", others)
            )
        return groups


@lru_cache(1024)
def _read(values: tuple[str, ...]) -> tuple[str, ...]:
    """Every answer must be on the one scale, and no two at the same place."""
    plain = {value: " ".join(value.casefold().replace("_", " ").split()) for value in values}
    answers = {value: text for value, text in plain.items() if not _NO_ANSWER.fullmatch(text)}
    if len(answers) < 2:
        return ()
    for reader in (_by_numbers, _by_words):
        ranks = reader(list(answers.values()))
        if ranks and len(set(ranks)) == len(ranks):
            return tuple(value for _, value in sorted(zip(ranks, answers, strict=True)))
    return ()


def _by_numbers(texts: list[str]) -> list[Rank] | None:
    """Amounts and ranges, in one unit or in units of time."""
    found = [_RANGE.fullmatch(text) for text in texts]
    if not all(match or text in _NOTHING for match, text in zip(found, texts, strict=True)):
        return None
    units = {_unit(match) for match in found if match} - {""}
    if len(units) > 1 and not units <= _DAYS.keys():
        return None
    if units and any(match and "m" in match.group(5, 8) for match in found):
        return None  # Beside "1 y", "3 m" is no million.
    if any(_AMBIGUOUS.search(text) for text in texts) and any(map(_HUNDREDS.search, texts)):
        return None
    if len(texts) > _MAX_BARE and all(text.isdigit() for text in texts):
        return None
    return [_rank(match, in_days=len(units) > 1) if match else (0, -2) for match in found]


def _unit(match: re.Match[str]) -> str:
    return (match["unit"] or "").casefold().removesuffix("s")


def _rank(match: re.Match[str], in_days: bool) -> Rank:
    """Where it starts, and then whether it reaches down from there, or up."""
    low, size, high, high_size = match.group(4, 5, 7, 8)
    start = float(low.replace(",", ""))
    if not size and high and start <= float(high.replace(",", "")):
        size = high_size  # In "10-20k" both are thousands.
    start *= _SIZES[size or ""] * (_DAYS.get(_unit(match), 1) if in_days else 1)
    return start, -1 if _is_open_below(match) else 2 if _is_open_above(match) else bool(high)


def _is_open_below(match: re.Match[str]) -> bool:
    return bool(match["below"] or match["less"])


def _is_open_above(match: re.Match[str]) -> bool:
    return bool(match["above"] or match["plus"] or match["more"])


def _by_words(texts: list[str]) -> list[Rank] | None:
    """Words of one ladder, or degrees of one word and of its opposite."""
    parts = [_degree_and_word(text) for text in texts]
    stem = min((word for _, word in parts if word != "neutral"), key=len, default="")
    for ladder in (*_LADDERS, f"un{stem}/dis{stem}/in{stem}/im{stem}, neutral, {stem}"):
        rungs = ladder.split(", ")
        rank = {word: at for at, words in enumerate(rungs) for word in words.split("/")}
        if all(word in rank for _, word in parts):
            middle = min((len(rungs) - 1) // 2, 2)
            return [_place(rank[word], degree, middle) for degree, word in parts]
    return None


def _place(rung: int, degree: float, middle: int) -> Rank:
    """A degree leads away from the middle, and a denial, as in "not good", crosses it."""
    side = -1 if rung < middle else 1
    denied = degree <= _DEGREES["not very"] and rung != middle
    return middle - side / 2 if denied else rung, side * degree


def _degree_and_word(text: str) -> tuple[float, str]:
    if _NEUTRAL.fullmatch(text):
        return 5, "neutral"
    for degree in sorted(_DEGREES, key=len, reverse=True):
        if text.startswith(f"{degree} "):
            return _DEGREES[degree], text.removeprefix(f"{degree} ")
    return 5, text


def _spanning(first: str, last: str) -> str:
    """A name for these two and all between: "$4000 to 9999", or "low to medium"."""
    if first == last:
        return first
    start, end = _RANGE.fullmatch(first), _RANGE.fullmatch(last)
    if not start or not end or _unit(start) != _unit(end):
        return f"{first} to {last}"
    unit = f" {end['unit']}" if end["unit"] else ""
    low, high = start["low"].strip(), (end["high"] or end["low"]).strip()
    if _is_open_below(start):
        currency = "" if high[0] in _CURRENCIES or low[0] not in _CURRENCIES else low[0]
        return "any value" if _is_open_above(end) else f"up to {currency}{high}{unit}"
    return f"{low}{unit} or more" if _is_open_above(end) else f"{low} to {high}{unit}"
