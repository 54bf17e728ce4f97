"""What must be read from a workbook's XML before calamine opens it.

calamine sets aside every cell of a sheet's rectangle, however few are filled, so one far cell can
cost gigabytes. It also tells no merged cells for OpenDocument.
"""

import html
import io
import re
import zipfile
from itertools import accumulate, chain, pairwise
from statistics import median_low

from xlsxwriter.utility import xl_cell_to_rowcol, xl_col_to_name

from nbviz.table.reading.clocks import elapsed_xls, elapsed_xlsx
from nbviz.table.reading.limits import check_size

Merge = tuple[tuple[int, int], tuple[int, int]]  # The first and the last (row, column), from 0.

# Runs of empty rows and columns are cut to these lengths, which still count as far.
_ROW_GAP, _COLUMN_GAP = 1000, 10
_SMALL_SHEET, _LARGE_SHEET = 50_000, 3_000_000
_XLSX_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
_FILLED_CELL = re.compile(rb'( r=")([A-Z]{1,3})(\d{1,7})(?="[^>]*(?<!/)>(?!</))')
_MERGE_START = re.compile(rb'(mergeCell ref=")([A-Z]{1,3})(\d{1,7})')
_MERGE_END = re.compile(rb'(mergeCell ref="\w+:)([A-Z]{1,3})(\d{1,7})')
_ODS_ROW = re.compile(
    rb'<table:table [^>]*?table:name="([^"]*)"'
    rb"|<table:table-row\b([^>]*?)(?<!/)>(.*?)</table:table-row>",
    re.DOTALL,
)
_ODS_CELL = re.compile(rb"(<table:(?:covered-)?table-cell)([^>]*)")
_ODS_VALUE = re.compile(rb"office:(?:\w+-)?value")


def is_open_document(data: bytes) -> bool:
    if not data.startswith(b"PK"):
        return False
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return "content.xml" in archive.namelist()


def prepared(data: bytes, clocks: bool = False) -> tuple[bytes, dict[str, list[Merge]]]:
    """The workbook with its far cells brought near, and the merges that calamine will not tell.

    Unless `clocks` are to stay, what is formatted as a time of day becomes a duration.
    """
    merges: dict[str, list[Merge]] = {}
    if not data.startswith(b"PK"):
        return data if clocks else elapsed_xls(data), merges
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        changed = {}
        for name in archive.namelist():
            if name == "content.xml":
                changed[name] = _compact_ods(archive.read(name), merges)
            elif name == "xl/styles.xml" and not clocks:
                if (xml := elapsed_xlsx(styles := archive.read(name))) != styles:
                    changed[name] = xml
            elif _XLSX_SHEET.fullmatch(name) and (near := _compact_xlsx(archive.read(name))):
                changed[name] = near
        if not changed:
            return data, merges
        with zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
            for name in dict.fromkeys(archive.namelist()):
                copy.writestr(name, changed.get(name) or archive.read(name))
    return file.getvalue(), merges


def _compact_xlsx(xml: bytes) -> bytes | None:
    check_size(0, cells := xml.count(b"</c>"), costly=True)
    if not _may_be_sparse(xml, cells):
        return None
    addresses = [_FILLED_CELL, _MERGE_START, _MERGE_END]
    letters, digits = set(), set()
    for cell in chain.from_iterable(address.finditer(xml) for address in addresses):
        letters.add(cell[2])
        digits.add(cell[3])
    across = {xl_cell_to_rowcol(f"{name.decode()}1")[1]: name for name in letters}
    down = set(map(int, digits))
    if not down:
        return None
    # Rows down to the table's middle stay, so that its header keeps the number that Excel shows.
    middle = median_low(down)
    rows = {row: row for row in down} | _nearer({row for row in down if row >= middle}, _ROW_GAP)
    columns = _nearer(set(across), _COLUMN_GAP)
    check_size(0, _span(set(columns.values())) * _span(set(rows.values())), costly=True)
    if max(columns.values()) == max(across) and max(rows.values()) == max(down):
        return None
    names = {name: xl_col_to_name(columns[at]).encode() for at, name in across.items()}

    def moved(cell: re.Match[bytes]) -> bytes:
        return b"%s%s%d" % (cell[1], names[cell[2]], rows[int(cell[3])])

    for address in addresses:
        xml = address.sub(moved, xml)
    return xml


def _may_be_sparse(xml: bytes, cells: int) -> bool:
    """A quick look, which counts blank cells too. The size that a sheet states may be wrong."""
    letters = max(set(re.findall(rb' r="([A-Z]+)', xml)), key=lambda n: (len(n), n), default=b"A")
    width = xl_cell_to_rowcol(f"{letters.decode()}1")[1] + 1
    digits = len(str(min(max(_SMALL_SHEET, cells), _LARGE_SHEET) // width))
    # With no row number longer than that, the rectangle is at most ten times as many cells.
    return re.search(rb' r="[A-Z]+\d{%d}' % (digits + 1), xml) is not None


def _span(places: set[int]) -> int:
    return max(places) - min(places) + 1 if places else 0


def _nearer(places: set[int], gap: int) -> dict[int, int]:
    order = sorted(places)
    steps = (min(b - a, gap + 1) for a, b in pairwise(order))
    return dict(zip(order, accumulate(steps, initial=order[0]), strict=True))


def _compact_ods(xml: bytes, merges: dict[str, list[Merge]]) -> bytes:
    """OpenDocument gives a cell no address, but says how often a row or a cell repeats."""
    sheet = ""
    down = across = width = 0
    earlier = 0  # The cells of the sheets before this one.

    def cell(match: re.Match[bytes]) -> bytes:
        nonlocal across, width
        tag, repeats = _repeated(match[2], b"columns", _COLUMN_GAP, match[2])
        if b"-spanned" in tag:
            rows, columns = _count(tag, b"rows-spanned"), _count(tag, b"columns-spanned")
            last = (down + rows - 1, across + columns - 1)
            merges.setdefault(sheet, []).append(((down, across), last))
        across += repeats
        width = max(width, across) if _ODS_VALUE.search(tag) else width
        return match[1] + tag

    def row(match: re.Match[bytes]) -> bytes:
        nonlocal sheet, down, across, width, earlier
        if match[1] is not None:
            # calamine opens all the sheets at once.
            earlier += down * width
            sheet = html.unescape(match[1].decode())
            down = width = 0
            return match[0]
        across, inner = 0, match[3]
        tag, repeats = _repeated(match[2], b"rows", _ROW_GAP, inner)
        inner = _ODS_CELL.sub(cell, inner)
        down += repeats
        check_size(down, earlier + down * width, costly=True)
        return b"<table:table-row%s>%s</table:table-row>" % (tag, inner)

    return _ODS_ROW.sub(row, xml)


def _repeated(tag: bytes, what: bytes, gap: int, content: bytes) -> tuple[bytes, int]:
    """A tag and how often it repeats, which is at most `gap` times if it has no value."""
    repeats = _count(tag, what + b"-repeated")
    if repeats <= gap or _ODS_VALUE.search(content) or b"covered-" in content:
        return tag, repeats
    return re.sub(rb'-repeated="\d+"', b'-repeated="%d"' % gap, tag), gap


def _count(tag: bytes, attribute: bytes) -> int:
    return int(tag.partition(attribute + b'="')[2].partition(b'"')[0] or 1)
