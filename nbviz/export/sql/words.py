"""Which category a cell is, in SQL, however it is spelled and whatever type a loader gave it."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby
from typing import TypeVar

from sqlglot import exp

from nbviz.export.sql.cells import Cells
from nbviz.export.sql.syntax import Expression, among, case, filled, is_null, number, text
from nbviz.table.matching import FALSE_WORDS, TRUE_WORDS
from nbviz.table.names import loosely
from nbviz.table.reading.distinct import GUARDS
from nbviz.table.reading.grid import ALWAYS_MISSING
from nbviz.table.reading.spellings import tidy

Key = TypeVar("Key", bound=Hashable)

_UNSEEN = 0
_TRUTHS = ((*TRUE_WORDS, "1"), (*FALSE_WORDS, "0"))
_NUMERAL = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
_LARGEST_EXACT = 2**53  # Beyond it, floats cannot tell all whole numbers apart.


@dataclass(frozen=True)
class Words:
    """A column of categories. `text`, `tidied` and `numbered` are applied in that order."""

    cells: Cells
    categories: Mapping[str, int]
    missing: Sequence[str]

    def text(self, stored: Expression) -> Expression:
        """As a Boolean, "Yes" and "true" are one, and as a number, so are "01" and "1"."""
        groups = [*self._by_number.values(), *(self._by_truth.values() if self._all_truths else ())]
        if not any(len({self._meanings[word] for word in group}) > 1 for group in groups):
            return self.cells.text(stored)
        typed = exp.and_(exp.not_(self.cells.is_text(stored)), exp.not_(is_null(stored)))
        return self.cells.unless(typed, self.cells.text(stored), "must be stored as text")

    def tidied(self, cell: Expression) -> Expression:
        """In lower case and without spaces. A word that needs those becomes its own mark."""
        dialect = self.cells.dialect
        loose = exp.Lower(this=filled(dialect.squeezed, dialect, cell=cell))
        branches = []
        for written in (cell, filled("TRIM($cell)", dialect, cell=cell)):
            for word, mark in self._marks.items():
                sides = (written, text(word, dialect))
                one, other = (filled(dialect.exact, dialect, cell=side) for side in sides)
                branches.append((one.eq(other), text(mark, dialect)))
        return case(branches, loose)

    def numbered(self, cell: Expression) -> Expression:
        """Its category's number: 0 if it is unseen, and NULL if it is missing."""
        cells, dialect = self.cells, self.cells.dialect
        unclear = cells.failure(cell, "must be spelled as in training")
        branches = [(is_null(cell), _result(None))]
        for meaning, spellings in self._spellings().items():
            branches.append((among(cell, spellings, dialect), _result(meaning)))
        if self._marks:
            twins = [form for word in self._marks for form in self._lowered(_forms(word))]
            branches.append((among(cell, twins, dialect), unclear.copy()))
        if any(abs(value) >= _LARGEST_EXACT for value, _ in self._numerals):
            as_float = exp.and_(cell.like("%e%"), exp.not_(is_null(cells.number(cell))))
            branches.append((as_float, cells.failure(cell, "has lost digits")))
        start = exp.Substring(this=cell.copy(), start=number(1), length=number(1))
        guarded = among(start, [text(guard, dialect) for guard in GUARDS], dialect)
        branches.append((guarded, unclear.copy()))
        branches.append((cells.contains(cell, _other_forms(self._meanings)), unclear))
        numerals = (
            (number(value), _result(self._meanings[word]))
            for value, (word, *others) in self._by_number.items()
            if not others
        )
        return case(branches, case(numerals, number(_UNSEEN), of=cells.number(cell)))

    @cached_property
    def _meanings(self) -> dict[str, int | None]:
        """Each word's number, or None if it stands for a missing value."""
        # A model from Python can have "?" as a category.
        called = [word for word in self.missing if word not in ALWAYS_MISSING]
        return {**dict.fromkeys(self.missing), **self.categories, **dict.fromkeys(called)}

    @cached_property
    def _marks(self) -> dict[str, str]:
        """For words such as "AA" and "Aa". A mark has a space, which no tidied cell has."""
        meant: dict[str, set[int | None]] = {}
        for word, meaning in (*self._meanings.items(), *self.categories.items()):
            meant.setdefault(loosely(word), set()).add(meaning)
        twins = (word for word in self._meanings if len(meant[loosely(word)]) > 1)
        return {word: f"twin {at}" for at, word in enumerate(twins, 1)}

    @cached_property
    def _numerals(self) -> list[tuple[float, str]]:
        return [(float(word), word) for word in self._meanings if _NUMERAL.fullmatch(word)]

    @cached_property
    def _by_number(self) -> dict[float, list[str]]:
        return _grouped(pair for pair in self._numerals if abs(pair[0]) < _LARGEST_EXACT)

    @cached_property
    def _by_truth(self) -> dict[tuple[str, ...], list[str]]:
        pairs = ((truth, word) for truth in _TRUTHS for word in self._meanings)
        return _grouped((truth, word) for truth, word in pairs if loosely(word) in truth)

    @cached_property
    def _all_truths(self) -> bool:
        return all(any(loosely(word) in truth for truth in _TRUTHS) for word in self.categories)

    def _spellings(self) -> dict[int | None, list[Expression]]:
        """For each meaning, the tidied cells that have it."""
        forms: dict[int | None, list[str]] = {}
        for word, meaning in self._meanings.items():
            forms.setdefault(meaning, []).extend(
                [self._marks[word]] if word in self._marks else _forms(word)
            )
        # Beside 2, a 1 is a number. And without "Y" or "T", an "N" may be north.
        if self._all_truths or (len(self._by_truth) == 2 and self._by_number.keys() <= {0, 1}):
            for truth, (word, *others) in self._by_truth.items():
                if not others:
                    forms[self._meanings[word]] += truth
        return {meaning: self._lowered(spellings) for meaning, spellings in forms.items()}

    def _lowered(self, forms: Iterable[str]) -> list[Expression]:
        """Beyond A to Z, databases differ on lower case. So each applies its own to both sides."""
        lowered: list[Expression] = []
        for form in dict.fromkeys(forms):
            literal = text(form, self.cells.dialect)
            lowered.append(literal if form == form.lower() else exp.Lower(this=literal))
        return lowered


def _result(meaning: int | None) -> Expression:
    return exp.null() if meaning is None else number(meaning)


def _grouped(pairs: Iterable[tuple[Key, str]]) -> dict[Key, list[str]]:
    groups: dict[Key, list[str]] = {}
    for key, word in pairs:
        groups.setdefault(key, []).append(word)
    return groups


def _forms(word: str) -> list[str]:
    """The usual ways to write a word, without spaces, and with A to Z in lower case."""
    cased = (word, word.lower(), word.upper(), word.title(), word.capitalize())
    forms = (*cased, *(unicodedata.normalize(form, word) for form in ("NFC", "NFD", "NFKC")))
    same = ("".join(form.split()) for form in forms if loosely(form) == loosely(word))
    return [re.sub("[A-Z]+", lambda letters: letters[0].lower(), form) for form in same]


def _other_forms(words: Iterable[str]) -> str:
    """As ranges, the letters that the model takes for some in these words: ｅ or ℯ for an e.

    No database folds them all, so a cell that has one and matches nothing may yet be a category.
    """
    known = "\n".join(map(loosely, words))
    letters = {letter for plain, forms in _foldings().items() if plain in known for letter in forms}
    letters |= {part for part in unicodedata.normalize("NFD", known) if part not in known}
    codes = sorted(ord(letter) for letter in letters if 0xA0 < ord(letter) <= 0xFFFF)
    runs = groupby(enumerate(codes), lambda placed: placed[1] - placed[0])
    spans = ([chr(code) for _, code in run] for _, run in runs)
    return "".join(f"{span[0]}-{span[-1]}" if len(span) > 2 else "".join(span) for span in spans)


@cache
def _foldings() -> dict[str, list[str]]:
    """By what the model takes them for, the characters that it does not take as they are."""
    letters = (chr(code) for code in range(0xA1, 0x10000) if chr(code) not in "\u2028\u2029")
    pairs = ((loosely(tidy(letter)), letter) for letter in letters)
    return _grouped((plain, letter) for plain, letter in pairs if plain != letter)
