import io

import openpyxl
from openpyxl.formatting.rule import Rule
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.styles.numbers import NumberFormat

from nbviz.table.reader import read


def test_a_conditional_clock_with_the_number_of_another_format_changes_no_cell():
    book = openpyxl.Workbook()
    sheet = book.active
    for value in ("dose", 1.5, 2.5):
        sheet.append([value])
        sheet.cell(sheet.max_row, 1).number_format = "0.000"  # The first of its own is 164.
    clock = DifferentialStyle(numFmt=NumberFormat(164, "h:mm"))
    sheet.conditional_formatting.add("B1:B9", Rule("expression", formula=["B1>9"], dxf=clock))
    book.save(file := io.BytesIO())
    assert read(file.getvalue()).frame["dose"].tolist() == [1.5, 2.5]
