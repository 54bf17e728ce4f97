"""Taking out what is not data: empty rows, totals, footers, repeated headers, index columns."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbviz.arrays import Ints, Mask
from nbviz.errors import Count, Note
from nbviz.table.reading.distinct import among, trimmed
from nbviz.table.reading.footer import FOOTER, TAIL_ROWS, footer_notes, footer_start
from nbviz.table.reading.grid import ALWAYS_MISSING, TEXT, Cells, Grid, first_bytes
from nbviz.table.reading.header import is_seldom
from nbviz.table.reading.numbers import is_number
from nbviz.table.reading.plain import plain_numbers
from nbviz.table.reading.spellings import tidy
from nbviz.wording import counted, listed

_TOTAL = re.compile(
    r"((grand |sub-?)?totals?|sum|summe|gesamt|totaal|totale|итого|合计|总计|合計|總計|小计)"
    r"\s*(\(.*\))?\s*[:：]?",
    re.IGNORECASE,
)
_AVERAGE = re.compile(r"(average|mean|avg|median|count|min|max|平均值?)\s*[:：]?", re.IGNORECASE)
_NO_NAME = re.compile(r"|Unnamed: \d+|__index_level_\d+__")
_MOST_TOTALS = 10
_FOOTER_COLUMNS = 20  # The first ones nearly always show that there is no footer.


def without_extra_rows(grid: Grid, *, last: bool = True) -> Grid:
    """The grid without empty rows and repeated headers, and if `last` without what ends it."""
    columns, notes = grid.columns, list(grid.notes)
    if not grid.typed_by_hand or len(columns) < 2:
        return grid
    if last:
        columns, skipped = _without_footer(columns)
        notes += skipped
    extras = {"empty row": [""] * len(columns)}
    if any(grid.names):
        extras["repeated header"] = grid.names
    for what, cells in extras.items():
        rows = _rows_equal(columns, cells)
        if len(rows) and (what == "empty row" or _only_there(columns, cells, len(rows))):
            keep = np.ones(len(columns[0]), bool)
            keep[rows] = False
            columns = [column.filter(keep) for column in columns]
            notes.append(Count("Skipped {count}.", what, len(rows)).note(None))
    for _ in range(_MOST_TOTALS if last else 0):
        label = _closing_label(columns)
        if label is None:
            break
        columns = [column.slice(0, len(column) - 1) for column in columns]
        notes.append(Note(None, f"Skipped a total or footer at the end: {listed([label])}."))
    return replace(grid, columns=columns, notes=notes)


def choose_columns(grid: Grid) -> tuple[dict[str, int], list[Note]]:
    """A distinct name and the position of each column worth keeping."""
    names = ["" if _NO_NAME.fullmatch(name) else name for name in map(tidy, grid.names)]
    notes = []
    empty = {at for at, name in enumerate(names) if not name and is_empty(grid.columns[at])}
    if empty:
        notes.append(Note(None, f"Skipped {counted(len(empty), 'empty column')} with no name."))
    kept = [at for at in range(len(names)) if at not in empty]
    named = any(names)
    if named and not names[kept[0]] and _is_index(grid.columns[kept[0]]):
        notes.append(Note(None, "Skipped the first column, which only numbers the rows."))
        del kept[0]
    taken, chosen = set(names), {}
    renamed, numbered = list[str](), list[str]()
    copies: Counter[str] = Counter()
    for place, at in enumerate(kept, 1):
        name = stem = names[at] or f"column {place}"
        while name in chosen or (name != names[at] and name in taken):
            copies[stem] += 1
            name = f"{stem} ({copies[stem] + 1})"
        if name != names[at]:
            (renamed if names[at] else numbered).append(name)
        chosen[name] = at
    if renamed:
        notes.append(Note(None, f"Repeated column names became {listed(renamed)}."))
    if numbered and named:
        notes.append(Note(None, f"Columns with no name became {listed(numbered)}."))
    return chosen, notes


def is_empty(column: Cells) -> bool:
    if len(column) and column[0].as_py().strip() not in ALWAYS_MISSING:
        return False
    return bool(among(trimmed(pc.unique(column)), ALWAYS_MISSING).all())


def _without_footer(columns: list[Cells]) -> tuple[list[Cells], list[Note]]:
    """A footer whose rows are as long as the table's, as a spreadsheet has or saves them."""
    top = max(len(columns[0]) - TAIL_ROWS, 0)
    tail = [column.slice(top).to_pylist() for column in columns[:_FOOTER_COLUMNS]]
    rows = [[cell.strip() for cell in row] for row in zip(*tail, strict=True)]
    at = footer_start(rows, len(tail))
    if at == len(rows) or not all(is_empty(column.slice(top + at)) for column in columns[2:]):
        return columns, []
    return [column.slice(0, top + at) for column in columns], footer_notes(rows[at:])


def _rows_equal(columns: list[Cells], cells: list[str]) -> Ints:
    """The rows that hold just these cells. Each column narrows what the next has to check."""
    first, _ = first_bytes(columns[0])
    start = cells[0].encode()[0] if cells[0] else 0
    rows = np.flatnonzero((first == start) | (first <= ord(" ")))
    for column, cell in zip(columns, cells, strict=True):
        if not len(rows):
            break
        rows = rows[_equal(column.take(rows), cell)]
    return rows


def _equal(column: Cells, cell: str) -> Mask:
    return np.asarray(pc.equal(pc.utf8_trim_whitespace(column), pa.scalar(cell, TEXT)))


def _only_there(columns: list[Cells], names: list[str], count: int) -> bool:
    """Under the header 0,1 the row 0,1 is data. A real name is no value in other rows."""
    if not is_seldom(count, len(columns[0])) and not any(map(_mostly_numbers, columns)):
        return False
    pairs = zip(columns, names, strict=True)
    return any(not is_number(name) and _equal(cells, name).sum() == count for cells, name in pairs)


def _mostly_numbers(column: Cells) -> bool:
    start = column.slice(0, 20).to_pylist()
    return 2 * sum(map(is_number, start)) > len(start)


def _closing_label(columns: list[Cells]) -> str | None:
    """What the last row calls itself, if it is a total or a footer."""
    rows = len(columns[0])
    if rows < 2:
        return None
    row = [column[rows - 1].as_py().strip() for column in columns]
    filled = [(at, cell) for at, cell in enumerate(row) if cell not in ("", "-")]
    # A label that is merged over several cells counts once.
    words = list({cell: (at, cell) for at, cell in filled if not is_number(cell)}.values())
    if len({cell for _, cell in filled}) == 1 and FOOTER.match(filled[0][1]):
        return str(filled[0][1])
    if not words:
        return ", ".join(row) if 2 <= len(filled) < len(row) and _sums(columns, filled) else None
    at, label = words[0]
    summary = _TOTAL.fullmatch(label) or (_AVERAGE.fullmatch(label) and len(filled) < len(row))
    if summary and len(words) == 1 and _equal(columns[at], label).sum() == 1:
        return str(label)
    return None


def _sums(columns: list[Cells], filled: list[tuple[int, str]]) -> bool:
    for at, _ in filled:
        values = plain_numbers(columns[at])
        if values is None or not np.isfinite(values).all() or np.abs(values).max() > 1e100:
            return False
        if np.count_nonzero(values) < 4 or not np.isclose(values[:-1].sum(), values[-1], 1e-9, 0):
            return False
    return True


def _is_index(column: Cells) -> bool:
    if not pc.all(pc.utf8_is_decimal(trimmed(column))).as_py():
        return False
    return bool(pc.count_distinct(column).as_py() == len(column))
