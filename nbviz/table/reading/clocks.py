"""Excel's clock formats, such as h:mm, turned into [h]:mm:ss before calamine opens a workbook.

calamine tells no cell's format or number. Under a clock's format it gives a date from 24 hours on,
and wraps a negative time round. Under [h]:mm:ss it gives the duration that the cell holds.
"""

import html
import re
import struct
from collections.abc import Mapping

_ELAPSED = 46  # The number of the built-in [h]:mm:ss.
_BUILT_IN_CLOCKS = {18, 19, 20, 21, 45, 47}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*]')

_XLSX_FORMAT = re.compile(rb"<(?:\w+:)?numFmt [^>]*>")
_XLSX_STYLE = re.compile(rb'(<(?:\w+:)?xf [^>]*?numFmtId=")(\d+)')
# Records of [MS-XLS]: Format (2.4.126), and the run of 16 or more XF (2.4.353) that follows them.
_XLS_FORMAT = re.compile(rb"\x1e\x04.\x00(..)(.)\x00([\x00\x01])", re.DOTALL)
_XLS_STYLES = re.compile(rb"(?:\xe0\x00\x14\x00.{20}){16,}", re.DOTALL)
_XF_SIZE, _XF_FORMAT_AT = 24, 6


def elapsed_xlsx(styles: bytes) -> bytes:
    """The same xl/styles.xml, with no clock."""
    codes = {}
    # Conditional formats follow the list, and may give its numbers to other codes.
    for tag in _XLSX_FORMAT.findall(styles.rpartition(b"numFmts>")[0]):
        attributes = dict(re.findall(r'(\w+)="([^"]*)"', tag.decode()))
        codes[int(attributes["numFmtId"])] = html.unescape(attributes["formatCode"])
    clocks = _clocks(codes)

    def elapsed(style: re.Match[bytes]) -> bytes:
        return b"%s%d" % (style[1], _ELAPSED) if int(style[2]) in clocks else style[0]

    return _XLSX_STYLE.sub(elapsed, styles)


def elapsed_xls(data: bytes) -> bytes:
    """The same file, with no clock."""
    if not (styles := _XLS_STYLES.search(data)):
        return data
    codes = {}
    for record in _XLS_FORMAT.finditer(data, 0, styles.start()):
        width, encoding = (2, "utf-16-le") if ord(record[3]) else (1, "latin-1")
        code = data[record.end() : record.end() + ord(record[2]) * width]
        codes[int.from_bytes(record[1], "little")] = code.decode(encoding, "replace")
    clocks, changed = _clocks(codes), bytearray(data)
    for at in range(styles.start() + _XF_FORMAT_AT, styles.end(), _XF_SIZE):
        if struct.unpack_from("<H", data, at)[0] in clocks:
            struct.pack_into("<H", changed, at, _ELAPSED)
    return bytes(changed)


def _clocks(codes: Mapping[int, str]) -> set[int]:
    """The numbers of the formats that show hours or seconds, and no year."""
    letters = {number: set(_LITERAL.sub("", code).lower()) for number, code in codes.items()}
    custom = {number for number, used in letters.items() if used & {"h", "s"} and "y" not in used}
    return custom | (_BUILT_IN_CLOCKS - codes.keys())
