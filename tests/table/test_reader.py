"""The reader's entry points, its refusals, and its laws."""

import csv
import gzip
import io
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbviz.cli import main
from nbviz.errors import InputError, NoteWarning
from nbviz.table.reader import ReadOptions, read, read_table, read_to_keep
from nbviz.table.reading import source
from nbviz.table.writer import xlsx_bytes

DATASETS = sorted((Path(__file__).parents[2] / "datasets").glob("*.csv"))
SMALL = pd.DataFrame({"a": [1.5, 2.5], "b": ["x", "y"]})
WHOLE_FILES = [
    xlsx_bytes(SMALL),
    SMALL.to_parquet(),
    gzip.compress(b"a,b\n1,x\n", mtime=0),
    b'[{"a": 1, "b": {"c": [2]}}]',
]
PIECES = [
    *'\n\n\n\r,,,;\t|"" .-%$()?#{}[]:019aé是\0',
    *["NA", "Total", "1e999", "inf", "2024-02-30", "1/2/24", " 25:00", "sep=", "1,5", " kg", "²"],
    *["@relation r\n", "@attribute a real\n", "@attribute b {", "@data\n", '{"a":', "null"],
]
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


@pytest.mark.parametrize("path", DATASETS, ids=lambda path: path.stem)
def test_the_examples_read_cleanly(path):
    table, plain = read(path), pd.read_csv(path, dtype=str, keep_default_na=False)
    pd.testing.assert_frame_equal(table.raw, plain)
    assert table.notes == ()


def test_read_table_takes_open_files_and_warns():
    for file in (io.StringIO("a;b\n1;2\n"), io.BytesIO(b"a;b\n1;2\n")):
        with pytest.warns(NoteWarning, match="semicolon"):
            assert read_table(file).to_dict("list") == {"a": [1], "b": [2]}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"a,b\n", "no rows"),
        (b"%PDF-1.7", "PDF"),
        (bytes(range(256)) * 4, "binary"),
        (b"a,b\n1,2\n3,4,5\n", "Line 3 has 3 cells"),
        (b'a,b\n1,x\n2,"cut sho', "cut short"),
        ("a,b\n1,青绿\n2,乌黑\n".encode()[:-2], "cut short"),
        (b"a," * 20_000 + b"a\n" + b"1," * 20_000 + b"1\n", "limit is 20,000"),
        *((whole[:-9], "cut short") for whole in WHOLE_FILES),
        (Path("no such file.csv"), "Cannot read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(data, message):
    with pytest.raises(InputError, match=message):
        read(data)


def test_size_limits(monkeypatch):
    monkeypatch.setattr(source, "MAX_UNPACKED", 2000)
    with pytest.raises(InputError, match="larger than the limit"):
        read(b"a\n" * 1001)
    with pytest.raises(InputError, match="unpacks to more"):
        read(gzip.compress(b"a\n" * 1001))


@pytest.mark.parametrize(
    "option", [{"header_row": -1}, {"separator": "ab"}, {"encoding": "zip"}, {"decimal": ";"}]
)
def test_bad_options(option):
    with pytest.raises(InputError):
        ReadOptions(**option)


@st.composite
def damaged(draw):
    data = bytearray(draw(st.sampled_from(WHOLE_FILES)))
    data[draw(st.integers(0, len(data) - 1))] = draw(st.integers(0, 255))
    return bytes(data)


@seeded
@given(
    st.binary()
    | damaged()
    | st.lists(st.sampled_from(PIECES), min_size=8).map("".join).map(str.encode)
)
def test_any_bytes_give_a_table_or_an_input_error(data):
    with suppress(InputError):
        table = read(data)
        assert table.frame.shape == table.raw.shape
        assert list(table.frame) == list(table.raw) == list(table.schema)
        assert table.frame.size


@seeded
@given(
    rows=st.lists(
        st.tuples(
            st.sampled_from(["red", "a,b", "c;d", 'say "x"', "e|f", "Genève", "two words"]),
            st.integers(-(10**6), 10**6).map(lambda n: n + 0.25),
            st.integers(-999, 999),
        ),
        min_size=1,
        max_size=8,
    ),
    separator=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    title=st.sampled_from([[], [["Report"]], [["Report", "", ""], []]]),
)
def test_dialects_round_trip(rows, separator, decimal, ending, quoting, encoding, title):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting)
    writer.writerows([*title, ["word", "size", "count"]])
    writer.writerows((word, str(size).replace(".", decimal), count) for word, size, count in rows)
    twin = pd.DataFrame(rows, columns=["word", "size", "count"])
    pd.testing.assert_frame_equal(read(text.getvalue().encode(encoding)).frame, twin)


def test_codes_for_a_column_that_is_not_there_are_refused():
    with pytest.raises(InputError, match=r"no column 'agee'\. Did you mean 'age'"):
        read_table(io.BytesIO(b"age,y\n1,a\n-999,b\n"), missing_in={"agee": [-999]})


@pytest.mark.parametrize(
    "command", [["evaluate"], ["report", "-o", "out.html"], ["fit", "--scorecard", "-o", "m.json"]]
)
def test_a_path_past_the_limit_is_refused_unread(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with Path("holes.csv").open("wb") as file:
        file.truncate(5 * 2**30)  # It takes no room on disk.
    assert main([*command, "holes.csv", "--target", "y"]) == 2
    assert "larger than the limit of 2 GB" in capsys.readouterr().err


def test_a_large_files_numbers_are_kept_once_and_still_come_back_as_written():
    lines = (f"{row % 97}.50,{'ab'[row % 2]},+{row}.0,{row % 13}.1e1\n" for row in range(600_000))
    content = ("x,word,y,z\n" + "".join(lines) + "Total,,,\n").encode()
    before = pa.total_allocated_bytes()
    table = read_to_keep(content, ReadOptions())
    assert pa.total_allocated_bytes() - before < 600_000 * 12  # The words take 9 bytes each.
    plain = pd.read_csv(io.BytesIO(content), dtype=str)[:-1]
    pd.testing.assert_frame_equal(table.raw, plain)
    assert table.frame["x"][1] == 1.5
