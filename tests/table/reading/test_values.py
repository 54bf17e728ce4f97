"""Numbers, words, gaps and dates."""

import numpy as np
import pandas as pd
import pytest

from nbviz.table.reader import ReadOptions, read, read_table

NAN = np.nan


def table_of(cells, **options):
    rows = "".join(f'k{at % 2},"{cell}"\n' for at, cell in enumerate(cells))
    return read(f"key,x\n{rows}".encode(), ReadOptions(**options))


def said(table):
    return " ".join(note.worded("command") for note in table.notes)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,5", "2", "1.234,5"], [1.5, 2, 1234.5]),
        (["1,234.5", "2,000", "12,34,567"], [1234.5, 2000, 1234567]),
        (["1\u202f234,5", "1'000", "1 000 000"], [1234.5, 1000, 1e6]),
        (["$1,200.50", "-$3", "($4.25)", "5"], [1200.5, -3, -4.25, 5]),
        (["12,5 €", "3 €"], [12.5, 3]),
        (["12.5%", "3 %"], [12.5, 3]),
        (["0.25", "30%"], [0.25, 0.3]),
        (["5 kg", "6.5kg"], [5, 6.5]),
        (["36 months", "60 months"], [36, 60]),
        (["−2.5", "１２", "+3", "1e3", " 4\xa0"], [-2.5, 12, 3, 1000, 4]),
        (["<0.9", "≤ 5", ">100", ">= 3", "2.5"], [0.9, 5, 100, 3, 2.5]),
        (["< 0,9", "1,25", "＞７"], [0.9, 1.25, 7]),
        (["less than 5", "Greater than 90", "65+", "70 or more", "31"], [5, 90, 65, 70, 31]),
        (["<-20", "<5 kg", "6.5 kg"], [-20, 5, 6.5]),
        (["1", "inf", "-inf"], [1, np.inf, -np.inf]),
        (["1.5", "", "?", "NA", "N/A", "null", "nan", "-", "#N/A"], [1.5] + [NAN] * 8),
        (["1", "2", "3", "4", "broken"], [1, 2, 3, 4, NAN]),
    ],
)
def test_numbers(cells, expected):
    table = table_of(cells)
    assert table.schema["x"] == "number"
    np.testing.assert_array_equal(table.frame["x"].astype(float), expected)
    assert table.raw["x"].tolist() == cells


@pytest.mark.parametrize(
    "cells",
    [
        ["012", "12", "0012"],
        ["9007199254740993", "9007199254740992"],
        ["0x1F", "0x20"],
        ["2WD", "4WD"],
        ["5 kg", "6 lb"],
        ["1-5", "6-10"],
        ["1.2.10", "1.3.11"],
        ["0", "1", "2"] * 20 + ["3+"] * 4,
        ["NA", "None", "EU"],
        ["<=50", ">50"],
        ["<18", "18-40", "41-64", "65+"],
        ["AA", "Aa", "aa"],
        ["3D", "4D", "5S"],
        ["**x**", "> 5", "<=50K", "=1+1", "47 ㎡"],
        ["Call me when you can", "CALL ME WHEN YOU CAN", "two  spaces and\na line"],
    ],
)
def test_words_stay_as_typed(cells):
    column = table_of(cells).frame["x"]
    assert (column.dtype, column.tolist()) == ("str", cells)


@pytest.mark.parametrize(
    ("cells", "dtype"),
    [(["0", "1"], "int64"), (["0.0", "1.0"], "int64"), (["0", ""], "Int64"), ([".5"], "float64")],
)
def test_whole_numbers_are_integers(cells, dtype):
    frame = table_of(cells).frame
    assert frame["x"].dtype == dtype
    frame.loc[0, "x"] = 7
    assert frame["x"][0] == 7


def test_stray_words_are_listed():
    assert "'broken'" in said(table_of([*"1234", "broken"]))


def test_an_ambiguous_mark_is_noted_and_can_be_set():
    table = table_of(["1,250", "2,500"])
    assert table.frame["x"].tolist() == [1250, 2500]
    assert "--decimal" in said(table)
    assert table_of(["1,250", "2,500"], decimal=",").frame["x"].tolist() == [1.25, 2.5]
    assert read(b"a;b\n1.250;0,5\n2.500;1,25\n").frame["a"].tolist() == [1250, 2500]


def test_spellings_merge_under_the_commonest():
    cells = ["CAFÉ", "café", "cafe\u0301", " café\xa0", "ｃａｆé", "tea"]
    assert set(table_of(cells).frame["x"]) == {"café", "tea"}
    assert "--keep-case" in said(table_of(cells))
    assert set(table_of(cells, keep_case=True).frame["x"]) == {"café", "CAFÉ", "tea"}


def test_na_is_missing_among_words_only_if_the_numbers_use_it():
    from_r = b"sex,mass\nf,1\nNA,2\nm,NA\nNone,-999\n"
    assert read(from_r).frame["sex"].isna().tolist() == [False, True, False, False]
    given = read(from_r, ReadOptions(missing=("None", "-999.0"))).frame
    assert given["sex"].isna().tolist() == [False, False, False, True]
    assert given["mass"].isna().tolist() == [False, False, True, True]


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-03-04", "2024-12-25"],
        ["2024/3/4", "2024/12/25"],
        ["04/03/2024", "25/12/2024"],
        ["3/4/24", "12/25/24"],
        ["04.03.2024", "25.12.2024"],
        ["4 Mar 2024", "December 25, 2024"],
        ["04-Mar-24", "25-Dec-24"],
        ["2024年3月4日", "2024年12月25日"],
        ["2024-03-04T01:00:00+01:00", "2024-12-25 00:00"],
    ],
)
def test_dates(cells):
    table = table_of(cells)
    assert table.schema["x"] == "date"
    assert table.frame["x"].tolist() == [pd.Timestamp(2024, 3, 4), pd.Timestamp(2024, 12, 25)]


def test_an_ambiguous_date_is_noted():
    assert "month first. They do not settle" in said(table_of(["01/02/2024", "03/04/2024"]))


def test_like_notes_fold_on_a_wide_table():
    lines = [[f"c{at}" for at in range(30)], ["5 kg"] * 30, ["6 kg"] * 30]
    (note,) = read("\n".join(map(",".join, lines)).encode()).notes
    assert "29 other columns" in note.message


def test_bounds_are_noted_and_count_for_a_model_even_alone():
    assert "2 cells with a bound" in said(table_of(["<0.9", "<0.9", "1.5"]))
    assert read(b"x\n<5\n", schema={"x": "number"}).frame["x"].tolist() == [5]


def test_a_code_can_be_missing_in_one_column_only():
    data = b"age,change\n20,-1\n-1,-3\n30,NA\n-1.0,2\n40,1\n"
    table = read(data, ReadOptions(missing_in=(("age", "-1"),)))
    assert table.frame.fillna(0).to_dict("list") == {
        "age": [20, 0, 30, 0, 40],
        "change": [-1, -3, 0, 2, 1],
    }
    assert hash(table.options)
    pd.testing.assert_frame_equal(read_table(data, missing_in={"Age": [-1]}), table.frame)


def test_dates_that_lost_their_format_are_noted():
    rows = "".join(f"{45_365 + 7 * at},{30_000 + 4000 * at}\n" for at in range(6))
    (note,) = read(f"ordered,salary\n{rows}".encode()).notes
    assert note.column == "ordered"
    assert "45365 would be 2024-03-14" in note.message


def test_between_semicolons_a_point_parts_thousands_beside_a_number_in_the_hundreds():
    frame = read(b"a;b\n733;1.250\n1.389;2.500\n").frame
    assert frame.to_dict("list") == {"a": [733, 1389], "b": [1.25, 2.5]}
