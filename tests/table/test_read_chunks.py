import gzip

import pandas as pd
import pytest

from nbviz.errors import added_up
from nbviz.table.reader import read, read_chunks

ROWS = 700


def joined(path, rows=100):
    tables, shares = zip(*read_chunks(path, rows=rows), strict=True)
    assert len(tables) > 1
    assert list(shares) == sorted(shares)
    assert shares[-1] == 1
    assert all(table.schema == tables[0].schema for table in tables)
    notes = " ".join(str(note) for table in tables for note in table.notes)
    return pd.concat([table.frame for table in tables], ignore_index=True), notes


@pytest.mark.parametrize("rows", [7, 100])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_chunks_join_to_the_whole_table(tmp_path, rows, encoding, pack):
    lines = [f'{n},5;"é {n} is said\n""over""; three\nlines";{"ab"[n % 2]}\n' for n in range(150)]
    path = tmp_path / "table"
    path.write_bytes(pack(f"Title\n\nx;text;y\n{''.join(lines)}5;;Total\n".encode(encoding)))
    frame, _ = joined(path, rows)
    assert frame["x"].tolist() == [n + 0.5 for n in range(150)]
    assert frame["text"].tolist() == [f'é {n} is said\n"over"; three\nlines' for n in range(150)]
    assert frame["y"].tolist() == ["a", "b"] * 75


def test_later_chunks_follow_the_first(tmp_path):
    path = tmp_path / "table.csv"
    early, late = "012;0,5;Red;;NA\n012;NA;Red;;f\n", "12;1.000;RED;7;NA\n" * 2
    path.write_text("code;x;colour;late;sex\n" + early * 150 + late * 200)
    frame, notes = joined(path)
    assert frame.iloc[-1, :4].tolist() == ["12", 1000, "Red", 7]
    assert frame["sex"].count() == 150
    assert "late: has no values in the first 100 rows" in notes


def test_an_accent_far_into_the_file_decides_the_encoding(tmp_path):
    path = tmp_path / "table.csv"
    path.write_bytes(b"a,b\n" + b"abcdefghi,1\n" * 100_000 + "café,2\n".encode("cp1252"))
    assert joined(path, 40_000)[0].iloc[-1].tolist() == ["café", 2]


def test_parquet(tmp_path):
    twin = pd.DataFrame({"x": [n / 7 for n in range(ROWS)], "y": ["a", "b"] * (ROWS // 2)})
    twin.to_parquet(tmp_path / "table")
    pd.testing.assert_frame_equal(joined(tmp_path / "table")[0], twin, check_exact=True)


@pytest.mark.parametrize("text", ["a,b\n1,x\n2,X\n", '[{"a": 1}, {"a": 2}]'])
def test_a_small_file_is_one_chunk(tmp_path, text):
    path = tmp_path / "table"
    path.write_text(text)
    ((table, share),) = read_chunks(path)
    assert (table.frame["a"].tolist(), share, table.notes) == ([1, 2], 1, read(path).notes)


def test_counts_in_the_notes_of_chunks_add_up_to_the_files(tmp_path):
    path = tmp_path / "table.csv"
    block = "".join(f"{n},a\n" for n in range(97)) + ",\nbroken,b\nx,y\n"
    path.write_text("x,y\n" + block * 5 + "1,a\n" * 30)
    notes = added_up(note for table, _ in read_chunks(path, rows=100) for note in table.notes)
    assert sorted(map(str, notes)) == [
        "Skipped 5 empty rows.",
        "Skipped 5 repeated headers.",
        "x: 5 cells taken as missing, for lack of a number: 'broken'.",
    ]
