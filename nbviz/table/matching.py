"""Names and values that another program respelled, matched when only one can be meant."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

import numpy as np
import pyarrow as pa

from nbviz.table.dates import is_period, plain_moments
from nbviz.table.names import Vocabulary, loosely
from nbviz.table.reading.distinct import unguarded_cell

# As spreadsheets, databases and surveys write them, in lower case.
TRUE_WORDS = ("true", "t", "yes", "y", "wahr", "vrai", "verdadero", "vero", "是")
FALSE_WORDS = ("false", "f", "no", "n", "falsch", "faux", "falso", "否")
_TRUTH = dict.fromkeys([*TRUE_WORDS, "1"], True) | dict.fromkeys([*FALSE_WORDS, "0"], False)
_CODE = re.compile(r"\+?[0-9]+(\.[0-9]+)?")
_SPELLED_OUT = str.maketrans({"%": " percent ", "#": " number "})  # As R's janitor does.


@dataclass(frozen=True)
class Matches:
    """By the other file's spelling: the one thing that it means, or the several that it may."""

    certain: dict[str, str] = field(default_factory=dict)
    unclear: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def of(cls, candidates: Mapping[str, list[str]]) -> "Matches":
        certain = {spelling: meant[0] for spelling, meant in candidates.items() if len(meant) == 1}
        return cls(
            certain, {spelling: meant for spelling, meant in candidates.items() if meant[1:]}
        )


def match_columns(
    wanted: Iterable[str], present: Iterable[str], by_hand: Mapping[str, str]
) -> Matches:
    """Which of the `wanted` columns the `present` ones are. No column stands for two.

    First those matched by hand, then by name, give or take spaces and letter case. Last,
    those whose punctuation was replaced: "contract type" as "contract.type".
    """
    lacking = dict.fromkeys(wanted)
    names = Vocabulary(present)
    certain: dict[str, str] = {}
    spare = np.ones(len(names), bool)
    exact = {name: name for name in lacking if name in names.position}
    for spellings in (by_hand, exact, {name: name for name in lacking}):
        for name, spelling in spellings.items():
            if name in lacking and (at := names.match(Vocabulary([spelling]), spare)[0]) >= 0:
                certain[names.names[at]], spare[at] = name, False
                del lacking[name]
    candidates = _safe_twins(lacking, [names.names[at] for at in np.flatnonzero(spare)])
    claims = Counter(name for meant in candidates.values() for name in meant)
    unclear = {
        name: meant for name, meant in candidates.items() if meant[1:] or claims[meant[0]] > 1
    }
    certain |= {name: meant[0] for name, meant in candidates.items() if name not in unclear}
    return Matches(certain, unclear)


def _safe_twins(wanted: Iterable[str], present: Sequence[str]) -> dict[str, list[str]]:
    by_form = defaultdict[str, list[str]](list)
    for name in wanted:
        for form in _bare_forms(name):
            by_form[form].append(name)
    twins = {}
    for name in present:
        alike = {other for form in _bare_forms(name) for other in by_form.get(form, ())}
        # "age < 5" is not "age > 5": one of the two must have lost its signs.
        if meant := sorted(other for other in alike if _is_safe(name) or _is_safe(other)):
            twins[name] = meant
    return twins


def _is_safe(name: str) -> bool:
    return all(_is_letter(character) or character in "._ " for character in name)


def _is_letter(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN"


def _bare_forms(name: str) -> set[str]:
    """What is left without accents and punctuation. A mark between digits stays: q1_1 is no q11."""
    forms = set()
    for text in (name, name.translate(_SPELLED_OUT)):
        plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text).casefold())
        spaced = "".join(character if _is_letter(character) else " " for character in plain)
        forms.add(re.sub(r"(?<=\d) +(?=\d)", "_", spaced).replace(" ", ""))
    if not name[:1].isalpha():  # R puts an X before such a name.
        forms |= {f"x{form}" for form in forms}
    return forms - {"", "x"} if name.casefold() != "x" else forms


class Respeller:
    """Finds the training value that an unseen one means: TRUE for 1, 02134 for 2134, or 2024-03
    for Mar-24.
    """

    def __init__(self, values: Iterable[str]) -> None:
        self._values = Vocabulary(values)
        self._by_truth = defaultdict[bool, list[str]](list)
        self._by_number = defaultdict[Decimal, list[str]](list)
        self._by_period = defaultdict[tuple[str, bool], list[str]](list)
        for value, period in _periods(self._values.names).items():
            self._by_period[period].append(value)
        # A model from Python may know values that the reader strips.
        self._by_bare = defaultdict[str, list[str]](list)
        for value in self._values.names:
            if (bare := unguarded_cell(value)) != value:
                self._by_bare[bare].append(value)
            if (truth := _TRUTH.get(loosely(value))) is not None:
                self._by_truth[truth].append(value)
            if _CODE.fullmatch(value):
                self._by_number[Decimal(value)].append(value)
        # Beside 2, a 1 is a number. And without "Y" or "T", an "N" may be north.
        if len(self._by_truth) < 2 or self._by_number.keys() - {0, 1}:
            self._by_truth.clear()

    @property
    def applies(self) -> bool:
        """Whether any training value has another spelling."""
        return bool(self._by_truth or self._by_number or self._by_period or self._by_bare)

    def match(self, new_values: Vocabulary) -> Matches:
        unseen = [new_values.names[at] for at in np.flatnonzero(self._values.match(new_values) < 0)]
        candidates = {
            value: self._same_number(value) or self._same_truth(value) for value in unseen
        }
        for value in self._by_bare.keys() & candidates.keys():
            candidates[value] = self._by_bare[value]
        for value, period in _periods(unseen).items():
            candidates[value] = self._by_period.get(period, [])
        one_and_two = "2" in candidates and "0" not in new_values.position
        if self._by_truth and one_and_two:  # Surveys code yes and no so, either way round.
            candidates.pop("1", None)
        return Matches.of(candidates)

    def _same_truth(self, value: str) -> list[str]:
        truth = _TRUTH.get(loosely(value))
        return [] if truth is None else self._by_truth.get(truth, [])

    def _same_number(self, value: str) -> list[str]:
        """One of the two must be written as a spreadsheet would: 012 is not 0012."""
        equal = self._by_number.get(Decimal(value), []) if _CODE.fullmatch(value) else []
        return [other for other in equal if _is_shortest(value) or _is_shortest(other)]


def _periods(values: Sequence[str]) -> dict[str, tuple[str, bool]]:
    """For those that are months or quarters, their first day, and whether they are quarters."""
    if not (periods := list(filter(is_period, values))):
        return {}
    starts = plain_moments(pa.array(periods, pa.large_string()))
    return {
        period: (str(start), "Q" in period.upper())
        for period, start in zip(periods, starts, strict=True)
        if not np.isnat(start)
    }


def _is_shortest(code: str) -> bool:
    return loosely(code) == f"{Decimal(code).normalize():f}"
