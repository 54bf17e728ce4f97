"""Durations and times of day are days, wherever they come from."""

import io
from datetime import time, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import xlsxwriter

from nbviz.table.durations import format_duration, parse_duration
from nbviz.table.features import Features
from nbviz.table.reader import read

SECONDS = [12 * 3600 + 330, 36 * 3600, 45]
WAITS = pd.DataFrame({"x": pd.to_timedelta(SECONDS, "s")})
TIMES = pd.DataFrame({"x": [time(6), time(18), time(0, 0, 45)]})


def seconds_in(table):
    column = Features.of(table)["x"]
    assert (column.type, column.full_type) == ("number", "duration")
    return (column.numbers * 86_400).tolist()


def excel(values, shown, in_1904=False):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "date_1904": in_1904}) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "x")
        sheet.write_column(1, 0, np.divide(values, 86_400), book.add_format({"num_format": shown}))
    return file.getvalue()


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("12:05:30", 43_530),
        ("100:00:00.5", 360_000.5),
        ("-0:30", -1800),
        ("12:15 AM", 900),
        ("1:30 pm", 48_600),
        ("1:23.45", 83.45),
        ("1h 30m", 5400),
        ("2 days, 4 hours", 187_200),
        ("PT1H30M", 5400),
        (str(timedelta(hours=-1)), -3600),
        (str(pd.Timedelta(hours=-25)), -90_000),
        ("12:75", np.nan),
        ("", np.nan),
    ],
)
def test_spellings(text, seconds):
    assert parse_duration(text) * 86_400 == pytest.approx(seconds, nan_ok=True)


@pytest.mark.parametrize(
    ("seconds", "text"),
    [(43_530.2, "12:05:30"), (129_600, "36:00:00"), (-1.25, "-0:00:01.25"), (3599.7, "1:00:00")],
)
def test_they_are_shown_as_people_write_them(seconds, text):
    assert format_duration(seconds / 86_400) == text


@pytest.mark.parametrize("schema", [None, {"x": "number"}, {"x": "duration"}])
@pytest.mark.parametrize(
    "data",
    [
        b"x\n12:05:30\n36:00:00\n0:00:45\n",
        b"x\n12h 5m 30s\n36h\n45s\n",
        WAITS.to_csv(index=False).encode(),
        WAITS.to_parquet(),
        excel(SECONDS, "[h]:mm:ss"),
        excel(SECONDS, "h:mm:ss"),
    ],
    ids=range(6),
)
def test_every_format_gives_the_same_days(data, schema):
    assert seconds_in(read(data, schema=schema).frame) == pytest.approx(SECONDS)


CLOCK_DAYS = [0, 0.25, 1, 1.5, 60.5, 100.25, -0.25, -1.5]


@pytest.mark.parametrize("in_1904", [False, True])
@pytest.mark.parametrize("shown", ["h:mm", 20, "mm:ss.0", "h:mm AM/PM", 'd "days" hh:mm', "[h]:mm"])
def test_a_cell_formatted_as_a_clock_is_its_duration(shown, in_1904):
    seconds = [days * 86_400 for days in CLOCK_DAYS]
    assert seconds_in(read(excel(seconds, shown, in_1904)).frame) == pytest.approx(seconds)


def test_clocks_in_old_excel():
    """CLOCK_DAYS in four formats, and full dates shown as hh:mm, saved by LibreOffice."""
    frame = read(Path(__file__).parents[1] / "samples" / "clocks-1904.xls").frame
    for name in ("clock", "elapsed", "lap", "built in"):
        assert (frame[name] / pd.Timedelta(days=1)).tolist() == CLOCK_DAYS
    assert frame["stamp"][0] == pd.Timestamp("2023-03-15 06:00")


def test_a_date_that_shows_only_its_time_stays_a_date():
    frame = read(excel([45_000.25 * 86_400], "h:mm")).frame
    assert frame["x"].tolist() == [pd.Timestamp("2023-03-15 06:00")]


def test_frames_give_the_same_days():
    for frame in (WAITS, WAITS.astype(object), WAITS.astype(str), pa.table(WAITS)):
        assert seconds_in(frame) == pytest.approx(SECONDS)
    arrow = pa.table(TIMES).to_pandas(types_mapper=pd.ArrowDtype)
    for frame in (TIMES, arrow, read(TIMES.to_parquet()).frame):
        assert seconds_in(frame) == pytest.approx([21_600, 64_800, 45])


def test_a_model_that_knows_them_as_words_keeps_them_so():
    frame = read(b"x\n08:00\n12:00\n", schema={"x": "word"}).frame
    column = Features.of(frame).typed({"x": "word"})["x"]
    assert (column.type, column.codes.vocabulary.names) == ("word", ("08:00", "12:00"))
