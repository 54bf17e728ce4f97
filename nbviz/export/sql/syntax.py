"""Small pieces of SQL, as sqlglot's trees."""

from collections.abc import Iterable, Sequence
from functools import reduce

from sqlglot import exp

Expression = exp.Expr

LOWEST = -1e308  # Stands in for a class that is ruled out, where NULL cannot.
_DECIMAL_DIGITS = 15
_SUMMED_AT_ONCE = 100
_NAME_BYTES = 56  # PostgreSQL keeps only 63 of a name.


def number(value: float) -> Expression:
    """In full. A long one gets an exponent, or DuckDB would take it as a decimal and round it."""
    digits = str(abs(value)).removesuffix(".0")
    if len(digits) > _DECIMAL_DIGITS and "e" not in digits and not isinstance(value, int):
        digits += "e0"
    literal = exp.Literal.number(digits)
    return exp.Neg(this=literal) if value < 0 else literal


def text(value: str, dialect: str) -> Expression:
    # SQL Server loses the letters beyond its code page from a string that has no N before it.
    return exp.National(this=value) if dialect == "tsql" else exp.Literal.string(value)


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
    if len(parts) > _SUMMED_AT_ONCE:
        starts = range(0, len(parts), _SUMMED_AT_ONCE)
        return total([bracketed(total(parts[at : at + _SUMMED_AT_ONCE])) for at in starts])
    return reduce(lambda left, right: exp.Add(this=left, expression=right), parts)


def extreme(kind: type[exp.Func], values: Sequence[Expression], dialect: str) -> Expression:
    """GREATEST or LEAST. No value is NULL, so each database's own rule for those will do."""
    if len(values) == 1:
        return values[0]
    skips_nulls = dialect in ("duckdb", "postgres")
    return kind(this=values[0], expressions=list(values[1:]), ignore_nulls=skips_nulls)


def one_line(formula: Expression, dialect: str) -> Expression:
    """Arithmetic on working columns. sqlglot would give each of its brackets a line."""
    return exp.var(formula.sql(dialect))


def remarked(value: Expression, remark: str) -> Expression:
    value.add_comments([" ".join(remark.split())])
    return value


class Names:
    """Names for the working columns, which stay apart where case is ignored or length limited."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = {name.casefold() for name in taken}

    def new(self, *parts: str) -> str:
        room = _NAME_BYTES // len(parts)
        short = (" ".join(part.split()).encode()[:room].decode(errors="ignore") for part in parts)
        name = wanted = " | ".join(short) or "column"
        copies = 1
        while name.casefold() in self._taken:
            copies += 1
            name = f"{wanted} {copies}"
        self._taken.add(name.casefold())
        return name
