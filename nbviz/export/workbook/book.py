"""The workbook's three sheets, put together."""

import io
from collections.abc import Mapping
from typing import Any

from xlsxwriter import Workbook

from nbviz.errors import InputError
from nbviz.export.workbook.form import write_form
from nbviz.export.workbook.rows import most_columns, write_rows
from nbviz.export.workbook.sheets import Sheet
from nbviz.export.workbook.tables import Tables
from nbviz.model.explanation import explain
from nbviz.model.formulas import Formulas, refusal
from nbviz.model.saved import Reading
from nbviz.model.scorer import Model
from nbviz.table.writer import EXCEL_COLUMNS

_TOOL = "A workbook"


def why_no_workbook(model: Model) -> str:
    """Empty if the model can be written as one."""
    if most_columns(model) > EXCEL_COLUMNS:
        return (
            f"{len(model.kinds):,} columns and {len(model.names)} classes are too many for a "
            f"workbook, since a sheet has only {EXCEL_COLUMNS:,} columns. Use the SQL."
        )
    return refusal(model, _TOOL, tabulate=False)


def workbook(model: Model, reading: Reading, row: Mapping[str, Any]) -> bytes:
    """The form starts out with `row`."""
    if cause := why_no_workbook(model):
        raise InputError(cause)
    formulas = Formulas.of(model, reading, _TOOL)
    why = explain(model, {**dict.fromkeys(model.inputs), **row})
    with Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        form, rows, lookups = (Sheet.added(book, name) for name in ("Form", "Rows", "Tables"))
        tables = Tables(lookups, formulas)
        write_form(form, formulas, tables, why)
        write_rows(rows, formulas, tables)
    return file.getvalue()
