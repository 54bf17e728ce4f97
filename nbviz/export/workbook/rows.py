"""The sheet that scores pasted rows: the results, then room to paste, then the working.

Pasted columns are found by their headers, so they may come in any order, and among others.
"""

from collections.abc import Sequence

from xlsxwriter.utility import xl_col_to_name

from nbviz.export.workbook.sheets import Sheet
from nbviz.export.workbook.tables import Tables
from nbviz.export.workbook.working import work_out
from nbviz.model.formulas import Formulas
from nbviz.model.scorer import Model
from nbviz.table.writer import EXCEL_ROWS

_HELP, _STATUS, _HEADER = 0, 1, 2  # The rows.
_ROW = "#"  # In a formula, stands for the number of its own row.
_SPARE_COLUMNS = 40
_MOST_ROWS, _FEWEST_ROWS, _MOST_FORMULAS = 1000, 20, 60_000


def most_columns(model: Model) -> int:
    """An upper bound, known before anything is written."""
    pieces = len(model.kinds) + len(model.settings.extras) + len(model.settings.codes) + 3
    return _SPARE_COLUMNS + pieces * (2 * len(model.names) + 5)


def write_rows(sheet: Sheet, formulas: Formulas, tables: Tables) -> None:
    model, needed = formulas.model, formulas.columns
    titles = ["prediction", *(f"P({name})" for name in model.names), "values left out"]
    left, right = len(titles), len(titles) + len(model.kinds) + _SPARE_COLUMNS - 1
    pad = _Beside(right + 2, model.names)
    first, last = xl_col_to_name(left), xl_col_to_name(right)
    pasted = f"${first}{_ROW}:${last}{_ROW}"
    headers = f"${first}${_HEADER + 1}:${last}${_HEADER + 1}"

    cells, places = {}, []
    for name in needed:  # Above its header: where the first pasted column of that name is.
        across = xl_col_to_name(pad.next)
        same = f"EXACT(LOWER(TRIM({headers})),LOWER(TRIM({across}{_HEADER + 1})))"
        from_right = f"SUMPRODUCT(MAX({same}*({right + 2}-COLUMN({headers}))))"
        sheet.formula(_STATUS, pad.next, f"{right - left + 2}-{from_right}", "working")
        place = f"${across}${_STATUS + 1}"
        places.append(place)
        value = f"INDEX({pasted},{place})"
        cells[name] = pad.cell(name, f'IFERROR(IF(ISBLANK({value}),"",{value}),"")')
    results = work_out(formulas, tables, cells, pad)
    lost = [pad.cell(f"{name} is left out", test) for name, test in results.left_out.items()]

    place_cells = f"{places[0]}:{places[-1]}"
    names = place_cells.replace(f"${_STATUS + 1}", f"${_HEADER + 1}")
    lacking = f'"No column is called "&INDEX({names},MATCH(MAX({place_cells}),{place_cells},0))&"."'
    sheet.formula(_STATUS, 0, f'IF(MAX({place_cells})>{right - left + 1},{lacking},"")', "warning")
    idle = f'OR(COUNTA({pasted})=0,$A${_STATUS + 1}<>"")'
    shown = [results.decision, *results.posteriors, f"SUM({lost[0]}:{lost[-1]})"]
    styles = ["bold", *(["probability"] * len(model.names)), "working"]
    line = [(at, f'IF({idle},"",{formula})', styles[at]) for at, formula in enumerate(shown)]
    line += [(across, formula, "working") for across, _, formula in pad.columns]
    rows = min(max(_MOST_FORMULAS // len(line), _FEWEST_ROWS), _MOST_ROWS)
    for down in range(_HEADER + 1, _HEADER + 1 + rows):
        for across, formula, style in line:
            sheet.formula(down, across, formula.replace(_ROW, str(down + 1)), style)

    advice = (
        f"Paste a table, with its header, at {first}{_HEADER + 1}. Its columns may come in any "
        f"order, as far as {last}. For more than {rows:,} rows, first fill a whole row down."
    )
    sheet.put(_HELP, 0, advice, "quiet")
    top = _HEADER + 2
    unscored = f"INDEX({first}{top}:{first}{EXCEL_ROWS},COUNTA(A{top}:A{EXCEL_ROWS})+1)"
    too_many = '"The last rows are not scored yet. Paste again after filling the formulas down."'
    sheet.formula(
        _STATUS, left, f'IF(COUNTA({unscored}:{last}{EXCEL_ROWS})>0,{too_many},"")', "warning"
    )
    for across, title in enumerate(titles):
        sheet.put(_HEADER, across, title, "class" if across else "header")
    for across, name in enumerate(needed, left):
        sheet.put(_HEADER, across, name, "word")
    for across, label, _ in pad.columns:
        sheet.put(_HEADER, across, label, "class")
    sheet.cells.set_column(0, pad.next, 15)
    sheet.cells.freeze_panes(_HEADER + 1, 1)


class _Beside:
    """The working, a column at a time, to the right of the pasted rows."""

    def __init__(self, left: int, classes: Sequence[str]) -> None:
        self.next, self._classes = left, classes
        self.columns: list[tuple[int, str, str]] = []  # Each one's place, header and formula.

    def cell(self, label: str, formula: str) -> str:
        self.columns.append((self.next, label, formula))
        self.next += 1
        return f"{xl_col_to_name(self.next - 1)}{_ROW}"

    def by_class(self, label: str, formulas: Sequence[str]) -> list[str]:
        return [cells[0] for cells in self.grid([label], [[formula] for formula in formulas])]

    def grid(self, labels: Sequence[str], formulas: Sequence[Sequence[str]]) -> list[list[str]]:
        return [
            [
                self.cell(f"{label} | {name}", formula)
                for label, formula in zip(labels, of_class, strict=True)
            ]
            for name, of_class in zip(self._classes, formulas, strict=True)
        ]
