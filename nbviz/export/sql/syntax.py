"""Small pieces of SQL, as sqlglot's trees."""

import re
from collections.abc import Iterable, Sequence
from functools import reduce
from string import Template

from sqlglot import exp
from sqlglot.generator import Generator

from nbviz.export.sql.dialects import DUCKDB, POSTGRES, TSQL, Dialect

Expression = exp.Expr

LOWEST = -1e308  # Stands in for a class that is ruled out, where NULL cannot.
_DECIMAL_DIGITS = 15
_AT_ONCE = 100
_NAME_BYTES = 56  # PostgreSQL keeps only 63 of a name.
_UNFIT = re.compile(r"[\s\U00010000-\U0010ffff]+")  # MySQL takes no emoji in a name.
_UNQUOTED = re.compile(r"[A-Za-z_][A-Za-z0-9_$]*")


def number(value: float) -> Expression:
    """In full. A long one gets an exponent, or DuckDB would take it as a decimal and round it."""
    digits = str(abs(value)).removesuffix(".0")
    if len(digits) > _DECIMAL_DIGITS and "e" not in digits and not isinstance(value, int):
        digits += "e0"
    literal = exp.Literal.number(digits)
    return exp.Neg(this=literal) if value < 0 else literal


def text(value: str, dialect: Dialect) -> Expression:
    # SQL Server loses the letters beyond its code page from a string that has no N before it.
    return exp.National(this=value) if dialect is TSQL else exp.Literal.string(value)


def log(value: float) -> Expression:
    """NULL rules a class out, and stays NULL in any sum."""
    return exp.null() if value == float("-inf") else number(value)


def column(name: str, table: str | None = None) -> Expression:
    return exp.column(name, table, quoted=True)


def double(value: Expression) -> Expression:
    return exp.Cast(this=value, to=exp.DataType.build("double"))


def case(
    branches: Iterable[tuple[Expression, Expression]],
    otherwise: Expression | None = None,
    of: Expression | None = None,
) -> Expression:
    ifs = [exp.If(this=test, true=result) for test, result in branches]
    if not ifs:
        return otherwise or exp.null()
    return exp.Case(this=of, ifs=ifs, default=otherwise)


def is_null(value: Expression) -> Expression:
    return value.is_(exp.null())


def or_else(value: Expression, otherwise: float) -> Expression:
    return exp.Coalesce(this=value, expressions=[number(otherwise)])


def plus(value: Expression, amount: float) -> Expression:
    return value - number(-amount) if amount < 0 else value + number(amount)


def times(weight: float, value: Expression) -> Expression:
    return value if weight == 1 else number(weight) * value


def divided(above: Expression, below: Expression) -> Expression:
    """Of doubles, so that sqlglot need not cast them."""
    return exp.Div(this=bracketed(above), expression=bracketed(below), typed=True)


def bracketed(value: Expression) -> Expression:
    return exp.Paren(this=value) if isinstance(value, exp.Binary) else value


def total(parts: Sequence[Expression]) -> Expression:
    """A long sum is made in groups, since databases limit how deep an expression may go."""
    if len(parts) > _AT_ONCE:
        starts = range(0, len(parts), _AT_ONCE)
        return total([bracketed(total(parts[at : at + _AT_ONCE])) for at in starts])
    return reduce(lambda left, right: exp.Add(this=left, expression=right), parts)


def extreme(kind: type[exp.Func], values: Sequence[Expression], dialect: Dialect) -> Expression:
    """GREATEST or LEAST. No value is NULL, so each database's own rule for those will do."""
    if len(values) == 1:
        return values[0]
    if dialect is TSQL:  # It has neither before 2022.
        rows = ", ".join(f"({_written(value, dialect)})" for value in values)
        aggregate = "MAX" if kind is exp.Greatest else "MIN"
        return exp.var(f"(SELECT {aggregate}(x) FROM (VALUES {rows}) AS each_one(x))")
    if len(values) > _AT_ONCE:  # SQLite's functions take 127 arguments.
        groups = (values[at : at + _AT_ONCE] for at in range(0, len(values), _AT_ONCE))
        return extreme(kind, [extreme(kind, group, dialect) for group in groups], dialect)
    skips_nulls = dialect in (DUCKDB, POSTGRES)
    return kind(this=values[0], expressions=list(values[1:]), ignore_nulls=skips_nulls)


def among(value: Expression, members: Sequence[Expression], dialect: Dialect) -> Expression:
    test = value.eq(members[0]) if len(members) == 1 else value.isin(*members)
    return one_line(test, dialect)


def filled(formula: str, dialect: Dialect, **values: Expression) -> Expression:
    """A formula in the database's own words, with these values in place of its $names."""
    written = {name: _written(value, dialect) for name, value in values.items()}
    return exp.var(Template(re.sub(r"\n *", " ", formula)).safe_substitute(written))


def one_line(formula: Expression, dialect: Dialect) -> Expression:
    """sqlglot would give each of its brackets a line."""
    return exp.var(_written(formula, dialect))


def _written(value: Expression, dialect: Dialect) -> str:
    """sqlglot indents after a line break, even within a name or a string, unless it is marked."""
    return value.sql(dialect.name).replace("\n", Generator.SENTINEL_LINE_BREAK)


def remarked(value: Expression, remark: str) -> Expression:
    value.add_comments([" ".join(remark.split())])
    return value


def as_stored(name: str, dialect: Dialect) -> str:
    """The name that an ordinary table has for a column, or for itself."""
    return name.upper() if dialect.upper_names and _UNQUOTED.fullmatch(name) else name


class Names:
    """New names for columns, which stay apart where case is ignored or length limited."""

    def __init__(self, taken: Iterable[str], dialect: Dialect) -> None:
        self._taken = {name.casefold() for name in taken}
        self._plain = dialect.plain_names

    def new(self, *parts: str) -> str:
        room = _NAME_BYTES // len(parts)
        short = (_UNFIT.sub(" ", part).encode()[:room].decode(errors="ignore") for part in parts)
        wanted = " | ".join(part.strip() for part in short).strip() or "column"
        name, copies = self._allowed(wanted), 1
        while name.casefold() in self._taken:
            copies += 1
            name = self._allowed(f"{wanted} {copies}")
        self._taken.add(name.casefold())
        return name

    def _allowed(self, name: str) -> str:
        if not self._plain:
            return name
        plain = re.sub(r"\W+", "_", name)
        return plain if plain[0].isalpha() else f"x{plain}"
