"""The lines of one cell with which reports and listings end, such as a copyright or "(4 rows)"."""

import re

from nbviz.errors import Note
from nbviz.table.reading.header import Row, is_measure, is_rule
from nbviz.table.schema import MISSING_WORDS
from nbviz.wording import counted, listed

TAIL_ROWS = 40  # A footer is looked for among these. The first ones show what the table is like.
_LONGEST = 30
FOOTER = re.compile(
    r"[#*©] |```|(sources?|notes?|totals?|数据来源|来源|备注|注)\s*[:：]"
    r"|(?P<count>\(\d+ (row|record)[^)]*\)+( affected\))?$|\d+ rows? (selected|in set))"
    r"|\(?\d+ (rows|records)\b"
    r"|(generated|exported|printed|created|downloaded)( on| by| at| from|:)|end of |page \d",
    re.IGNORECASE,
)


def footer_start(rows: list[Row], width: int) -> int:
    """Where the footer starts among a table's last rows, or else their number."""
    if len(rows) < 2:
        return len(rows)
    end = len(rows)
    while end > max(len(rows) - _LONGEST, 1) and _may_be_in_footer(rows[end - 1], width):
        end -= 1
    if width == 1:  # Every row has one cell, so only the last can be told from the others.
        end = len(rows) - 1
    elif _may_be_in_footer(rows[end - 1], width):  # The table's own rows are like that.
        return len(rows)
    above = [row[0] for row in rows[:end] if row and row[0] and not is_rule(row)]
    for at in range(end, len(rows)):
        after_gap = not any(rows[at - 1]) and all(map(any, rows[max(end - 3, 0) : end]))
        if any(rows[at]) and _is_foreign(rows[at], above, width, after_gap):
            while at > end and not any(rows[at - 1]):
                at -= 1
            return at
    return len(rows)


def footer_notes(rows: list[Row]) -> list[Note]:
    lines = [row[0] for row in rows if any(row)]
    skipped = f"Skipped {counted(len(lines), 'line')} below the table"
    return [Note(None, f"{skipped}, starting with {listed(lines[:1])}.")]


def _may_be_in_footer(row: Row, width: int) -> bool:
    """Blank, one cell, or a label and its value."""
    labelled = width > 2 and bool(row) and row[0].endswith((":", "："))
    return not any(row[2 if labelled else 1 :])


def _is_foreign(row: Row, above: list[str], width: int, after_gap: bool) -> bool:
    """Whether a line is no row that merely lacks its other cells. `above` is the first column."""
    cell = row[0]
    values = [value for value in above if value.lower() not in MISSING_WORDS]
    measures = 2 * sum(map(is_measure, values)) > len(values)
    known = FOOTER.match(cell)
    if is_rule(row) or (known and known["count"]):
        return True
    if cell in above or cell.lower() in MISSING_WORDS or (measures and is_measure(cell)):
        return False
    words, most_words = len(cell.split()), max((len(value.split()) for value in values), default=1)
    if width == 1:
        return measures and words > 2
    short = len(row) < width
    # Of two columns, the second may be the label, which new rows at the end still lack.
    if known or words > 2 * most_words or (after_gap and (short or measures or width > 2)):
        return True
    # A short line may also be a row that was cut. Then its cell is like the others.
    return short and (not cell[0].isdigit() if measures else words > most_words)
