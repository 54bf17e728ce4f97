"""Guessing the separator from a file's first lines.

`csv.Sniffer` finds none in five files of test_a_variant_equals_its_twin_and_says_why: those with a
title, comments, a footer, R's row names, or a trailing separator in the data.
"""

import re
from collections import Counter

from nbviz.table.names import loosely
from nbviz.table.reading.fields import NO_SEPARATOR, records
from nbviz.table.reading.header import is_rule
from nbviz.table.reading.numbers import is_number
from nbviz.table.schema import MISSING_WORDS, Schema

# A tie goes to the earlier: commas turn up inside values far more often than the others.
_CANDIDATES = "\t;|,"
_COMMENT = re.compile(r"\s*(# |//|```)")
_SENTENCE_WORDS = 4
_GAPS = MISSING_WORDS | {"?"}


def guess_separator(lines: list[str], schema: Schema) -> str:
    """The mark that splits most lines into the same number of cells, if any does."""
    lines = list(filter(_may_hold_cells, lines)) or lines
    if not lines:
        return NO_SEPARATOR
    known = loosely(lines[0].strip().strip('"')) in map(loosely, schema)
    if known or (_one_column_of_numbers(lines) and "," not in lines[0]):
        return NO_SEPARATOR
    scores = {mark: _regularity(lines, mark) for mark in _CANDIDATES}
    best = max(scores, key=scores.__getitem__)
    if scores[best]:
        return best
    return " " if _spaced(lines) else NO_SEPARATOR


def _may_hold_cells(line: str) -> bool:
    return bool(line.strip()) and not _COMMENT.match(line) and not is_rule([line.strip()])


def _one_column_of_numbers(lines: list[str]) -> bool:
    values = [line.strip() for line in lines[1:]]
    return all(is_number(value) or value.lower() in _GAPS for value in values) and not any(
        mark in line for line in lines for mark in "\t;|"
    )


def _regularity(lines: list[str], mark: str) -> float:
    if not any(mark in line for line in lines):
        return 0
    parsed = list(records(lines, mark))
    widths = Counter(len(record.cells) for record in parsed if len(record.cells) > 1)
    if not widths:
        return 0
    width, count = widths.most_common(1)[0]
    share = count / len(parsed)
    if len(parsed[0].cells) > 1:
        # Quotes left inside cells show that the split went through quoted values.
        torn = sum(any('"' in cell for cell in record.cells) for record in parsed) / len(parsed)
        return share * (1 - torn / 10) * (1 if len(parsed[0].cells) == width else 0.99)
    # A first line of one cell is either a title or the header of a column of sentences.
    at = next(at for at, record in enumerate(parsed) if len(record.cells) == width)
    header = parsed[at].cells
    prose = header[1].strip() and f"{mark} " in lines[parsed[at].start]
    wordy = any(len(cell.split()) >= _SENTENCE_WORDS for row in parsed[at:] for cell in row.cells)
    below = len(parsed) - at
    if count < 2 or count < (0.95 if prose else 0.6) * below or (prose and wordy and width <= 3):
        return 0
    return share * 0.99


def _spaced(lines: list[str]) -> bool:
    """Spaces separate only a regular table with numbers, since sentences have spaces too."""
    rows = [record.cells for record in records(lines, " ")]
    widths = {len(row) for row in rows[1:]}
    if (
        len(widths) != 1
        or len(rows) < 3
        or not 2 <= len(rows[0]) <= min(widths) <= len(rows[0]) + 1
    ):
        return False
    numeric = sum(all(map(is_number, column)) for column in zip(*rows[1:], strict=True))
    return numeric >= 2 or (numeric == 1 and len(rows[0]) > 2)
