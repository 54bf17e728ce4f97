"""Reading the user's columns as the model reads them, in SQL.

A loader may give a column any type, so every cell is first taken as text. What the query cannot be
sure to read as the model does stops it with an error.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from sqlglot import exp

from nbviz.export.sql.cells import Cells
from nbviz.export.sql.dialects import Dialect
from nbviz.export.sql.syntax import Expression, among, case, divided, double, filled, number, text
from nbviz.export.sql.words import Words
from nbviz.model.formulas import Formulas
from nbviz.model.other_rows import Reader
from nbviz.model.sides import Input, Values
from nbviz.table.columns import LARGEST
from nbviz.table.matching import FALSE_WORDS, TRUE_WORDS

STEPS = ("cells", "tidied", "parsed", "inputs")
Step = Callable[[Expression], Expression]

_HOUR, _DAY = 3600, 86_400


@dataclass(frozen=True)
class Inputs:
    formulas: Formulas
    dialect: Dialect

    @cached_property
    def categories(self) -> dict[Input, dict[str, int]]:
        """For each column of words, its categories' numbers, from 1."""
        numbered = {each: dict[str, int]() for each in self.formulas.inputs if each.is_text}
        for side in self.formulas.sides:
            if isinstance(side, Values) and (known := numbered.get(side.input)) is not None:
                for key in (key for step in side.keys for key in step):
                    known.setdefault(str(key), len(known) + 1)
        return numbered

    def reader(self, model_input: Input) -> list[Step]:
        """A function for each of the `STEPS`. The last gives a number, or NULL if it is missing."""
        cells = Cells(model_input.column, self.dialect)
        missing = self.formulas.missing_words(model_input)
        if model_input.is_text:
            words = Words(cells, self.categories[model_input], missing)
            return [words.text, words.tidied, words.numbered, lambda value: value]
        amounts = _Amounts(
            cells,
            model_input,
            missing_words=[word for word in missing if any(map(str.isdigit, word))],
            missing_numbers=self.formulas.missing_numbers(model_input),
            is_flag=model_input.column in self._flags,
            points_group=model_input.column in self._grouped_by_points,
        )
        return [amounts.text, amounts.tidied, amounts.parsed, amounts.finished]

    @cached_property
    def _flags(self) -> frozenset[str]:
        return Reader(self.formulas.model, self.formulas.reading).known.flags

    @cached_property
    def _grouped_by_points(self) -> set[str]:
        """The columns that reach the thousands, if the decimal mark was a comma."""
        model = self.formulas.model
        if self.formulas.reading.notation.decimal != ",":
            return set()
        numeric = (term for term in model.settings.features if term.likelihood.numeric)
        spans = {
            name: model.terms[term].likelihood.span(name)
            for term in numeric
            for name in term.columns
        }
        return {name for name, span in spans.items() if max(-span.low, span.high) >= 1000}


@dataclass(frozen=True)
class _Amounts:
    """A column of numbers, dates or durations. As in the model, a mere word there is missing."""

    cells: Cells
    input: Input
    missing_words: list[str]
    missing_numbers: list[float]
    is_flag: bool  # Training had only 0 and 1.
    points_group: bool  # Training may have written 1250 as 1.250.

    def text(self, stored: Expression) -> Expression:
        cells = self.cells
        if self.input.is_date:
            return cells.text(stored)
        if self.input.held == "number":
            return cells.digits(stored)
        # A column of numbers counts days, but among written durations a number is a slip.
        bare = exp.not_(cells.number(cells.text(stored)).is_(exp.null()))
        slip = exp.and_(cells.is_text(stored), bare)
        return cells.unless(slip, cells.digits(stored), "needs a duration such as 1:30:00")

    def tidied(self, cell: Expression) -> Expression:
        dialect = self.cells.dialect
        trimmed = filled("TRIM($cell)", dialect, cell=cell)
        tidied = _first_day(trimmed) if self.input.held == "period" else trimmed
        if not self.missing_words:
            return tidied
        words = [text(word, dialect) for word in self.missing_words]
        return case([(among(trimmed, words, dialect), exp.null())], tidied)

    def parsed(self, cell: Expression) -> Expression:
        """A number, or the seconds of a date or a duration."""
        cells, dialect = self.cells, self.cells.dialect
        others: list[tuple[Expression, Expression]] = []
        if self.input.is_date:
            values = [double(filled(dialect.date, dialect, cell=cell))]
            need = "needs a date such as 2024-12-31"
        elif self.input.held == "duration":
            seconds = double(filled(dialect.duration, dialect, cell=cell))
            values = [seconds, cells.number(cell) * _DAY]
            need = "needs a number of days"
        else:
            values, need = [cells.number(cell)], "needs a plain number such as 1234.5"
        if self.is_flag:
            for words, value in ((TRUE_WORDS, 1), (FALSE_WORDS, 0)):
                spellings = [text(word, dialect) for word in words]
                others.append((among(exp.Lower(this=cell), spellings, dialect), number(value)))
        others.append((cells.contains(cell, "0-9０-９"), cells.failure(cell, need)))
        parsed = exp.Coalesce(this=values[0], expressions=[*values[1:], case(others)])
        if not self.points_group:
            return parsed
        size = exp.Abs(this=cells.number(cell))
        grouped = exp.and_(cell.like("%.___"), size >= 1, size < 1000)
        return case([(grouped, cells.failure(cell, "may have a point between thousands"))], parsed)

    def finished(self, value: Expression) -> Expression:
        amount = value if self.input.held == "number" else divided(value, number(_DAY))
        usable: Expression = exp.Abs(this=amount.copy()) <= number(LARGEST)
        for code in self.missing_numbers:
            usable = exp.And(this=usable, expression=amount.neq(number(code)))
        return case([(usable, self._part(value) if self.input.part else amount)])

    def _part(self, seconds: Expression) -> Expression:
        if self.input.part == "hour":
            return _remainder(exp.Floor(this=divided(seconds.copy(), number(_HOUR))), 24)
        days = exp.Floor(this=divided(seconds.copy(), number(_DAY)))
        if self.input.part == "weekday":  # 1970 began on a Thursday, 3 days after a Monday.
            return _remainder(days + 3, 7) + 1
        return double(filled(self.cells.dialect.month, self.cells.dialect, cell=days))


def _first_day(period: Expression) -> Expression:
    """Of 2024-03, 2024 Q1 or Q1 2024. Other text stays as it is."""

    def part(start: int, length: int) -> Expression:
        return exp.Substring(this=period.copy(), start=number(start), length=number(length))

    def joined(*parts: Expression | str) -> Expression:
        return exp.Concat(expressions=[*map(exp.convert, parts)])

    upper = exp.Upper(this=period.copy())
    branches = []
    for quarter in range(1, 5):
        rest = f"-{3 * quarter - 2:02}-01"
        branches.append((upper.like(f"Q{quarter}_____"), joined(part(4, 4), rest)))
        branches.append((upper.like(f"____%Q{quarter}"), joined(part(1, 4), rest)))
    month = exp.or_(period.like("____-__"), period.like("____/__"))
    return case([*branches, (month, joined(part(1, 4), "-", part(6, 2), "-01"))], period)


def _remainder(value: Expression, cycle: int) -> Expression:
    """Never below 0. SQL's own is, before 1970, and PostgreSQL has none for doubles."""
    return value - exp.Floor(this=divided(double(value.copy()), number(cycle))) * cycle
