import csv
import io
import zipfile
from datetime import date, timedelta

import numpy as np
import openpyxl
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from nbviz.errors import InputError
from nbviz.table.reader import read
from nbviz.table.writer import csv_bytes, xlsx_bytes

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", '=T("a,b")', "-\n1"]
HARMLESS = ["-", "=", "-5", "+1.5e3", "-1,5", "<=50K", "a\nb", "{=1}", "<r>x</r>", "是", "012"]


def rows_of(data):
    return list(csv.reader(io.StringIO(data.decode(), newline="")))


def test_csv_guards_formulas_in_cells_and_headers():
    frame = pd.DataFrame({"=name": FORMULAS + HARMLESS})
    guarded = ["'" + cell for cell in ["=name", *FORMULAS]] + HARMLESS
    assert rows_of(csv_bytes(frame)) == [[cell] for cell in guarded]
    unguarded = csv_bytes(frame, verbatim=True, header=False)
    assert rows_of(unguarded) == [[cell] for cell in FORMULAS + HARMLESS]


def test_csv_keeps_every_digit():
    values = [1 / 3, -0.1 - 0.2, 5e-324, 1e300, -np.inf]
    written = rows_of(csv_bytes(pd.DataFrame({"x": values, "y": 0}), header=False))
    assert [float(x) for x, _ in written] == values


def test_csv_writes_each_type_and_its_gaps():
    frame = pd.DataFrame(
        {
            "n": pd.array([-1, None]),
            "x": [0.5, np.nan],
            "day": pd.to_datetime(["2024-03-04", None]),
            "mixed": ["=a", None],
            "kind": pd.Categorical(["@b", None]),
            "flag": [True, False],
        }
    ).astype({"mixed": object})
    assert csv_bytes(frame, header=False) == b"-1,0.5,2024-03-04,'=a,'@b,True\n,,,,,False\n"
    assert csv_bytes(frame[["x"]]) == b'x\n0.5\n""\n'
    assert csv_bytes(frame[["n", "x"]].head(0)) == b"n,x\n"


def test_excel_strings_stay_strings():
    texts = [*FORMULAS, *HARMLESS, "http://example.invalid"]
    data = xlsx_bytes(pd.DataFrame({"=name": texts, "x": [0.5, np.nan] + [np.inf] * 17}))
    rows = (
        CalamineWorkbook.from_filelike(io.BytesIO(data))
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert [row[0] for row in rows] == ["=name", *texts]
    assert [row[1] for row in rows[:4]] == ["x", 0.5, "", "inf"]
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        assert b"<f" not in archive.read("xl/worksheets/sheet1.xml")


@pytest.mark.parametrize("shape", [(1_048_576, 1), (1, 16_385)])
def test_excel_refuses_what_it_cannot_hold(shape):
    with pytest.raises(InputError, match="CSV"):
        xlsx_bytes(pd.DataFrame(np.zeros(shape, np.int8)))


def test_excel_never_cuts_a_long_text():
    with pytest.raises(InputError, match="32,767"):
        xlsx_bytes(pd.DataFrame({"text": ["a" * 32_768]}))


def test_a_date_that_spreadsheets_disagree_on_is_written_as_text():
    days = pd.to_datetime(["1899-12-31", "1900-01-01", "1900-02-28", "1900-03-01"])
    sheet = openpyxl.load_workbook(io.BytesIO(xlsx_bytes(pd.DataFrame({"day": days})))).active
    *early, first = (cell.value for cell in sheet["A"][1:])
    assert early == ["1899-12-31", "1900-01-01", "1900-02-28"]
    assert first == days[-1]


def test_a_tables_own_numbers_and_dates_reach_excel_as_such():
    text = (
        "code;size;day;wait;dose\n012;1.234,5;04.03.2024;36:00:00;<0,9\n12;;25.12.2024;;2\n"
        "7;NA;;0:30:00;1,5\n"
    )
    data = xlsx_bytes(read(text.encode()).spreadsheet_cells())
    rows = (
        CalamineWorkbook.from_filelike(io.BytesIO(data))
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert rows[1:] == [
        ["012", 1234.5, date(2024, 3, 4), timedelta(hours=36), "<0,9"],
        ["12", "", date(2024, 12, 25), "", 2],
        ["7", "NA", "", timedelta(minutes=30), 1.5],
    ]
