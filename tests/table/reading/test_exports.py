"""Files as other systems export them. Each is read both whole and in chunks."""

import csv
import io
from datetime import date

import pandas as pd
import pytest

from nbviz.table.reader import read, read_chunks
from nbviz.table.writer import csv_bytes, xlsx_bytes


@pytest.fixture(params=["whole", "in chunks"])
def reading(request, tmp_path):
    def frame_and_notes(text, schema=None):
        path = tmp_path / "table.csv"
        path.write_bytes(text.encode())
        if request.param == "whole":
            tables = [read(path, schema=schema)]
        else:
            tables = [table for table, _ in read_chunks(path, schema=schema, rows=20)]
        notes = " ".join(str(note) for table in tables for note in table.notes)
        return pd.concat([table.frame for table in tables], ignore_index=True), notes

    return frame_and_notes


def sorted_file(cells, each=40):
    """Each cell many times in a run, so that a chunk sees only one of them."""
    file = io.StringIO()
    csv.writer(file).writerows(
        [("key", "x"), *(("k", cell) for cell in cells for _ in range(each))]
    )
    return file.getvalue()


def values(reading, cells, schema=None):
    return reading(sorted_file(cells), schema)[0]["x"].tolist()[::40]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,400.50 DR", "90.25 CR", "0.00"], [-1400.5, 90.25, 0]),
        (["90.25CR", "5.00DR"], [90.25, -5]),
        (["1200 Cr.", "350 Dr.", "7 dr"], [1200, -350, -7]),
        (["CR 12.50", "DR 1,000.00"], [12.5, -1000]),
        (["$12.50 CR", "$3.00 DB"], [12.5, -3]),
        (["12.50 EUR CR", "3.00 EUR DR"], [12.5, -3]),
        (["USD 12.50 Credit", "USD 3.00 Debit"], [12.5, -3]),
        (["12.50(Cr)", "3.00(Dr)"], [12.5, -3]),
        (["1.234,56 C", "10,00 D"], [1234.56, -10]),
        (["12.50 CR", "40.00"], [-12.5, 40]),  # An invoice marks only its credits.
        (["40.00", "12.50 CR"], [40, -12.5]),
        (["40.00", "12.50 DR"], [40, -12.5]),
        (["40.00", "12.50 CR", "3.00 DR"], [40, 12.5, -3]),
        (["36.60 C", "37.10 C", "37.5"], [36.6, 37.1, 37.5]),
        (["105 dB", "98 dB"], [105, 98]),
        (["2 dr", "4 dr"], [2, 4]),
        (["$(4.25)", "($3)", "$5"], [-4.25, -3, 5]),
        (["(4.25) €", "12.50- €", "3 €"], [-4.25, -12.5, 3]),
        (["12.50 -", "3"], [-12.5, 3]),
        (["20.5", "'-35.5", "'+4", "'-1,200.25"], [20.5, -35.5, 4, -1200.25]),
        (["'-$5.50", "$2"], [-5.5, 2]),
        (["'-5%", "'7", "`8.5"], [-5, 7, 8.5]),
        (['="12.50"', '="-3"', '="1,234.5"', "=7", '\'="2"'], [12.5, -3, 1234.5, 7, 2]),
        (['="1,5"', '="2,25"'], [1.5, 2.25]),
        (['="012"', "'034"], ["012", "034"]),
        (['="red"', "'=1+1", "'@ann", "'-ve"], ["red", "=1+1", "@ann", "-ve"]),
        (["'90s", "'-ve'", "'tis", "=A1"], ["'90s", "'-ve'", "'tis", "=A1"]),
        (["CR 101", "DR 202", "CR303"], ["CR 101", "DR 202", "CR303"]),
        (["2DR", "4DR"], ["2DR", "4DR"]),
    ],
    ids=str,
)
def test_signs_and_guards(reading, cells, expected):
    assert values(reading, cells) == expected


def test_guards_round_names_gaps_and_dates(reading):
    frame, _ = reading('="day",="n"\n' + '="2024-03-04",=""\n="2024-03-05",="2"\n' * 50)
    assert frame["day"][0] == pd.Timestamp(2024, 3, 4)
    assert frame["n"][:2].tolist() == [pd.NA, 2]


def test_what_we_guard_is_read_back():
    written = pd.DataFrame({"=name": ["-ve", "+ve", "=1+1", "@ann", "-$5", '="x"y']})
    pd.testing.assert_frame_equal(read(csv_bytes(written)).frame, written)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("04MAR2024:13:05:09", "2024-03-04 13:05:09"),
        ("04MAR24:13:05:09.25", "2024-03-04 13:05:09.25"),
        ("04mar2024 13:05", "2024-03-04 13:05"),
        ("04-MAR-24 01.05.09.000000 PM", "2024-03-04 13:05:09"),
        ("04-MAR-24 01.05.09.000000000 PM +01:00", "2024-03-04 12:05:09"),
        ("2024-03-04-13.05.09.000000", "2024-03-04 13:05:09"),
        ("04/Mar/2024:13:05:09 -0500", "2024-03-04 18:05:09"),
        ("Mar  4 2024  1:05PM", "2024-03-04 13:05"),
        ("Mar  4 2024  1:05:09:500PM", "2024-03-04 13:05:09.5"),
        ("Mon Mar  4 13:05:09 2024", "2024-03-04 13:05:09"),
        ("Mon Mar 04 13:05:09 CET 2024", "2024-03-04 12:05:09"),
        ("Mon Mar 04 13:05:09 +0000 2024", "2024-03-04 13:05:09"),
        ("Mon Mar 04 2024 13:05:09 GMT+0800 (China Standard Time)", "2024-03-04 05:05:09"),
        ("Mon, 04 Mar 2024 13:05:09 GMT", "2024-03-04 13:05:09"),
        ("Monday, March 4th, 2024 at 12:05 a.m.", "2024-03-04 00:05"),
        ("Sept. 4, 2024", "2024-09-04"),
        ("Mar-04-2024", "2024-03-04"),
        ("2024-Mar-04", "2024-03-04"),
        ("4. 3. 2024 13.05", "2024-03-04 13:05"),
        ("2024/03/04 4:28:14 AM GMT+8", "2024-03-03 20:28:14"),
        ("2024/03/04 4:28:14 PM GMT-5", "2024-03-04 21:28:14"),
        ("2024/03/04 4:28:14 PM GMT+5:30", "2024-03-04 10:58:14"),
        ("2024/03/04 4:28:14 PM EST", "2024-03-04 21:28:14"),
        ("2024/03/04 下午4:28:14 GMT+8", "2024-03-04 08:28:14"),
        ("3/14/2024 4:28 PM UTC-03:30", "2024-03-14 19:58"),
        ("2024-03-04 13:05:09 UTC", "2024-03-04 13:05:09"),
        ("2024-03-04 13:05:09,125", "2024-03-04 13:05:09.125"),
        ("2024-03-04 13:05:09 +0100 CET", "2024-03-04 12:05:09"),
        ("2024-03-04T13:05:09+01:00[Europe/Paris]", "2024-03-04 12:05:09"),
        ("2024-07-04 13:05:09 America/New_York", "2024-07-04 17:05:09"),
        ("9999-12-31 23:30 America/New_York", "9999-12-31 23:30"),
        ("20240304T130509Z", "2024-03-04 13:05:09"),
    ],
)
def test_moments(reading, cell, expected):
    assert values(reading, [cell, "2020-01-01"]) == [pd.Timestamp(expected), pd.Timestamp("2020")]


def test_a_zone_that_is_not_known_is_named(reading):
    frame, notes = reading(sorted_file(["2024/03/04 4:28 PM IST"]))
    assert frame["x"][0] == pd.Timestamp("2024-03-04 16:28")
    assert "'IST' are taken as written" in notes


@pytest.mark.parametrize(
    "cell", ["1.2.24", "Mar 4", "Mar 4 13:05", "30FEB2024", "2024-03-04 25:00", "2024-03-04 rain"]
)
def test_what_is_no_date_stays_a_word(reading, cell):
    assert values(reading, [cell, cell]) == [cell, cell]


@pytest.mark.parametrize(
    "years",
    [
        range(1945, 2005, 3),
        range(1921, 2005, 3),
        range(1925, 1960, 3),
        range(2019, 2025),
        range(2015, 2046, 3),
        [1951],
        [1955, 2024],
    ],
    ids=str,
)
@pytest.mark.parametrize("form", ["%d-%b-%y", "%m/%d/%y", "%d.%m.%y 00:00"])
def test_the_column_settles_the_century(reading, years, form):
    cells = [date(year, 3, 14).strftime(form) for year in years]
    assert values(reading, cells) == [pd.Timestamp(year, 3, 14) for year in years]


def test_the_last_rows_may_settle_the_order(reading):
    days = values(reading, ["01/02/2024", "02/02/2024", "13/02/2024"])
    assert days == [pd.Timestamp(2024, 2, day) for day in (1, 2, 13)]


def test_numbers_where_dates_are_wanted(reading):
    cells = ["45365", "45365.54524", "45365,5", "20240314", "2024-03-14", "2024", "99999"]
    times = ["00:00", "13:05:09", "12:00", "00:00", "00:00"]
    expected = [pd.Timestamp(f"2024-03-14 {time}") for time in times]
    assert values(reading, cells, {"x": "date"}) == [*expected, pd.NaT, pd.NaT]


HOMES = "home,amount,kept\n" + "rent,1.5,yes\nown,2.5,no\n" * 50
IDS = "id,amount,kept\n" + "".join(f"{n},1.5,yes\n" for n in range(100))
NAMES = "deal,amount,kept\n" + "".join(f"Big deal number {n},1.5,yes\n" for n in range(100))


@pytest.mark.parametrize("table", [HOMES, IDS, NAMES], ids=["categories", "numbers", "names"])
@pytest.mark.parametrize(
    "footer",
    [
        '\n\n"Open deals"\n"Copyright (c) Example, inc."\n"Confidential"\n',
        "\nConfidential",
        ",,\nOpen deals,,\nExample Ltd,,\n,,\n",
        "\nOpen deals\nCopyright Example, inc., 2024, and others\nExample Ltd\n",
        "\nRun by:,ann\nRows:,100\n",
        "\n" + "One more remark\n" * 25,
        "(100 rows)\n\nTime: 0.412 ms\n",
        "\n(100 rows affected)\n",
        "100 rows selected.\n",
        "This report is for the use of its addressee alone\nExample\n",
        "Total,150,\n\nOpen deals\n",
    ],
)
def test_lines_below_the_table_are_no_rows(reading, table, footer):
    frame, notes = reading(table + footer)
    pd.testing.assert_frame_equal(frame, read(table.encode()).frame)
    assert "below the table" in notes
    assert "cut short" not in notes


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (HOMES + "\nrent,,\n", 101),
        (HOMES + "mortgage,,\n", 101),
        (HOMES + "own, 2.5, no\n", 101),
        (IDS + "\n100,,\n", 101),
        (NAMES + "A small deal,,\nAnother,,\n", 102),
        ("text,label\n" + "win a prize,spam\n" * 50 + "\nsee you,\nat noon,\n", 52),
        ("text,a,b\n" + "see you,,\n" * 50 + "\nat noon,,\n", 51),
        ("n,text\n" + "1,hi\n" * 50 + '2,"Dear Ann\n\nSee you\nSource: me"\n', 51),
        ("text\n" + "see you\n" * 50 + "5 records were broken at the games\n", 51),
    ],
    ids=range(9),
)
def test_a_last_row_with_one_cell_stays(reading, text, rows):
    assert len(reading(text)[0]) == rows


@pytest.mark.parametrize("text", [HOMES + "re", IDS + "10", NAMES + "Big de"], ids=range(3))
def test_a_file_that_was_cut_is_still_noted(reading, text):
    assert "cut short" in reading(text)[1]


@pytest.mark.parametrize("times", [1, 100])
@pytest.mark.parametrize(
    ("head", "row", "foot"),
    [
        (" home | n \n------+---\n", " rent | 5\n", "(1 row)\n\n"),
        (
            "+------+---+\n| home | n |\n+------+---+\n",
            "| rent | 5 |\n",
            "+------+---+\n1 row in set\n",
        ),
        ("home,n\n----,-\n", "rent,5\n", "\n(1 rows affected)\n"),
    ],
    ids=["psql", "mysql", "sqlcmd"],
)
def test_listings(reading, head, row, foot, times):
    frame, notes = reading(head + row * times + foot)
    assert frame.to_dict("list") == {"home": ["rent"] * times, "n": [5] * times}
    assert "cut short" not in notes


def test_a_listing_of_one_column(reading):
    assert reading(" n \n---\n" + " 5\n" * 100 + "(100 rows)\n")[0]["n"].tolist() == [5] * 100


def test_lines_below_a_sheets_table():
    table = read(HOMES.encode()).frame
    sheet = pd.concat([table, pd.DataFrame({"home": [None, "Deals", "Example"]})])
    pd.testing.assert_frame_equal(read(xlsx_bytes(sheet)).frame, table)
