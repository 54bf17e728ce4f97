"""A column seen through its distinct cells, which is where cleaning is cheap."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbviz.arrays import Floats, Ints, Mask
from nbviz.table.reading.grid import TEXT, Cells

INVISIBLE = "\0\u200b\u2060\ufeff"
_SPACES = " \t\r\n\v\f\x85\xa0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))


class Distinct:
    """The distinct cells as `written`, their trimmed `texts`, and which of them are `missing`."""

    def __init__(self, column: Cells, missing: Iterable[str]) -> None:
        self.column = column
        self.written = pc.unique(column)
        self.texts = trimmed(self.written)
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


def among(texts: pa.Array, words: Iterable[str]) -> Mask:
    return np.asarray(pc.is_in(texts, pa.array(list(words), TEXT)), dtype=bool)
