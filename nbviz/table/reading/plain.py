"""The quick way for a column of nothing but gaps and numbers as programs write them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nbviz.arrays import Floats
from nbviz.table.reading.grid import TEXT, Cells, first_bytes

# Above this a float cannot tell neighbouring whole numbers apart.
_LARGEST_WHOLE = 2**53
_PROBE = 50
_NULL = pa.scalar(None, TEXT)


@dataclass(frozen=True)
class Plain:
    """A column's numbers, ready for pandas, and the words that stood for its gaps."""

    values: Any
    gap_words: list[str]


def read_plain(column: Cells, *, fractions: bool, codes: bool) -> Plain | None:
    """None if the column needs care: if it is empty, is written otherwise, or may hold `codes`."""
    start = column[0].as_py() if len(column) else ""
    if start[:1].isalpha() and start != "NA":
        return None
    # A fraction at the start rules out whole numbers and codes, and a gap would fail the cast.
    probe = plain_numbers(column.slice(0, _PROBE)) if fractions else None
    fractional = probe is not None and _has_fractions(probe)
    if fractional and (values := plain_numbers(column)) is not None:
        return Plain(values, [])
    first, lengths = first_bytes(column)
    gaps, words = lengths == 0, []
    # R's spelling is common enough in large files to deserve the quick way.
    if (first == ord("N")).any():
        gaps, words = gaps | np.asarray(pc.equal(column, pa.scalar("NA", TEXT))), ["NA"]
    bare = pc.if_else(gaps, _NULL, column) if gaps.any() else column
    zeros = (first == ord("0")) & (lengths > 1)
    if gaps.all():
        return None
    # Without a leading zero, there is neither a code nor "0x1F", which pyarrow would accept.
    if lengths.max() < 16 and not zeros.any() and (whole := _cast(bare, pa.int64())) is not None:
        integers = np.require(whole.fill_null(0).to_numpy(), requirements="W")
        return Plain(pd.arrays.IntegerArray(integers, gaps) if gaps.any() else integers, words)
    values = plain_numbers(bare) if fractions else None
    if values is None or (codes and holds_codes(column, values)):
        return None
    return Plain(narrowest(values), words)


def plain_numbers(column: Cells) -> Floats | None:
    """Chunk by chunk, so that the numbers are still in the cache when they are checked and kept."""
    if _cast(column.slice(0, _PROBE), pa.float64()) is None:
        return None
    values, at = np.empty(len(column)), 0
    for chunk in column.chunks:
        try:
            numbers = pc.cast(chunk, pa.float64()).to_numpy(zero_copy_only=False)
        except pa.ArrowInvalid:
            return None
        if np.count_nonzero(np.isnan(numbers)) != chunk.null_count:
            return None
        values[at : at + len(numbers)] = numbers
        at += len(numbers)
    return values


def holds_codes(texts: Cells, values: Floats) -> bool:
    """Whether whole numbers would lose something: a leading zero, or digits beyond a float's."""
    if _has_fractions(values):
        return False
    suspect = pc.and_(pc.starts_with(texts, "0"), pc.greater(pc.binary_length(texts), 1))
    suspects = texts.filter(pc.or_(suspect, pa.array(np.abs(values) >= _LARGEST_WHOLE)))
    return bool(len(suspects) and pc.any(pc.match_substring_regex(suspects, "^-?[0-9]+$")).as_py())


def narrowest(values: Floats) -> Any:
    """Whole numbers as integers, so that the classes 0 and 1 keep their spelling."""
    if _has_fractions(values) or not np.fmax.reduce(np.abs(values)) < _LARGEST_WHOLE:
        return np.require(values, requirements="W")
    gaps = np.isnan(values)
    integers = np.where(gaps, 0, values).astype(np.int64)
    return pd.arrays.IntegerArray(integers, gaps) if gaps.any() else integers


def _has_fractions(values: Floats) -> bool:
    return any((part > np.floor(part)).any() for part in (values[:_PROBE], values))


def _cast(column: Cells, to: pa.DataType) -> Cells | None:
    try:
        pc.cast(column.slice(0, _PROBE), to)  # A failing cast is slow, so try a few cells first.
        return pc.cast(column, to)
    except pa.ArrowInvalid:
        return None
