"""Workbooks, Parquet, ARFF and JSON."""

import io
import zipfile
from datetime import date
from pathlib import Path

import pandas as pd
import pytest
import xlsxwriter

from nbviz.errors import InputError
from nbviz.table.reader import ReadOptions, read

TWIN = pd.DataFrame({"code": ["012", "12"], "width": [1.234, 2.5], "class": [0, 1]})
ROWS = [list(TWIN), ["012", 1.234, 0], ["12", 2.5, 1]]


def workbook(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "default_date_format": "d/m/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 1, row)
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return file.getvalue()


def test_the_table_is_found_on_a_later_sheet_under_a_title():
    data = workbook(Cover=[["Read me"], ["Made in May"]], Data=[[], ["Survey"], [], *ROWS])
    table = read(data)
    pd.testing.assert_frame_equal(table.frame, TWIN)
    assert table.sheets == ("Cover", "Data")
    assert table.options == ReadOptions("Data", 4, None, None, ".", ())
    pd.testing.assert_frame_equal(read(data, table.options).frame, TWIN)
    assert list(read(data, ReadOptions(sheet="cover")).frame) == ["Read me"]
    with pytest.raises(InputError, match="Did you mean 'Data'"):
        read(data, ReadOptions(sheet="Date"))


def test_real_numbers_in_a_sheet_survive_decimal_commas_in_its_text():
    frame = read(workbook(A=[["a", "b", "c"], [1.234, "1,5", date(2024, 3, 4)]])).frame
    assert frame.iloc[0].tolist() == [1.234, 1.5, pd.Timestamp(2024, 3, 4)]


def test_a_sheet_too_large_to_hold_is_refused_unopened():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "a")
        sheet.write(9_999, 9_999, "b")
    with pytest.raises(InputError, match="2 GB"):
        read(file.getvalue())


def test_open_document():
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string" office:string-value="{value}"/>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in ROWS)
    files = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<table:table table:name="A">{rows}</table:table>',
    }
    pd.testing.assert_frame_equal(read(zipped(files)).frame, TWIN)


@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_a_workbook_saved_by_libreoffice_equals_its_twin(suffix):
    """Made-up rows on a second sheet, under a merged title, with one cell of =NA()."""
    twin = (
        "code,day,share,width,class\n012,2024-02-01,0.25,1.234,好\n12,2024-02-02,0.5,2.5,bad\n"
        "7,2024-02-03,0.75,,好\n7,2024-02-14,1,4,bad\n"
    )
    saved = (Path(__file__).parents[2] / "samples" / f"orders.{suffix}").read_bytes()
    pd.testing.assert_frame_equal(read(saved).frame, read(twin.encode()).frame)


@pytest.mark.parametrize(
    "data",
    [
        TWIN.to_parquet(),
        TWIN.set_axis([7, 3]).astype({"code": "category", "width": "float32"}).to_parquet(),
        TWIN.to_json(orient="records", lines=True).encode(),
        *(TWIN.to_json(orient=how).encode() for how in ("records", "columns", "split", "index")),
        b'{"count": 2, "rows": ' + TWIN.to_json(orient="records").encode() + b"}",
        zipped({"table.csv": TWIN.to_csv(index=False)}),
    ],
    ids=range(9),
)
def test_a_format_equals_its_twin(data):
    pd.testing.assert_frame_equal(read(data).frame, TWIN)


def test_nested_json_and_absent_keys():
    frame = read(b'[{"a": {"b": 1}, "c": true}, {"a": {"b": null}}]').frame
    assert frame["a.b"].tolist() == [1, pd.NA]
    assert frame["c"].fillna("gap").tolist() == ["true", "gap"]


def test_arff_dense_and_sparse():
    text = r"""% A comment
@RELATION r
@attribute 'the text' string
@attribute width REAL
@attribute class {1, 2}
@data
'it\'s, so', 1.5, 2
plain,?,1
{0 "x y"}
"""
    frame = read(text.encode()).frame
    assert frame["the text"].tolist() == ["it's, so", "plain", "x y"]
    assert frame["width"].fillna(-1).tolist() == [1.5, -1, 0]
    assert frame["class"].tolist() == ["2", "1", "1"]
