"""Amounts that are marked as a debit or a credit, such as 1,400.50 DR, in place of a sign."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbviz.arrays import Mask
from nbviz.table.reading.distinct import WholeColumn, among, holding
from nbviz.table.reading.notation import Side

_SIDES: dict[Side, tuple[str, ...]] = {
    "debit": ("dr", "debit", "db", "d"),
    "credit": ("cr", "credit", "c"),
}
_ALSO_UNITS = ("db", "d", "c")  # Decibels, days and degrees, unless the other side shows too.
_INITIALS = "DdCc"  # Most columns lack them, which is quick to see.
_MARK = "|".join(mark for marks in _SIDES.values() for mark in marks)
# Only an amount with cents may have its mark in front, or a single letter: CR 101 and 12C are IDs.
_ENTRY = re.compile(
    rf"(?i)^(?:(?P<before>{_MARK})\.? (?P<amount>[^a-z]*[.,][0-9]{{2}})"
    rf"|(?P<money>[^a-z]*[.,][0-9]{{2}}) ?(?P<letter>[dc])"
    r"|(?P<any>(?:[a-z]{3} ?)?[^a-z]*[0-9][^a-z]*?(?:[a-z]{3} )?)"
    r" ?\(?(?P<after>[dc]r|db|debit|credit)\.?\)?)$"
)
_LONGER_THAN_DOORS = 2  # A car's 2DR and 4DR are no debits.


def is_entry(cell: str) -> bool:
    return bool(_ENTRY.match(cell)) and sum(map(str.isdigit, cell)) > _LONGER_THAN_DOORS


class Entries:
    """Distinct cells as their `amounts` and their `marks`, which are in lower case or blank."""

    def __init__(self, texts: pa.Array) -> None:
        found = pc.extract_regex(texts, _ENTRY.pattern)
        parts = dict(zip(found.type.names, found.flatten(), strict=True))
        blank = pa.scalar("", texts.type)
        amounts = pc.binary_join_element_wise(parts["amount"], parts["money"], parts["any"], blank)
        marks = pc.binary_join_element_wise(parts["before"], parts["letter"], parts["after"], blank)
        self.amounts = pc.coalesce(pc.utf8_trim_whitespace(amounts), texts)
        self.marks = pc.utf8_lower(marks).fill_null("")

    @property
    def marked(self) -> Mask:
        return ~among(self.marks, [""])

    def marks_in_use(self) -> set[str]:
        """Those of the amounts with three digits or more, besides 0.00."""
        amounts = self.amounts.to_pylist()
        digits = ("".join(filter(str.isdigit, amount)) for amount in amounts)
        telling = [len(each) > _LONGER_THAN_DOORS and bool(each.strip("0")) for each in digits]
        return set(pc.unique(self.marks.filter(pa.array(telling, pa.bool_()))).to_pylist())


@dataclass
class Ledger:
    """Gives one file's entries their signs. `negative` has the side that is below 0, by column."""

    negative: dict[str, Side]
    whole_column: WholeColumn
    _no_ledgers: set[str] = field(default_factory=set)

    def read(self, name: str, texts: pa.Array) -> tuple[pa.Array, Mask]:
        """The amounts, and which are negative. `texts` itself, if they are no entries."""
        as_they_are = texts, np.zeros(len(texts), bool)
        if name in self._no_ledgers or not holding(texts, _INITIALS).any():
            return as_they_are
        if not (entries := Entries(texts)).marked.any():
            return as_they_are
        if name not in self.negative:
            pieces = [entries], map(Entries, self.whole_column(name))
            side = _negative_side(piece for some in pieces for piece in some)
            if side is None:
                self._no_ledgers.add(name)
                return as_they_are
            self.negative[name] = side
        return entries.amounts, among(entries.marks, _SIDES[self.negative[name]])


def _negative_side(pieces: Iterable[Entries]) -> Side | None:
    """Debits, as on a bank's statement. But an invoice marks only its credits, as the exception."""
    marks: set[str] = set()
    for piece in pieces:
        marks |= piece.marks_in_use()
        sides = {side for side, its_marks in _SIDES.items() if marks.intersection(its_marks)}
        if sides == _SIDES.keys():
            return "debit"
    if marks <= {"", *_ALSO_UNITS}:
        return None
    return "credit" if sides == {"credit"} and "" in marks else "debit"
