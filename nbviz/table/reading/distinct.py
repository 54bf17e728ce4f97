"""A column seen through its distinct cells, which is where cleaning is cheap."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbviz.arrays import Floats, Ints, Mask
from nbviz.table.reading.grid import TEXT, Cells, first_bytes

INVISIBLE = "\0\u200b\u2060\ufeff"
_SPACES = " \t\r\n\v\f\x85\xa0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
# What keeps a spreadsheet from running or changing a cell: ="012", '-5, '=text, '012 or =5.
_GUARDED = re.compile(r"""^(?:'?="([^"]*)"|'([-=+@].*[^'])|['`=]([-+]?[0-9][-0-9.,:/ ]*))$""")
GUARDS = ("'", "=", "`")

# For a column's name, the distinct texts of each chunk of it. Nothing if the file is read whole.
WholeColumn = Callable[[str], Iterable[pa.Array]]


class Distinct:
    """The distinct cells as `written`, their bare `texts`, and which of them are `missing`."""

    def __init__(self, column: Cells, missing: Iterable[str]) -> None:
        self.column = column
        self.written = pc.unique(column)
        self.trimmed = trimmed(self.written)
        self.texts = _unguarded(self.trimmed)
        self.missing = among(self.texts, missing)

    @cached_property
    def codes(self) -> Ints:
        """Each row's position among the distinct cells. A clean column never needs them."""
        return np.asarray(pc.index_in(self.column, self.written))

    @cached_property
    def counts(self) -> Floats:
        return np.bincount(self.codes, minlength=len(self.texts)).astype(float)

    def words(self, chosen: Mask) -> list[str]:
        return list(dict.fromkeys(self.texts.filter(chosen).to_pylist()))

    def spelled_like(self, words: Iterable[str]) -> Mask:
        """Which cells are one of these lower-case words, in any letter case."""
        return among(pc.utf8_lower(self.texts), words) & ~self.missing


def trimmed(texts: pa.Array) -> pa.Array:
    return pc.utf8_trim(texts, _SPACES + INVISIBLE)


def unguarded_cell(cell: str) -> str:
    return _GUARDED.sub(r"\1\2\3", cell).strip() if cell.startswith(GUARDS) else cell


def _unguarded(texts: pa.Array) -> pa.Array:
    starts = first_bytes(pa.chunked_array([texts]))[0].tobytes()
    if not any(guard.encode() in starts for guard in GUARDS):
        return texts
    return trimmed(pc.replace_substring_regex(texts, _GUARDED.pattern, r"\1\2\3"))


def holding(texts: pa.Array, marks: str) -> Mask:
    """Which texts have any of these characters."""
    found = np.zeros(len(texts), bool)
    for mark in marks:
        found |= np.asarray(pc.match_substring(texts, mark))
    return found


def among(texts: pa.Array, words: Iterable[str]) -> Mask:
    return np.asarray(pc.is_in(texts, pa.array(list(words), TEXT)), dtype=bool)
