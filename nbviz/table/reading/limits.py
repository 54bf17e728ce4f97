"""How large a table may be to be held whole. Each check comes before the memory is spent."""

import numpy as np

from nbviz.errors import InputError
from nbviz.table.schema import MAX_COLUMNS

MAX_ROWS = 20_000_000
MAX_CELLS = 120_000_000
# Workbooks, JSON and ARFF pass through a Python object a cell, which costs this many times more.
_COSTLIER = 4
_BLOCK = 2**18
STREAM = "Use fewer rows, or `nbviz fit` and `nbviz predict`, which stream CSV and Parquet files."


def check_size(rows: int, cells: int, *, costly: bool = False) -> None:
    for size, most, what in ((rows, MAX_ROWS, "rows"), (cells, MAX_CELLS, "cells")):
        if size > (limit := most // _COSTLIER if costly else most):
            where = " for this format" if costly else ""
            raise InputError(
                f"The table has more than the limit of {limit:,} {what}{where}. {STREAM}"
            )


def check_width(width: int) -> None:
    if width > MAX_COLUMNS:
        raise InputError(
            f"The table has {width:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Leave some out, or check that each row is on a line of its own."
        )


def count_lines(data: bytes, start: int = 0) -> int:
    """The line ends from byte `start` on. `bytes.count` is several times slower."""
    octets = np.frombuffer(data, np.uint8)
    blocks = [octets[at : at + _BLOCK] for at in range(start, len(octets), _BLOCK)]
    ends = [end for end in b"\n\r" if end in data]
    return max(
        (sum(int(np.count_nonzero(block == end)) for block in blocks) for end in ends), default=0
    )
