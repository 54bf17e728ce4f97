"""The form: one row's values to fill in, with each factor, the posterior and the decision."""

from collections.abc import Sequence

import numpy as np
from xlsxwriter.utility import xl_rowcol_to_cell

from nbviz.export.workbook.sheets import Sheet
from nbviz.export.workbook.tables import Tables
from nbviz.export.workbook.working import EPOCH, work_out
from nbviz.model.explanation import Explanation
from nbviz.model.formulas import Formulas
from nbviz.model.sides import Input, Presence, Values
from nbviz.table.date_parts import DatePart

_NAME, _VALUE, _NOTE, _CLASSES = 0, 1, 2, 3  # The columns.
_DECISION, _POSTERIOR, _PRIOR = 3, 4, 7  # The rows.
_LARGEST_LOG = 700  # Of a number that a cell can hold.
_HELP = (
    "Fill in the yellow cells, and leave empty what you do not know. A class's posterior is its "
    "prior times its factors, as a share of that for all classes."
)


def write_form(sheet: Sheet, formulas: Formulas, tables: Tables, why: Explanation) -> None:
    """It starts out with the row that `why` explains."""
    model = formulas.model
    parts = [model_input for model_input in formulas.inputs if model_input.part]
    typed = [*formulas.columns, *(part.name for part in parts)]
    lines = dict.fromkeys([*typed, *(term.name for term in formulas.terms)])
    rows = {name: down for down, name in enumerate(lines, _PRIOR + 1)}
    cells = {name: xl_rowcol_to_cell(rows[name], _VALUE) for name in typed}
    pad = _Below(sheet, _PRIOR + len(rows) + 3, model.names)
    results = work_out(formulas, tables, cells, pad)

    _frame(sheet, formulas)
    sheet.formula(_DECISION, _VALUE, results.decision, "title", model.names[why.decision])
    for at, posterior in enumerate(results.posteriors):
        shown = why.verdict.posterior[at, 0]
        sheet.formula(_POSTERIOR, _CLASSES + at, posterior, "probability", shown)
        prior = tables.column("", "log prior", at)
        shown = np.exp(model.log_prior[at])
        sheet.formula(
            _PRIOR, _CLASSES + at, f"IF(ISNUMBER({prior}),EXP({prior}),0)", "factor", shown
        )

    for name, down in rows.items():
        sheet.put(down, _NAME, name)
    for name in formulas.columns:
        _input(sheet, rows[name], formulas, tables, why, name)
        note = f'IF({results.left_out[name]}=1,"not recognised, so left out","")'
        sheet.formula(rows[name], _NOTE, note, "warning")
    for part in parts:
        sheet.put(rows[part.name], _VALUE, _changed_part(why, part), "number")
        sheet.put(rows[part.name], _NOTE, "if empty, it follows the date", "quiet")
    saved = {factor.column + factor.suffix: factor.log for factor in why.factors}
    softening = tables.setting("", "temperature")
    for term, logs in zip(formulas.terms, zip(*results.logs, strict=True), strict=True):
        log_factors = model.settings.tempered(saved.get(term.name, np.zeros(len(logs))))
        factors = np.exp(log_factors.clip(max=_LARGEST_LOG))
        for across, (log, shown) in enumerate(zip(logs, factors, strict=True), _CLASSES):
            factor = f"IF(ISNUMBER({log}),EXP({log}/{softening}),0)"
            sheet.formula(rows[term.name], across, factor, "factor", shown)


def _frame(sheet: Sheet, formulas: Formulas) -> None:
    model = formulas.model
    target = model.statistics.target
    sheet.put(0, _NAME, f"Predicting {target}" if target else "Predicting the class", "title")
    sheet.put(1, _NAME, _HELP, "quiet")
    sheet.put(_DECISION, _NAME, "Decision", "title")
    rule = "by the threshold" if model.settings.threshold else "by the least expected cost"
    if model.settings.threshold or model.settings.costs:
        sheet.put(_DECISION, _NOTE, rule, "quiet")
    sheet.put(_POSTERIOR, _NAME, "Posterior", "bold")
    for across, title in enumerate(["Feature", "Value", None]):
        sheet.put(_PRIOR - 1, across, title, "header")
    for across, name in enumerate(model.names, _CLASSES):
        sheet.put(_DECISION, across, name, "class")
        sheet.put(_PRIOR - 1, across, name, "class")
    sheet.put(_PRIOR, _NAME, "Prior")
    sheet.cells.set_column(_NAME, _NAME, 36)
    sheet.cells.set_column(_VALUE, _NOTE, 26)
    sheet.cells.set_column(_CLASSES, _CLASSES + len(model.names), 15)
    sheet.cells.freeze_panes(_POSTERIOR + 1, 0)
    sheet.cells.hide_gridlines(2)


def _input(
    sheet: Sheet, down: int, formulas: Formulas, tables: Tables, why: Explanation, name: str
) -> None:
    model_input = next(candidate for candidate in formulas.inputs if candidate.column == name)
    sheet.put(down, _VALUE, _starting_value(why, model_input), model_input.held)
    sides = (side for side in formulas.sides if side.input == model_input)
    side = next((side for side in sides if not isinstance(side, Presence)), None)
    if isinstance(side, Values) and (model_input.is_text or model_input.held == "number"):
        # Any other value may be typed too, as it may be given to the model.
        rule = {"validate": "list", "source": f"={tables.keys(side)[0]}", "show_error": False}
        sheet.cells.data_validation(down, _VALUE, down, _VALUE, rule)


def _starting_value(why: Explanation, model_input: Input) -> str | float | None:
    column = why.features[model_input.column]
    if column.missing[0]:
        return None
    if model_input.is_text or model_input.held == "period":
        return column.codes.vocabulary.names[0]
    value = float(column.days[0] + EPOCH if model_input.is_date else column.numbers[0])
    return None if np.isnan(value) else value


def _changed_part(why: Explanation, part: Input) -> str | None:
    """A date's weekday, month or hour, if a what-if has set it apart from the date."""
    of_date = DatePart(part.column, part.part).values(why.features[part.column]).dropna()
    given = why.features[part.name]
    names = [] if given.missing[0] else [given.codes.vocabulary.names[given.codes.codes[0]]]
    if names == of_date.tolist():
        return None
    return names[0] if names else "unknown"


class _Below:
    """The working, a line at a time, under the form."""

    def __init__(self, sheet: Sheet, top: int, classes: Sequence[str]) -> None:
        self._sheet, self._down = sheet, top
        for across, title in enumerate(["How it is worked out", None, None, *classes]):
            sheet.put(top, across, title, "class" if across >= _CLASSES else "header")

    def cell(self, label: str, formula: str) -> str:
        return self._line(label, [formula], _VALUE)[0]

    def by_class(self, label: str, formulas: Sequence[str]) -> list[str]:
        return self._line(label, formulas, _CLASSES)

    def grid(self, labels: Sequence[str], formulas: Sequence[Sequence[str]]) -> list[list[str]]:
        lines = map(self.by_class, labels, zip(*formulas, strict=True))
        return [list(of_class) for of_class in zip(*lines, strict=True)]

    def _line(self, label: str, formulas: Sequence[str], left: int) -> list[str]:
        self._down += 1
        self._sheet.put(self._down, _NAME, label, "quiet")
        for across, formula in enumerate(formulas, left):
            self._sheet.formula(
                self._down, across, formula, "log" if left == _CLASSES else "working"
            )
        return [xl_rowcol_to_cell(self._down, left + at) for at in range(len(formulas))]
