"""What one term adds to one class, in SQL."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from sqlglot import exp

from nbviz.arrays import Floats
from nbviz.export.sql.dialects import Dialect
from nbviz.export.sql.syntax import (
    Expression,
    case,
    column,
    divided,
    double,
    is_null,
    log,
    number,
    one_line,
    or_else,
    plus,
    remarked,
)
from nbviz.likelihoods.shapes import Normal, Rate
from nbviz.model.formulas import Curve, Multiple, StepTable
from nbviz.model.parabolas import Parabolas
from nbviz.model.sides import Coded, Input, Presence, Ranges, Side
from nbviz.table.names import spell


@dataclass(frozen=True)
class TermWriter:
    """Each method gives what a term adds to the class at position `at`."""

    inputs: Mapping[Input, str]  # The name of each, once it is read.
    categories: Mapping[Input, Mapping[str, int]]  # A word is read as its number here.
    dialect: Dialect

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
            return one_line(_normal(value, shape, at), self.dialect)
        if isinstance(shape, Rate):
            return one_line(_poisson(value, float(shape.rate[at])), self.dialect)
        return _parabolas(value, shape.by_class[at], self.dialect)

    def _table(self, sides: Sequence[Side], logs: Floats) -> Expression:
        if not sides:
            return log(float(logs))
        side, results = sides[0], [self._table(sides[1:], step) for step in logs]
        value = column(self.inputs[side.input])
        if isinstance(side, Presence):
            return case([(is_null(value), results[0])], results[1])
        if isinstance(side, Coded):
            by_code = zip((value.eq(number(code)) for code in side.codes), results, strict=False)
            return case([(is_null(value), number(0)), *by_code], results[-1])
        if isinstance(side, Ranges):
            return _by_range(value, side.edges, results)
        for name, keys, result in zip(side.names, side.keys, results, strict=True):
            if side.input.is_text or [spell(key) for key in keys] != [name]:
                remarked(result, name)
        steps = [[self._key(side.input, key) for key in keys] for keys in side.keys]
        if side.other is not None:
            del steps[side.other]
            otherwise = results.pop(side.other)
            branches = zip((value.isin(*step) for step in steps), results, strict=True)
            return case([(is_null(value), number(0)), *branches], otherwise)
        if all(len(step) == 1 for step in steps):
            return case(zip((step[0] for step in steps), results, strict=True), number(0), of=value)
        return case(zip((value.isin(*step) for step in steps), results, strict=True), number(0))

    def _key(self, model_input: Input, key: str | float) -> Expression:
        return number(self.categories[model_input][key] if isinstance(key, str) else key)


def _by_range(value: Expression, edges: Sequence[float], results: list[Expression]) -> Expression:
    below = ((value < number(edge), result) for edge, result in zip(edges, results, strict=False))
    return case([(is_null(value), number(0)), *below], results[-1])


def _normal(value: Expression, shape: Normal, at: int) -> Expression:
    point = exp.Ln(this=value.copy()) if shape.of_logs else value
    distance = divided(plus(point, -shape.mean[at]), number(shape.sd[at]))
    peak = -np.log(shape.sd[at] * np.sqrt(2 * np.pi))
    square = exp.Pow(this=distance, expression=number(2))
    density = exp.Sub(this=number(peak), expression=exp.Mul(this=number(0.5), expression=square))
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


def _parabolas(value: Expression, curve: Parabolas, dialect: Dialect) -> Expression:
    pieces: list[Expression] = []
    for middle, (height, slope, bend) in zip(curve.middles, curve.coefficients, strict=True):
        offset = plus(value, -middle)
        parabola = plus(offset * plus(offset * number(bend), slope), height)
        pieces.append(one_line(parabola, dialect))
    return _by_range(value, curve.edges.tolist(), pieces)
