"""Reading a column, and what one term adds to one class, in SQL."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import sqlglot
from sqlglot import exp

from nbviz.arrays import Floats
from nbviz.errors import InputError
from nbviz.export.sql import dialects
from nbviz.export.sql.syntax import (
    Expression,
    case,
    column,
    divided,
    double,
    is_null,
    log,
    number,
    or_else,
    plus,
    remarked,
    text,
)
from nbviz.likelihoods.shapes import Normal, Rate
from nbviz.model.formulas import Curve, Input, Multiple, Presence, Ranges, Side, StepTable
from nbviz.model.parabolas import Parabolas
from nbviz.table.columns import LARGEST
from nbviz.wording import listed

SOURCE = "source"  # What the query calls the user's table.
_DAY = 86_400


def read(given: Input, dialect: str) -> Expression:
    """The column as text or as a double, and NULL where the model takes it as missing."""
    # SQLite takes a quoted name that it does not know for a string, unless it names its table.
    value = column(given.column, SOURCE)
    if given.is_text:
        word = exp.Cast(this=value, to=exp.DataType.build("text"))
        if given.held == "word":
            return word
        true, false = word.isin("True", "true", "1"), word.isin("False", "false", "0")
        return case([(true, exp.convert("True")), (false, exp.convert("False"))])
    if given.held == "date":
        return divided(double(_of_moment(dialects.SECONDS, given, dialect)), number(_DAY))
    if given.held == "duration" and dialect in dialects.DURATION_SECONDS:
        return divided(double(_of_moment(dialects.DURATION_SECONDS, given, dialect)), number(_DAY))
    return case([(exp.Abs(this=double(value.copy())) <= number(LARGEST), double(value))])


def _of_moment(formulas: Mapping[str, str], given: Input, dialect: str) -> Expression:
    if dialect not in formulas:
        raise InputError(
            f"The model reads {listed([given.column])} as a date, which nbviz can write only for "
            f"{', '.join(formulas)}. Choose one of those, or switch that column off."
        )
    formula = sqlglot.parse_one(formulas[dialect], dialect=dialect)
    for moment in list(formula.find_all(exp.Column)):
        moment.replace(column(given.column, SOURCE))
    return formula


@dataclass(frozen=True)
class TermWriter:
    """Each method gives what a term adds to the class at position `at`."""

    inputs: Mapping[Input, str]  # The name of each, once it is read.
    dialect: str

    def steps(self, term: StepTable, at: int) -> Expression:
        return double(self._table(term.sides, term.logs[at]))

    def multiple(self, term: Multiple, at: int) -> Expression:
        count = column(self.inputs[term.input])
        if term.logs[at] == -np.inf:
            return double(case([(count > 0, exp.null())], number(0)))
        return or_else(count, 0) * number(term.logs[at])

    def curve(self, term: Curve, at: int) -> Expression:
        """Before the cap and the weight."""
        value, shape = column(self.inputs[term.input]), term.shape
        if isinstance(shape, Normal):
            return _normal(value, shape, at)
        if isinstance(shape, Rate):
            return _poisson(value, float(shape.rate[at]))
        return _parabolas(value, shape.by_class[at])

    def _table(self, sides: Sequence[Side], logs: Floats) -> Expression:
        if not sides:
            return log(float(logs))
        side, results = sides[0], [self._table(sides[1:], step) for step in logs]
        value = column(self.inputs[side.input])
        if isinstance(side, Presence):
            blank = exp.Nullif(this=exp.Trim(this=value.copy()), expression=exp.convert(""))
            return case([(is_null(blank if side.input.is_text else value), results[0])], results[1])
        if isinstance(side, Ranges):
            dated = side.input.held != "number"
            for name, result in zip(side.names, results, strict=True) if dated else ():
                remarked(result, name)
            return _by_range(value, side.edges, results)
        for name, keys, result in zip(side.names, side.keys, results, strict=True):
            if len(keys) > 1 or side.input.held not in ("word", "flag", "number"):
                remarked(result, name)
        keys = [[self._key(key) for key in step] for step in side.keys]
        if all(len(step) == 1 for step in keys):
            return case(zip((step[0] for step in keys), results, strict=True), number(0), of=value)
        return case(zip((value.isin(*step) for step in keys), results, strict=True), number(0))

    def _key(self, key: str | float) -> Expression:
        return text(key, self.dialect) if isinstance(key, str) else number(key)


def _by_range(value: Expression, edges: Sequence[float], results: list[Expression]) -> Expression:
    below = ((value < number(edge), result) for edge, result in zip(edges, results, strict=False))
    return case([(is_null(value), number(0)), *below], results[-1])


def _normal(value: Expression, shape: Normal, at: int) -> Expression:
    point = exp.Ln(this=value.copy()) if shape.of_logs else value
    distance = divided(plus(point, -shape.mean[at]), number(shape.sd[at]))
    peak = -np.log(shape.sd[at] * np.sqrt(2 * np.pi))
    density = exp.Sub(this=number(peak), expression=number(0.5) * distance**2)
    if shape.of_logs:
        return case([(value > 0, exp.Sub(this=density, expression=point.copy()))], number(0))
    return or_else(density, 0)


def _poisson(value: Expression, rate: float) -> Expression:
    """Without ln x!, which is the same for every class."""
    whole = exp.and_(value >= 0, value.eq(exp.Floor(this=value.copy())))
    if not rate:
        return double(case([(exp.and_(whole, value > 0), exp.null())], number(0)))
    mass = exp.Sub(this=value * number(np.log(rate)), expression=number(rate))
    return case([(whole, mass)], number(0))


def _parabolas(value: Expression, curve: Parabolas) -> Expression:
    pieces: list[Expression] = []
    for middle, (height, slope, bend) in zip(curve.middles, curve.coefficients, strict=True):
        offset = plus(value, -middle)
        pieces.append(plus(offset * plus(offset * number(bend), slope), height))
    return _by_range(value, curve.edges.tolist(), pieces)
