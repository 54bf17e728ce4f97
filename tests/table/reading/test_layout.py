"""Encodings, separators and what stands round the table: each file equals its clean twin."""

import gzip

import pandas as pd
import pytest

from nbviz.errors import InputError
from nbviz.table.reader import ReadOptions, read

HEADER = "city,width,count,kept\n"
BODY = "Zürich,1.5,10,yes\nBern,2.25,20,no\nZürich,4.5,30,no\nBern,0.5,45,yes\n"
CLEAN = HEADER + BODY
TWIN = pd.DataFrame(
    {
        "city": ["Zürich", "Bern"] * 2,
        "width": [1.5, 2.25, 4.5, 0.5],
        "count": [10, 20, 30, 45],
        "kept": ["yes", "no", "no", "yes"],
    }
)
NOTED = {
    "semicolons": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", "   "),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Survey, second wave\n\n" + CLEAN,
    "padded title": "Survey,,,\nExported:,2024-01-31,,\n,,,\n" + CLEAN,
    "comments": "# by hand, in May, by us\n# second\n" + CLEAN,
    "group headings": "Place,Sizes,,Result\n" + CLEAN,
    "repeated group headings": "Place,Sizes,Sizes,Result\n" + CLEAN,
    "units": HEADER + ",cm,pieces,\n" + BODY,
    "dashes for units": HEADER + ",-,,\n" + BODY,
    "total": CLEAN + "Total,8.75,105,\n",
    "unlabelled total": CLEAN + ",8.75,105,\n",
    "footer": CLEAN + "\nSource: our own survey\n",
    "empty rows": HEADER + ",,,\n" + BODY + ",,,\n",
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator in the data": HEADER + BODY.replace("\n", ",\n"),
    "index": "," + HEADER + "".join(f"{i},{x}\n" for i, x in enumerate(BODY.splitlines())),
    "R row names": HEADER + "".join(f"{i},{x}\n" for i, x in enumerate(BODY.splitlines(), 1)),
    "header twice": HEADER + BODY.replace("no\n", "no\n" + HEADER, 1),
    "spaces before quotes": CLEAN.replace(",no", ', "no "'),
}


def frame(text, **options):
    return read(text.encode(), ReadOptions(**options)).frame


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_clean_file_has_no_notes(ending, pack):
    table = read(pack(CLEAN.replace("\n", ending).encode()))
    pd.testing.assert_frame_equal(table.frame, TWIN)
    assert table.notes == ()
    assert table.options == ReadOptions(None, 1, ",", "utf-8", ".", ())
    assert table.raw["count"].tolist() == ["10", "20", "30", "45"]


@pytest.mark.parametrize("name", NOTED)
def test_a_variant_equals_its_twin_and_says_why(name):
    table = read(NOTED[name].encode())
    pd.testing.assert_frame_equal(table.frame, TWIN)
    assert table.notes
    pd.testing.assert_frame_equal(read(NOTED[name].encode(), table.options).frame, TWIN)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_western_encodings(encoding):
    pd.testing.assert_frame_equal(read(CLEAN.encode(encoding)).frame, TWIN)


@pytest.mark.parametrize(
    ("word", "encoding"),
    [("是", "gbk"), ("青绿", "gbk"), ("Größe", "cp1252"), ("ação", "cp1252"), ("€", "cp1252")],
)
def test_short_files_in_legacy_encodings(word, encoding):
    assert read(f"a,b\n{word},1\n".encode(encoding)).frame["a"].tolist() == [word]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("名前,年齢\nたなか,1\n山田さん,2\n", "cp932"),
        ("heat,dose\n12 °C,5 µg\n13 °C,6 µg\n", "cp1252"),
        ("BMI,city\n21,Zürich\n", "utf-8"),  # A bitmap starts with BM too.
    ],
)
def test_other_scripts(text, encoding):
    cells = [line.split(",") for line in text.splitlines()]
    raw = read(text.encode(encoding)).raw
    assert [list(raw), *raw.to_numpy().tolist()] == cells


@pytest.mark.parametrize("name", ["BMI", "MZ", "ID3"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_name_that_starts_a_binary_format_is_a_name(name, encoding):
    table = read(CLEAN.replace("city", name).encode(encoding))
    pd.testing.assert_frame_equal(table.frame, TWIN.rename(columns={"city": name}))


def test_the_end_mark_of_dos_is_no_row():
    pd.testing.assert_frame_equal(frame(CLEAN + BODY + "\x1a"), frame(CLEAN + BODY))


def test_an_encoding_can_be_named():
    table = read("a,b\nда,1\n".encode("cp1251"), ReadOptions(encoding="cp1251"))
    assert table.frame["a"].tolist() == ["да"]


@pytest.mark.parametrize(
    "text",
    [
        "colour,size\nred,big\nblue,small\nred,small\n",
        "name,2019,2020\nann,5,7\nbob,6,2\ncy,1,1\n",
        "0,1,2\n5.1,3.5,1\n4.9,3,0\n4.7,3.2,1\n",
        "0,1\n1,1\n0,1\n1,0\n",
        "400,410,425,class\n0.1,0.2,0.4,a\n0.3,0.1,0.2,a\n0.2,0.2,0.1,b\n0.5,0.2,0.1,b\n",
        "spam,text\n" + "spam,win now\nham,see you\n" * 4,
        "#,name,score\n1,ann,5\n2,bob,6\n",
        "% fat,name\n1,ann\n2,bob\n",
        "kind,a,b\nx,NA,NA\ny,1,2\ny,3,4\n",
        "kind,a,b\nx,-,-\ny,1,2\ny,3,4\n",
        "kind,a,b\nx,,\ny,1,2\ny,3,4\nz,,\n",
        "name,a\nann,unknown\nbob,2\ncy,3\ndi,4\n",
        "firm,sector,a\nShell,oil,1\nBP,oil,2\nTotal,oil,3\n",
        "grade,a\ngood,1\npoor,2\naverage,3\n",
        "label,text,,,\nham,hi,,,\nspam,win,now,,\nham,yes,,,\n",
        "tags,n\na|b,1\nc|d,2\ne|f,3\n",
        "message\nhello, you\nfine\nwell, then, go\nyes\n",
        "message\nhello, you\nwell, then we go there\n",
        "price\n4,5\n5,25\n",
    ],
)
def test_no_row_is_lost_or_gained(text):
    table = read(text.encode())
    assert (table.options.header_row, len(table.frame)) == (1, text.count("\n") - 1)


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        "5.1,3.5\n4.9,3\n4.7,3.2\n",
        "a,x\nb,y\n" * 4,
        "ham\tsee you at the gate soon\n"
        + "".join(f"{label}\tmessage {n} of many\n" for n, label in enumerate(["ham", "spam"] * 3)),
    ],
)
def test_a_file_without_a_header_keeps_its_first_row(text):
    table = read(text.encode())
    assert len(table.frame) == text.count("\n")
    assert list(table.frame)[:2] == ["column 1", "column 2"]


def test_the_header_row_can_be_given():
    assert frame("a,b\nc,d\ne,f\n", header_row=2).to_dict("list") == {"c": ["e"], "d": ["f"]}
    assert frame("a,b\nc,d\n", header_row=0)["column 1"].tolist() == ["a", "c"]
    with pytest.raises(InputError, match="Row 9"):
        frame(CLEAN, header_row=9)


def test_names_are_distinct():
    assert list(frame("a,a,a (2),\nw,x,y,z\n")) == ["a", "a (3)", "a (2)", "column 4"]
    two_rows = "Left,,Right,\nlow,high,low,high\n1,2,3,4\n5,6,7,9\n"
    assert list(frame(two_rows)) == ["Left low", "Left high", "Right low", "Right high"]


def test_a_stray_quote_swallows_no_rows():
    texts = ['"Hello he said', "fine", 'a 5" disk', "bye"]
    table = read(("n\ttext\n" + "".join(f"{n}\t{t}\n" for n, t in enumerate(texts))).encode())
    assert table.frame["text"].tolist() == texts
    assert "line 2" in str(table.notes[-1])


def test_a_blank_line_is_a_row_only_inside_a_single_column():
    assert frame("a\n1\n\n3\n\n\n")["a"].tolist() == [1, pd.NA, 3]
    assert frame("a,b\n1,2\n\n3,4\n")["a"].tolist() == [1, 3]


def test_a_schema_finds_the_header_and_sets_the_types():
    schema = {"Code": "word", "width": "number", "2020": "number"}
    table = read(b"To score,today,please\ncode,width,2020\n12,wide,3\n", schema=schema)
    assert table.schema == {"code": "word", "width": "number", "2020": "number"}
    assert table.frame["code"].tolist() == ["12"]
    assert table.frame["width"].isna().all()
    texts = read(b"text\nyes, please\nno, thanks\n", schema={"text": "word"}).frame
    assert texts["text"].tolist() == ["yes, please", "no, thanks"]
    numbered = {"column 1": "word", "column 2": "word"}
    assert read(b"red,big\n", schema=numbered).frame.shape == (1, 2)


def test_short_cells_under_a_title_are_still_split():
    assert frame("Report\nk,v\na,b\nc,d\n").to_dict("list") == {"k": ["a", "c"], "v": ["b", "d"]}


@pytest.mark.parametrize(
    "rows",
    [
        'Where?,How wide?,How many?,Kept?\n"{""Id"":1}","{""Id"":2}","{""Id"":3}","{""Id"":4}"\n',
        "discrete,continuous,continuous,discrete\n,,,class\n",
        "Home town,Width of the plot,Trees on it,Still owned\nQ1,Q2,Q3,Q4\n,cm,pieces,\n",
        "string,float,int,bool\nmeta,,,target\n-,[cm],-,-\nA1,A2,A3,A4\n",
    ],
)
def test_any_run_of_rows_that_describe_the_columns_is_skipped(rows):
    table = read((HEADER + rows + BODY * 2).encode())
    pd.testing.assert_frame_equal(table.frame, pd.concat([TWIN] * 2, ignore_index=True))
    assert len(table.notes) == rows.count("\n")


@pytest.mark.parametrize(
    ("head", "body"),
    [
        ("a,b\nDo you agree?,Will you vote?\nQ1,Q2\n", "yes,no\nno,no\n"),
        ("a,b,c\nSex of the child,Home region,Seen by us\n", "f,east,no\nm,west,yes\n"),
        ("a,b\nYour age,How it ended\n", "31,well\n45,badly\n"),
    ],
)
def test_descriptions_are_found_above_few_numbers_or_none(head, body):
    assert len(frame(head + body * 4)) == 8


@pytest.mark.parametrize(
    "text",
    [
        "a,b\nrare,odd\n" + "yes,no\nno,no\n" * 4,
        "a,b\nIs it so?,spam\n" + "fine,ham\nwin,spam\n" * 4,
        "a,b,c\n<5,<1,rare\n" + "6.5,2.5,x\n7.5,3.5,y\n" * 4,
    ],
)
def test_an_unusual_first_row_is_still_data(text):
    assert len(frame(text)) == 9
