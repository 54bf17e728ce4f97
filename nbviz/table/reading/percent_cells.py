"""Which columns of a sheet are shown as percentages. calamine tells values, but not formats."""

import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from xml.etree import ElementTree
from zipfile import ZipFile

from xlsxwriter.utility import xl_cell_to_rowcol

from nbviz.table.reading.notation import Percent
from nbviz.table.reading.sheet_xml import is_open_document

_ROWS = 500
_BUILT_IN = {"9": "0%", "10": "0.00%"}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')

Shown = Iterator[tuple[int, Percent | None]]  # For each number: its column, and how it is shown.


def percent_columns(data: bytes, sheet: str) -> dict[int, Percent]:
    """By position from 0, as most of a column's first numbers are shown. Only xlsx and ods tell."""
    if not data.startswith(b"PK"):
        return {}
    tallies = defaultdict[int, Counter[Percent | None]](Counter)
    with ZipFile(io.BytesIO(data)) as archive:
        cells = _ods_cells if is_open_document(data) else _xlsx_cells
        for column, shown in cells(archive, sheet):
            tallies[column][shown] += 1
    return {at: usual for at, tally in tallies.items() if (usual := tally.most_common(1)[0][0])}


def _xlsx_cells(archive: ZipFile, sheet: str) -> Shown:
    if "xl/styles.xml" not in archive.namelist():
        return
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes = _BUILT_IN | {
        element.get("numFmtId"): element.get("formatCode", "")
        for element in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    by_style = {
        str(at): _shown_by(codes.get(style.get("numFmtId"), ""))
        for at, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    }
    if not any(by_style.values()):
        return
    with archive.open(_path_of(archive, sheet)) as file:
        rows = (
            element for _, element in ElementTree.iterparse(file) if element.tag.endswith("}row")
        )
        for row in islice(rows, _ROWS):
            column = -1
            for cell in row:
                address = cell.get("r")
                column = xl_cell_to_rowcol(address)[1] if address else column + 1
                if cell.get("t", "n") == "n" and cell.findtext("{*}v"):
                    yield column, by_style.get(cell.get("s", "0"))


def _shown_by(code: str) -> Percent | None:
    """A sign in quotation marks is only written after the number. A bare one multiplies it."""
    if "%" not in code:
        return None
    return "share" if "%" in _LITERAL.sub("", code) else "points"


def _path_of(archive: ZipFile, sheet: str) -> str:
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    link = next(_attribute(s, "id") for s in book.iterfind(".//{*}sheet") if s.get("name") == sheet)
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(relation.attrib["Target"] for relation in links if relation.get("Id") == link)
    return "xl/" + target.removeprefix("/").removeprefix("xl/")


def _ods_cells(archive: ZipFile, sheet: str) -> Shown:
    content = archive.read("content.xml")
    if b'"percentage"' not in content:
        return
    for row in islice(_ods_rows(content, sheet), _ROWS):
        start = 0
        for cell in row:
            stop = start + int(_attribute(cell, "number-columns-repeated") or 1)
            held = _attribute(cell, "value-type")
            if held in ("float", "percentage"):
                for column in range(start, stop):
                    yield column, "share" if held == "percentage" else None
            start = stop


def _ods_rows(content: bytes, sheet: str) -> Iterator[ElementTree.Element]:
    inside = False
    for event, element in ElementTree.iterparse(io.BytesIO(content), ("start", "end")):
        if event == "start" and element.tag.endswith("}table"):
            inside = _attribute(element, "name") == sheet
        elif event == "end" and element.tag.endswith("}table-row"):
            if inside:
                yield element
            element.clear()


def _attribute(element: ElementTree.Element, name: str) -> str:
    """In any namespace."""
    return next((value for key, value in element.items() if key.endswith("}" + name)), "")
