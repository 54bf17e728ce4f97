"""Workbooks, Parquet, ARFF and JSON."""

import io
import zipfile
from datetime import date
from decimal import Decimal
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


@pytest.mark.slow
def test_a_sheet_too_large_to_hold_is_refused_unopened():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for at in range(10_000):
            sheet.write(at, at, "a")
    with pytest.raises(InputError, match="30,000,000 cells"):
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


@pytest.mark.parametrize(
    ("period", "start"),
    [("2024-02", "2024-02-01"), ("2024Q3", "2024-07-01"), ("2024-02-03 10:15", "2024-02-03 10:15")],
)
def test_a_period_in_parquet_is_its_first_moment(period, start):
    data = pd.DataFrame({"when": [pd.Period(period), None], "x": [1, 2]}).to_parquet()
    assert read(data).frame["when"].tolist() == [pd.Timestamp(start), pd.NaT]


def test_an_interval_in_parquet_is_a_category():
    data = pd.DataFrame({"age": pd.interval_range(0, 20, 2)}).to_parquet()
    assert read(data).frame["age"].tolist() == ["(0, 10]", "(10, 20]"]


def test_parquet_keeps_what_it_declares():
    strings = {"version": ["3.1", "3.10", "3.1"], "gene": ["AA", "aa", "NA"]}
    prices = [Decimal("1.50"), Decimal("2.25"), None]
    frame = read(pd.DataFrame({**strings, "price": prices}).to_parquet()).frame
    assert frame[["version", "gene"]].to_dict("list") == strings
    assert frame["price"].fillna(0).tolist() == [1.5, 2.25, 0]


def arff(attributes, data):
    head = "".join(f"@attribute {attribute}\n" for attribute in attributes)
    return read(f"@relation r\n{head}@data\n{data}\n".encode()).frame


def test_arff_keeps_what_it_declares():
    frame = arff(["x {'?', AA, aa, NA}", "n real"], "'?',NA\n?,1\nAA,1\naa,1\nNA,1\n{1 2}")
    assert frame["x"].fillna("gap").tolist() == ["?", "gap", "AA", "aa", "NA", "?"]


@pytest.mark.parametrize(
    "line",
    [
        "1,'5% a' % it's first",
        "1 '5% a'",
        "1\t, \t'5% a',",
        "1,'5% a',{1}",
        "{0 1, 1 '5% a'} %, 0 2",
    ],
)
def test_arff_comments_and_separators(line):
    assert arff(["n real % cm", "x {b '5% a'} % c"], line).to_numpy().tolist() == [[1, "5% a"]]


@pytest.mark.parametrize("line", ["1,a,{5}", "1 a {0.5}", "{0 1, 1 a}, {5}"])
def test_arff_weights_are_refused(line):
    with pytest.raises(InputError, match="Line 5 gives its row the weight"):
        arff(["n real", "x {a}"], line)


@pytest.mark.parametrize(
    ("pattern", "cell"),
    [
        ("dd/MM/yyyy", "04/03/2024"),
        ("yyyyMMdd", "20240304"),
        ("\"yy-MM-dd'T'HH:mm\"", "24-03-04T00:00"),
        ("", "2024-03-04T00:00:00"),
    ],
)
def test_an_arff_date_has_its_declared_format(pattern, cell):
    days = arff([f"day date {pattern}"], f"{cell}\n?")["day"]
    assert days.tolist() == [pd.Timestamp(2024, 3, 4), pd.NaT]
