"""Reading one of the user's columns as the model reads it, in SQL."""

import sqlglot
from sqlglot import exp

from nbviz.errors import InputError
from nbviz.export.sql import dialects
from nbviz.export.sql.syntax import Expression, case, column, divided, double, number
from nbviz.model.sides import Input
from nbviz.table.columns import LARGEST
from nbviz.wording import listed

SOURCE = "source"  # What the query calls the user's table.

# The first day of the period `moment`: 2024-03, 2024 Q1 or Q1 2024.
_FIRST_DAY = """
    CASE WHEN UPPER(moment) LIKE 'Q%' THEN SUBSTRING(moment, 4, 4) ELSE SUBSTRING(moment, 1, 4) END
    || '-' || CASE
        WHEN UPPER(moment) LIKE '%Q1%' THEN '01' WHEN UPPER(moment) LIKE '%Q2%' THEN '04'
        WHEN UPPER(moment) LIKE '%Q3%' THEN '07' WHEN UPPER(moment) LIKE '%Q4%' THEN '10'
        ELSE SUBSTRING(moment, 6, 2)
    END || '-01'
"""
_WITHOUT_POINT_ZERO = (
    "CASE WHEN word LIKE '%.0' THEN SUBSTRING(word, 1, LENGTH(word) - 2) ELSE word END"
)
_HOUR, _DAY = 3600, 86_400


def read(model_input: Input, dialect: str) -> Expression:
    """The column as text or as a double, and NULL where the model takes it as missing."""
    # SQLite takes a quoted name that it does not know for a string, unless it names its table.
    value = column(model_input.column, SOURCE)
    if model_input.is_text:
        word = exp.cast(value, "text")
        if model_input.held == "word":
            return word
        if model_input.held == "numeral":
            return _filled(_WITHOUT_POINT_ZERO, "duckdb", word)
        lowered = exp.Lower(this=word)
        true, false = lowered.isin("true", "1"), lowered.isin("false", "0")
        return case([(true, exp.convert("True")), (false, exp.convert("False"))])
    if model_input.is_date:
        return _date(model_input, value, dialect)
    if model_input.held == "duration" and dialect in dialects.DURATION_SECONDS:
        seconds = _filled(dialects.DURATION_SECONDS[dialect], dialect, value)
        return divided(double(seconds), number(_DAY))
    return case([(exp.Abs(this=double(value.copy())) <= number(LARGEST), double(value))])


def _date(model_input: Input, moment: Expression, dialect: str) -> Expression:
    if dialect not in dialects.SECONDS:
        raise InputError(
            f"The model reads {listed([model_input.column])} as a date, which nbviz can write "
            f"only for {', '.join(dialects.SECONDS)}. Choose one of those, or switch that column "
            "off."
        )
    if model_input.held == "period":
        moment = _filled(_FIRST_DAY, "duckdb", moment)
    if model_input.held != "date" and dialect != "sqlite":  # SQLite's dates are text.
        moment = exp.cast(moment, "datetime" if dialect in ("mysql", "tsql") else "timestamp")
    if model_input.part == "month":
        return double(_filled(dialects.MONTH[dialect], dialect, moment))
    seconds = double(_filled(dialects.SECONDS[dialect], dialect, moment))
    if model_input.part == "hour":
        return _remainder(exp.Floor(this=divided(seconds, number(_HOUR))), 24)
    days = divided(seconds, number(_DAY))
    if model_input.part == "weekday":  # 1970 began on a Thursday, 3 days after a Monday.
        return _remainder(exp.Floor(this=days) + 3, 7) + 1
    return days


def _remainder(value: Expression, cycle: int) -> Expression:
    """Never below 0. SQL's own is, before 1970, and PostgreSQL has none for doubles."""
    return value - exp.Floor(this=divided(value.copy(), number(cycle))) * cycle


def _filled(formula: str, dialect: str, value: Expression) -> Expression:
    """With the value in place of the one name that the formula has."""
    tree = sqlglot.parse_one(formula, dialect=dialect)
    for place in list(tree.find_all(exp.Column)):
        place.replace(value.copy())
    return tree
