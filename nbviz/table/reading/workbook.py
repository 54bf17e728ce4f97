"""Excel and OpenDocument workbooks."""

import io
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from nbviz.errors import InputError, Note, remedy
from nbviz.table.durations import format_duration
from nbviz.table.names import Vocabulary, loosely
from nbviz.table.reading.fields import Record
from nbviz.table.reading.grid import Grid, cells, columns_of
from nbviz.table.reading.header import HEAD_ROWS, find_header
from nbviz.table.reading.limits import check_size, check_width
from nbviz.table.reading.numbers import guess_decimal
from nbviz.table.reading.options import ReadOptions
from nbviz.table.reading.percent_cells import percent_columns
from nbviz.table.reading.sheet import Sheet
from nbviz.table.reading.sheet_xml import is_open_document, prepared
from nbviz.table.schema import Schema
from nbviz.wording import listed, suggestion

_LONGEST_ON_A_CLOCK = timedelta(days=10_000)  # As a date, that is in 1927.
# Excel counts days from here, so a duration in a date's format comes as one of its first days.
_EXCEL_ZERO, _FIRST_REAL_MOMENT = datetime(1899, 12, 31), datetime(1900, 3, 1)
# A sheet this much smaller than the fullest one is a cover, a legend or a summary.
_MINOR_SHEET = 0.25


def read_workbook(data: bytes, options: ReadOptions, schema: Schema) -> Grid:
    try:
        ready, unlisted = prepared(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(ready)) as book:
            sheets = tuple(m.name for m in book.sheets_metadata if m.typ == SheetTypeEnum.WorkSheet)
            name = _named(sheets, options.sheet) or _likeliest(book, sheets, schema)
            tells_merges = not is_open_document(data)
            sheet = book.get_sheet_by_name(name, load_merged_cells=tells_merges)
            decimal = options.decimal or _decimal_in_text(sheet)
            values = _values(sheet)
            _restore_moments(values, data, name)
            first_row, first_column = sheet.start or (0, 0)
            table = Sheet(_rows(values, decimal), top=first_row, left=first_column)
            merges = (sheet.merged_cell_ranges or []) if tells_merges else unlisted.get(name, [])
        shown_as = percent_columns(ready, name)
    except (InputError, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as problem:  # A panic in calamine is not an Exception.
        raise InputError(
            "The workbook cannot be opened: it is damaged, has a password, or is no spreadsheet. "
            "Save it again as xlsx or CSV."
        ) from problem
    strays = table.drop_strays()
    rows, top = table.rows, table.top
    if not rows:
        raise InputError(f"The sheet {listed([name])} is empty.", remedy("Choose another", "sheet"))
    skipped = max((options.header_row or 0) - 1 - top, 0)
    shown = enumerate(rows[skipped : skipped + HEAD_ROWS], top + skipped)
    header = find_header([Record(row, at, at + 1) for at, row in shown], options.header_row, schema)
    notes = [*strays, *header.notes, *table.fill(merges, header.body)]
    if len(sheets) > 1 and options.sheet is None:
        others = listed(other for other in sheets if other != name)
        advice = remedy(f"You can choose {others} instead", "sheet")
        notes = [Note(None, f"Read the sheet {listed([name])}.", remedy=advice), *notes]
    columns = columns_of(rows[header.body - top :], len(header.names))
    decided = replace(options, sheet=name, header_row=header.row, separator=None, encoding=None)
    percent = {at - table.left: scale for at, scale in shown_as.items()}
    return Grid(header.names, columns, decided, notes, sheets, decimal=decimal, percent=percent)


def _named(sheets: tuple[str, ...], wanted: str | None) -> str | None:
    if wanted is None:
        return None
    at = int(Vocabulary(sheets).match(Vocabulary([wanted]))[0])
    if at < 0 and wanted.isdecimal() and 1 <= int(wanted) <= len(sheets):
        at = int(wanted) - 1
    if at < 0:
        raise InputError(f"There is no sheet {listed([wanted])}. {suggestion(wanted, sheets)}")
    return sheets[at]


def _likeliest(book: CalamineWorkbook, sheets: tuple[str, ...], schema: Schema) -> str:
    """The first visible sheet that is not minor, among those with most of a model's columns."""
    hidden = {m.name for m in book.sheets_metadata if m.visible != SheetVisibleEnum.Visible}
    visible = [name for name in sheets if name not in hidden] or list(sheets)
    if len(visible) == 1:
        return visible[0]
    known = set(map(loosely, schema))
    sizes, hits = {}, {}
    for name in visible:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        head = sheet.to_python(nrows=HEAD_ROWS)
        filled = [sum(cell != "" for cell in row) for row in head]
        tabular = sum(count if count > 1 else count / 100 for count in filled)
        sizes[name] = tabular * sheet.height / max(len(head), 1)
        named = (known.intersection(loosely(str(cell)) for cell in row) for row in head if known)
        hits[name] = max(map(len, named), default=0)
    best = [name for name in visible if hits[name] == max(hits.values())]
    fullest = max(sizes[name] for name in best)
    return next(name for name in best if sizes[name] >= _MINOR_SHEET * fullest)


def _decimal_in_text(sheet: CalamineSheet) -> str:
    """The mark of numbers stored as text. Real numbers are written out with it too."""
    head = sheet.to_python(nrows=HEAD_ROWS)
    texts = {cell for row in head for cell in row if isinstance(cell, str)}
    return guess_decimal([cells(sorted(texts))]) or "."


def _values(sheet: CalamineSheet) -> list[list[Any]]:
    check_width(sheet.width)
    check_size(sheet.height, sheet.height * sheet.width, costly=True)
    return sheet.to_python()


def _restore_moments(values: list[list[Any]], data: bytes, name: str) -> None:
    """A clock's format may show just the time of a full date, which is no duration."""
    places = [
        (down, across)
        for down, row in enumerate(values)
        if timedelta in map(type, row)
        for across, cell in enumerate(row)
        if isinstance(cell, timedelta) and cell > _LONGEST_ON_A_CLOCK
    ]
    if places:
        with_clocks, _ = prepared(data, clocks=True)
        with CalamineWorkbook.from_filelike(io.BytesIO(with_clocks)) as book:
            moments = book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for down, across in places:
            values[down][across] = moments[down][across]


def _rows(values: list[list[Any]], decimal: str) -> list[list[str]]:
    return [
        [cell if isinstance(cell, str) else _written(cell, decimal) for cell in row]
        for row in values
    ]


def _written(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    if isinstance(cell, datetime) and _EXCEL_ZERO < cell < _FIRST_REAL_MOMENT:
        cell -= _EXCEL_ZERO
    if isinstance(cell, timedelta):
        return format_duration(cell / timedelta(days=1), 3)
    if isinstance(cell, datetime):
        return str(cell).removesuffix(" 00:00:00")
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
