"""Tables as CSV or Excel bytes, in which no text can become a formula."""

import io
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nbviz.errors import InputError
from nbviz.table.names import spell
from nbviz.wording import listed

EXCEL_ROWS = 1_048_576
EXCEL_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
EXCEL_COLUMNS = 16_384
EXCEL_CHARACTERS = 32_767
_TEXT = pa.large_string()
# Spreadsheets skip leading white space before they look for a formula.
_FORMULA = r"(?s)^\s*[-=+@]."
_NUMBER = r"^\s*[-+](?:(?:[0-9][0-9.,]*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?%?|inf)\s*$"
_LARGEST_WHOLE = 10**15
# Excel counts a 29 February in 1900, so spreadsheets disagree on every date before this.
_FIRST_EXCEL_MONTH = (1900, 3)


def csv_bytes(frame: pd.DataFrame, *, verbatim: bool = False, header: bool = True) -> bytes:
    """UTF-8 CSV at full precision. Unless `verbatim`, a would-be formula gets a ' before it."""
    if frame.columns.empty:
        return b""
    alone = frame.shape[1] == 1
    lines = b""
    if header:
        names = _escaped(pa.array([str(name) for name in frame.columns], _TEXT), verbatim, alone)
        lines = (",".join(names.to_pylist()) + "\n").encode()
    if frame.empty:
        return lines
    columns = []
    for _, values in frame.items():
        numeric = values.dtype.kind in "iuf" and not alone
        columns.append(_texts(values) if numeric else _escaped(_texts(values), verbatim, alone))
    rows = pc.binary_join_element_wise(*columns, _text(","))
    whole = pc.binary_join(pa.LargeListArray.from_arrays([0, len(rows)], rows), _text("\n"))
    return b"".join([lines, whole[0].as_buffer(), b"\n"])


def xlsx_bytes(frame: pd.DataFrame) -> bytes:
    """A workbook of one sheet, in which every string is a string cell, unchanged."""
    import xlsxwriter  # The first page does not wait for it.

    if len(frame) >= EXCEL_ROWS or frame.shape[1] > EXCEL_COLUMNS:
        raise InputError(
            f"Excel holds {EXCEL_ROWS - 1:,} rows and {EXCEL_COLUMNS:,} columns, and this table "
            f"has {len(frame):,} and {frame.shape[1]:,}. Save it as CSV instead."
        )
    file = io.BytesIO()
    settings = {"in_memory": True, "remove_timezone": True, "default_date_format": "yyyy-mm-dd"}
    with xlsxwriter.Workbook(file, settings) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        clock = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        hours = book.add_format({"num_format": "[h]:mm:ss"})
        for across, (name, values) in enumerate(frame.items()):
            cells = [str(name), *values.tolist()]
            for down in [0, *(np.flatnonzero(values.notna()) + 1).tolist()]:
                if len(str(cells[down])) > EXCEL_CHARACTERS:
                    raise InputError(
                        f"Row {down:,} of {listed([name])} is longer than the "
                        f"{EXCEL_CHARACTERS:,} characters of an Excel cell. Save it as CSV instead."
                    )
                _write(sheet, down, across, cells[down], clock, hours)
    return file.getvalue()


def _write(sheet: Any, down: int, across: int, value: Any, clock: Any, hours: Any) -> None:
    if isinstance(value, bool | np.bool_):
        sheet.write_boolean(down, across, bool(value))
    elif _fits_excel(value):
        sheet.write_number(down, across, value)
    elif isinstance(value, pd.Timestamp) and (value.year, value.month) >= _FIRST_EXCEL_MONTH:
        sheet.write_datetime(down, across, value, None if value == value.normalize() else clock)
    elif isinstance(value, pd.Timedelta):
        sheet.write_number(down, across, value / pd.Timedelta(days=1), hours)
    else:
        write_text(sheet, down, across, spell(value) if isinstance(value, datetime) else str(value))


def write_text(sheet: Any, down: int, across: int, text: str, *style: Any) -> None:
    """A string cell of an XlsxWriter sheet, whatever the text looks like."""
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this string for its own rich-text markup.
        sheet.write_rich_string(down, across, text[:1], text[1:2], text[2:], *style)
    else:
        sheet.write_string(down, across, text, *style)


def _fits_excel(value: Any) -> bool:
    if isinstance(value, int | np.integer):
        return bool(abs(int(value)) < _LARGEST_WHOLE)
    return isinstance(value, float | np.floating) and bool(np.isfinite(value))


def _texts(values: pd.Series) -> pa.Array:
    plain = values if values.dtype.kind in "iuf" else values.astype("str")
    texts = pa.array(plain, from_pandas=True).cast(_TEXT).fill_null("")
    return texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts


def _escaped(texts: pa.Array, verbatim: bool, alone: bool) -> pa.Array:
    if not verbatim and pc.any(formula := pc.match_substring_regex(texts, _FORMULA)).as_py():
        formula = pc.and_not(formula, pc.match_substring_regex(texts, _NUMBER))
        texts = pc.if_else(formula, _wrapped("'", texts, ""), texts)
    # Some spreadsheets split at semicolons or tabs, which would start a new, unguarded cell.
    # A blank that is alone on its line would pass for no row at all.
    special = pc.match_substring_regex(texts, '[",;\t\r\n]' + ("|^$" if alone else ""))
    if not pc.any(special).as_py():
        return texts
    return pc.if_else(special, _wrapped('"', pc.replace_substring(texts, '"', '""'), '"'), texts)


def _wrapped(before: str, texts: pa.Array, after: str) -> pa.Array:
    return pc.binary_join_element_wise(_text(before), texts, _text(after), _text(""))


def _text(value: str) -> pa.Scalar:
    return pa.scalar(value, _TEXT)
