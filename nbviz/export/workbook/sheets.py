"""A worksheet with the workbook's few styles."""

from dataclasses import dataclass
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell

from nbviz.table.writer import write_text

RULED_OUT = "ruled out"  # In place of a log of −∞. SUM and MAX pass over text.

_HEADER = {"bold": True, "bottom": 1, "bg_color": "#ECEAF9", "text_wrap": True, "valign": "top"}
_INPUT = {"bg_color": "#FFF8DC", "border": 1, "border_color": "#D9CFA3", "align": "left"}
_QUIET = {"font_color": "#6B7079"}
_STYLES: dict[str, dict[str, Any]] = {
    "plain": {},
    "title": {"bold": True, "font_size": 14},
    "bold": {"bold": True, "align": "left"},
    "quiet": _QUIET,
    "warning": {"font_color": "#9A5B00"},
    "header": _HEADER,
    "class": _HEADER | {"align": "right"},
    # As everywhere in nbviz, what is not certain never reads as 100% or 0%.
    "probability": {"num_format": '[>0.9995]">99.9%";[<0.0005]"<0.1%";0.0%', "align": "right"},
    "factor": {"num_format": "[=0]0;[<0.001]0.00E+00;0.000", "align": "right"},
    "log": {"num_format": "0.0000", "align": "right"},
    "working": _QUIET | {"align": "right"},
    "word": _INPUT | {"num_format": "@"},  # So that 007 and =a stay as they are typed.
    "flag": _INPUT,
    "numeral": _INPUT,
    "number": _INPUT,
    "date": _INPUT | {"num_format": "yyyy-mm-dd hh:mm"},
    "written date": _INPUT | {"num_format": "yyyy-mm-dd hh:mm"},
    "period": _INPUT | {"num_format": "@"},
    "duration": _INPUT | {"num_format": "[h]:mm:ss"},
}


@dataclass(frozen=True)
class Sheet:
    """Rows and columns count from 0."""

    cells: Any  # XlsxWriter's worksheet.
    styles: dict[str, Any]

    @classmethod
    def added(cls, book: Workbook, name: str) -> "Sheet":
        styles = {style: book.add_format(looks) for style, looks in _STYLES.items()}
        return cls(book.add_worksheet(name), styles)

    def put(self, down: int, across: int, value: str | float | None, style: str = "plain") -> None:
        if value is None:
            self.cells.write_blank(down, across, None, self.styles[style])
        elif isinstance(value, str) or value == float("-inf"):
            text = value if isinstance(value, str) else RULED_OUT
            write_text(self.cells, down, across, text, self.styles[style])
        else:
            self.cells.write_number(down, across, value, self.styles[style])

    def formula(
        self, down: int, across: int, formula: str, style: str = "plain", shown: str | float = ""
    ) -> None:
        """`shown` is for a viewer that does not calculate, such as Excel's Protected View."""
        self.cells.write_formula(down, across, f"={formula}", self.styles[style], shown)

    def cell(self, down: int, across: int) -> str:
        """Its address, as another sheet names it."""
        return f"{self.cells.name}!{xl_rowcol_to_cell(down, across, True, True)}"

    def area(self, top: int, left: int, bottom: int, right: int) -> str:
        return f"{self.cells.name}!{xl_range_abs(top, left, bottom, right)}"
