"""Merged cells, and cells far from a sheet's table."""

import io
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from nbviz.errors import InputError
from nbviz.table.reader import ReadOptions, read

ROWS = [["a", 1, 2], ["a", 3, 3], ["b", 5, 6], ["b", 7, 6]]


def xlsx(more):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([["class", "x", "y"], *ROWS], 2):
            sheet.write_row(at, 1, row)
        more(sheet, book.add_format({"bold": True}))
    return file.getvalue()


def ods(*rows):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml", f'<table:table table:name="A">{"".join(rows)}</table:table>'
        )
    return file.getvalue()


def row(*cells, times=1):
    return (
        f'<table:table-row table:number-rows-repeated="{times}">{"".join(cells)}</table:table-row>'
    )


def cell(value=None, **numbers):
    more = "".join(f' table:number-{name.replace("_", "-")}="{n}"' for name, n in numbers.items())
    held = "" if value is None else f' office:value-type="string" office:string-value="{value}"'
    return f"<table:table-cell{held}{more}/>"


def test_a_merged_value_fills_its_range_but_a_caption_does_not():
    def merge(sheet, style):
        merges = {"B1:D1": "Title", "B4:B5": "a", "B6:B7": "b", "C5:D5": 3, "D6:D7": 6}
        for where, value in {**merges, "B8:C8": "Total", "B9:D9": "Source: us"}.items():
            sheet.merge_range(where, value, style)
        sheet.write("D8", 17)

    table = read(xlsx(merge))
    assert (list(table.frame), table.frame.to_numpy().tolist()) == (["class", "x", "y"], ROWS)
    assert "Filled 5 ranges" in " ".join(map(str, table.notes))


@pytest.mark.parametrize("left", [0, 30])
def test_merges_move_with_their_cells_and_the_header_keeps_its_number(left):
    file, labels = io.BytesIO(), [label for label in "abcd" for _ in range(5)]
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "Title")
        sheet.write_row(1501, left, ["class", "x", "y"])
        for at, label in enumerate(labels):
            down = 1502 + at + 3000 * (at >= 15)  # The last label stands far below the others.
            sheet.write_row(down, left + 1, [at, at % 3])
            if at % 5 == 0:
                sheet.merge_range(down, left, down + 4, left, label)
        sheet.write("XFD900000", "stray")
    for options in (ReadOptions(), ReadOptions(header_row=1502)):
        table = read(file.getvalue(), options)
        assert (table.frame["class"].tolist(), table.options.header_row) == (labels, 1502)


def test_merges_in_old_excel():
    """ROWS with the same merges, saved by xlwt."""
    table = read(Path(__file__).parents[2] / "samples" / "cases" / "merged-cells-xls" / "train.xls")
    assert table.frame.to_numpy().tolist() == ROWS


def test_merges_and_a_far_cell_in_open_document():
    covered = "<table:covered-table-cell/>"
    table = read(
        ods(
            row(cell(), times=2),
            row(cell(), cell("class"), cell("x"), cell("y"), cell(columns_repeated=1020)),
            row(cell(), cell("a", rows_spanned=2), cell(1), cell(2)),
            row(cell(), covered, cell(3, columns_spanned=2), covered),
            row(cell(), cell("b", rows_spanned=2), cell(5), cell(6, rows_spanned=2)),
            row(cell(), covered, cell(7), covered),
            row(cell(columns_repeated=1024), times=1_000_000),
            row(cell(columns_repeated=1000), cell("stray")),
        )
    )
    assert table.frame.to_numpy().tolist() == ROWS
    assert "'stray'" in str(table.notes[0])


def test_repeats_in_open_document_count_towards_the_limit():
    with pytest.raises(InputError, match="cells"):
        read(ods(row(cell("a", columns_repeated=1000), times=1_000_000)))


@pytest.mark.parametrize("where", ["XFD1048576", "C900000", "XFD4", "H1", "H9", "B40"])
@pytest.mark.parametrize("value", ["stray", " ", None])
def test_a_far_cell_is_skipped(where, value):
    data = xlsx(lambda sheet, style: sheet.write(where, value, style))
    table = read(data)
    assert table.frame.to_numpy().tolist() == ROWS
    said = ["Skipped 1 cell far from the table: 'stray'."] if value == "stray" else []
    assert list(map(str, table.notes)) == said
    assert read(data, ReadOptions(header_row=3)).frame.equals(table.frame)


def test_a_far_row_of_data_is_kept():
    table = read(xlsx(lambda sheet, _: sheet.write_row("B500", ["c", 8, 9])))
    assert table.frame.to_numpy().tolist() == [*ROWS, ["c", 8, 9]]
