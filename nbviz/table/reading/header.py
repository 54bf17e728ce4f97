"""Finding the header among a table's first rows. In doubt, the first full row is the header.

Of a two-row header the lower row gives the names, and the upper completes blank or repeated ones.
Rows under the header that describe the columns are skipped.
"""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from nbviz.errors import InputError, Note, remedy
from nbviz.table.dates import is_date
from nbviz.table.durations import is_duration
from nbviz.table.names import loosely
from nbviz.table.reading.distinct import unguarded_cell
from nbviz.table.reading.fields import Record
from nbviz.table.reading.ledger import is_entry
from nbviz.table.reading.numbers import is_number
from nbviz.table.schema import MISSING_WORDS, Schema
from nbviz.wording import counted, listed

HEAD_ROWS = 200
_DEEPEST_HEADER = 60
_MOST_DESCRIPTIONS = 10
_EVIDENCE_ROWS = 100
_EVIDENCE_COLUMNS = 100
_COMMENT = ("#", "//", "%", "```")
_GAPS = MISSING_WORDS | {"", "?"}
_NO_UNIT = re.compile(r"[-–—:=]*|[(\[].*[)\]]|units?|单位", re.IGNORECASE)
# A question, an import code, a type or a role.
_DESCRIPTION = re.compile(
    r".*[?？]|\{.*\}|q(id)?\d+\w*|<\w+>|(u?int|float|(var)?char)[\d()]*|integer|double|real|number"
    r"|numeric|continuous|discrete|nominal|ordinal|categor(y|ical)|factor|string|str|text|object"
    r"|character|bool(ean)?|date|time|class|target|label|meta|ignore|feature|input|output|id"
    r"|response|open-ended response",
    re.IGNORECASE,
)
_GIVEN_NAME = re.compile(r"column \d+")

Row = list[str]


@dataclass(frozen=True)
class Header:
    """Column names, the header's line from 1 (0 for none), and the data's first line from 0."""

    names: list[str]
    row: int
    body: int
    notes: list[Note]


def find_header(head: list[Record], header_row: int | None, schema: Schema) -> Header:
    """The header among the first records; with a `header_row`, `head` starts at that line."""
    kept = [record for record in head if any(map(str.strip, record.cells))]
    if header_row and (not kept or kept[0].start != header_row - 1):
        raise InputError(
            f"Row {header_row:,} is empty or past the end.",
            remedy("Set the header row", "header_row"),
        )
    if not kept:
        raise InputError("The file is empty: it has no cells. Export the table again.")
    rows = [[unguarded_cell(cell.strip()) for cell in record.cells] for record in kept]
    at = 0 if header_row else None
    if header_row is None:
        at = _named_row(rows, schema)
    named = at is not None
    if at is None:
        at = _first_table_row(rows, kept)
    notes = []
    if at:
        title = next(filter(None, rows[0]))
        above = f"Skipped {counted(at, 'line')} above the table, starting with {listed([title])}."
        change = remedy("To change that, set the header row", "header_row")
        notes.append(Note(None, above, remedy=change))
    numbered = bool(schema) and all(map(_GIVEN_NAME.fullmatch, schema))
    if header_row == 0 or (not named and (numbered or _is_data(rows[at], rows[at + 1 :]))):
        advice = remedy(f"If row {kept[at].start + 1} is one, set the header row", "header_row")
        message = "There is no header, so the columns are numbered."
        notes.append(Note(None, message, remedy=None if header_row == 0 else advice))
        return Header([""] * len(rows[at]), 0, kept[at].start, notes)
    names, last = rows[at], at
    if not named and 2 * sum(map(is_number, names)) >= len(names):
        doubt = f"Row {kept[at].start + 1} holds numbers, yet seems to be the header."
        advice = remedy("If it is data, set the header row to 0", "header_row")
        notes.append(Note(None, doubt, remedy=advice))
    if at and kept[at - 1].end == kept[at].start and sum(map(bool, rows[at - 1])) > 1:
        names = _joined(rows[at - 1], names)
    while last + 1 < min(len(rows), at + _MOST_DESCRIPTIONS + 1):
        if not _describes(rows[last + 1], rows[last + 2 :]):
            break
        last += 1
        what = f"Skipped row {kept[last].start + 1}, which describes the columns"
        notes.append(Note(None, f"{what}: {listed(filter(None, rows[last]), 3)}."))
    return Header(names, kept[at].start + 1, kept[last].end, notes)


def is_seldom(copies: int, rows: int) -> bool:
    """Whether copies of the first row are few enough to be headers of files joined together."""
    return copies <= max(rows // 10, 1)


def is_rule(row: Row) -> bool:
    """Whether it is a line drawn across a listing, such as -----+-----."""
    drawn = any(stroke * 3 in cell for cell in row for stroke in "-=")
    return drawn and not "".join(row).strip("-=+:| ")


def _named_row(rows: list[Row], schema: Schema) -> int | None:
    """The row that has most of a model's column names."""
    if not schema:
        return None
    known = set(map(loosely, schema))
    best, most = None, 0
    for at, row in enumerate(rows[:_DEEPEST_HEADER]):
        cells = set(filter(None, row[:_EVIDENCE_COLUMNS]))
        hits = len(known.intersection(map(loosely, cells)))
        if hits > most and 2 * hits >= min(len(cells), len(known)):
            best, most = at, hits
    return best


def _first_table_row(rows: list[Row], kept: list[Record]) -> int:
    """The first row after titles, comments and headings that span several columns."""
    filled = [sum(map(bool, row)) for row in rows]
    full = sorted(filled)[min(len(filled) * 3 // 4, len(filled) - 1)]
    length = sorted(map(len, rows))[len(rows) * 3 // 4]
    at = 0
    while at < min(len(rows) - 1, _DEEPEST_HEADER):
        row, following = rows[at], rows[at + 1]
        if not (
            (row[0].startswith(_COMMENT) and (filled[at] < full or len(row) != length))
            or (row[0].startswith(("# ", "```")) and filled[at] == 1)
            or (filled[at] < full and _is_title(at, rows, kept, full))
            or (_spans(row, full) and _names_numbers(following, rows[at + 2 :]))
        ):
            break
        at += 1
    # A header with few names is still better than none.
    adjacent = at and kept[at - 1].end == kept[at].start and len(rows[at - 1]) == len(rows[at])
    sparse = adjacent and filled[at - 1] > 1 and not rows[at - 1][0].startswith(_COMMENT)
    return at - 1 if sparse and _is_data(rows[at], rows[at + 1 :]) else at


def _is_title(at: int, rows: list[Row], kept: list[Record], full: int) -> bool:
    row = rows[at]
    filled = sum(map(bool, row))
    if row[0].endswith((":", "：")):
        return True
    start = next(at for at, cell in enumerate(row) if cell)
    if start and filled == full - 1 and all(row[start : start + filled]):
        return False  # The corner above an index column is blank.
    if 2 * filled <= full:
        return True
    for below in range(at + 1, min(len(rows) - 1, at + 10)):
        if sum(map(bool, rows[below])) >= full:
            gap = (
                kept[below].start > kept[below - 1].end and kept[below].end == kept[below + 1].start
            )
            names = _names_numbers(rows[below], rows[below + 1 :])
            return names or (gap and not _is_data(rows[below], rows[below + 1 :]))
    return False


def _spans(row: Row, full: int) -> bool:
    return len(set(filter(None, row))) < full


def _joined(groups: Row, names: Row) -> Row:
    """Complete blank or repeated names from the headings above them."""
    groups = groups + [""] * (len(names) - len(groups))
    spread: Row = []
    for cell in groups:
        spread.append(cell or (spread[-1] if spread else ""))
    repeated = {name for name, count in Counter(names).items() if count > 1}
    return [
        heading if not name else f"{group} {name}".strip() if name in repeated else name
        for name, heading, group in zip(names, groups, spread, strict=False)
    ]


def _evidence(row: Row, below: list[Row]) -> tuple[Row, list[tuple[str, Row]]]:
    """A row's cells above columns of numbers or dates, and its others with their columns."""
    below = below[:_EVIDENCE_ROWS]
    if is_seldom(below.count(row), len(below)):
        below = [other for other in below if other != row]
    half = _EVIDENCE_COLUMNS // 2
    numeric, words = [], []
    for at in sorted({*range(len(row))[:half], *range(len(row))[-half:]}):
        values = [r[at] for r in below if at < len(r) and r[at].lower() not in _GAPS]
        known = {value: is_measure(value) for value in set(values)}
        measures = [known[value] for value in values]
        # Rows that describe the columns may still stand above the numbers.
        start = measures.index(True) if any(measures[:_MOST_DESCRIPTIONS]) else 0
        rest = measures[start:] if sum(measures) > max(start, 1) else measures
        if rest and sum(rest) >= 0.8 * len(rest):
            numeric.append(row[at])
        else:
            words.append((row[at], values))
    return numeric, words


def is_measure(cell: str) -> bool:
    return is_number(cell) or is_entry(cell) or is_date(cell) or is_duration(cell)


def _is_name(cell: str) -> bool:
    return cell.lower() not in _GAPS and not is_measure(cell)


def _names_numbers(row: Row, below: list[Row]) -> bool:
    numeric, words = _evidence(row, below)
    if not numeric or any(cell in values for cell, values in words):
        return False
    units = all(_NO_UNIT.fullmatch(cell) for cell, _ in words) and _is_units(row, numeric, words)
    return all(map(_is_name, numeric)) and not (units and not all(row))


def _is_data(row: Row, below: list[Row]) -> bool:
    if not below:
        return all(map(is_number, row))
    numeric, words = _evidence(row, below)
    if any(map(_is_name, numeric)):
        return False
    categories = [(c, values) for c, values in words if c and 2 * len(set(values)) <= len(values)]
    recurring = sum(cell in values for cell, values in words if cell)
    measures = [cell for cell in numeric if is_measure(cell)]
    if measures:
        return bool(recurring) or not _labels(measures, bool(categories), bool(words))
    others = [cell for cell, values in words if cell and cell not in values]
    sentences = bool(others) and all(len(cell.split()) > 4 for cell in others)
    alike = recurring >= max(0.8 * len(categories), 1) and len(row) > 1
    return alike and len(below) >= 5 and (sentences or recurring >= 0.8 * len(words))


def _labels(measures: Row, over_categories: bool, over_words: bool) -> bool:
    """Whether numbers are column names: positions, years, or the steps of a scale."""
    if all(map(is_date, measures)):
        return len(measures) > 2 and len(set(measures)) == len(measures)
    try:
        values = [float(cell) for cell in measures]
    except ValueError:
        return False
    steps = {round(b - a, 6) for a, b in pairwise(values)}
    whole = all(cell.isdigit() for cell in measures)
    ordered = all(step > 0 for step in steps) or all(step < 0 for step in steps)
    if over_categories:
        return len(set(values)) == len(values) and (whole or (ordered and len(values) > 2))
    if whole and ordered and all(1900 <= value <= 2100 for value in values):
        return len(values) > 1
    if len(steps) == 1 and ordered:
        return len(values) > 2 or (whole and values == [0, 1] and not over_words)
    return ordered and len(values) >= 10


def _describes(row: Row, below: list[Row]) -> bool:
    """Whether a row holds units, questions, codes, types or roles: nothing in it fits the data."""
    numeric, words = _evidence(row, below)
    if _is_units(row, numeric, words):
        return True
    if any(map(is_measure, row)) or not below:
        return False
    words = [(cell, values) for cell, values in words if cell.lower() not in _GAPS]
    if any(cell in values for cell, values in words):
        return False
    over_numbers = list(filter(_is_name, numeric))
    over_categories = [c for c, values in words if 0 < 2 * len(set(values)) <= len(values)]
    misfits = over_numbers + over_categories
    if len(misfits) >= (2 if over_numbers else 3) and len(misfits) >= len(numeric):
        return True
    descriptions = [*over_numbers, *(cell for cell, _ in words)]
    return bool(misfits) and len(row) > 1 and all(map(_DESCRIPTION.fullmatch, descriptions))


def _is_units(row: Row, numeric: Row, words: list[tuple[str, Row]]) -> bool:
    if is_rule(row):
        return True
    if not numeric or any(map(is_measure, numeric)):
        return False
    if any(cell in values for cell, values in words):
        return False
    units = {cell for cell in numeric if _is_name(cell) and not re.match(r"[<>~]", cell)}
    if all(_NO_UNIT.fullmatch(cell) for cell, _ in words):
        dashes = bool(words) and set(numeric) - {""} == {"-"}
        return dashes or (bool(units) and (bool(words) or all(numeric)))
    return len(units) >= 2 and all(map(_is_name, numeric))
