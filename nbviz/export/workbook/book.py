"""The workbook's three sheets, put together."""

import io
from collections.abc import Mapping
from typing import Any

from xlsxwriter import Workbook

from nbviz.export.workbook.form import write_form
from nbviz.export.workbook.rows import write_rows
from nbviz.export.workbook.sheets import Sheet
from nbviz.export.workbook.tables import Tables
from nbviz.model.explanation import explain
from nbviz.model.formulas import Formulas, refusal
from nbviz.model.scorer import Model

_TOOL = "A workbook"


def why_no_workbook(model: Model) -> str:
    return refusal(model, _TOOL, tabulate=False)


def workbook(model: Model, row: Mapping[str, Any]) -> bytes:
    """The form starts out with `row`."""
    formulas = Formulas.of(model, _TOOL, tabulate=False)
    why = explain(model, {**dict.fromkeys(model.inputs), **row})
    with Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        form, rows, lookups = (Sheet.added(book, name) for name in ("Form", "Rows", "Tables"))
        tables = Tables(lookups, formulas)
        write_form(form, formulas, tables, why)
        write_rows(rows, formulas, tables)
    return file.getvalue()
