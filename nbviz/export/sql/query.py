"""The SELECT: a step at a time, from the user's columns to the decision."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from sqlglot import exp

from nbviz.errors import InputError
from nbviz.export.sql.dialects import DEFAULT, TSQL, Dialect, dialect_named
from nbviz.export.sql.inputs import STEPS, Inputs
from nbviz.export.sql.preface import preface
from nbviz.export.sql.syntax import (
    LOWEST,
    Expression,
    Names,
    as_stored,
    bracketed,
    case,
    column,
    divided,
    double,
    extreme,
    is_null,
    log,
    number,
    or_else,
    plus,
    text,
    times,
    total,
)
from nbviz.export.sql.terms import TermWriter
from nbviz.likelihoods.shapes import Rate
from nbviz.model.estimators import fitted
from nbviz.model.formulas import Curve, Formulas, Multiple, StepTable
from nbviz.model.saved import Reading
from nbviz.model.scorer import Model
from nbviz.wording import listed

_FAINTEST = -500  # A log below this counts as a probability of 0. PostgreSQL refuses to underflow.

_SOURCE = "source"  # What the query calls the user's table.
_STEPS = (*STEPS, "curves", "terms", "scores", "best", "shares", "sums")

Table = str | Sequence[str]


def to_sql(model: Any, table: Table, dialect: str = DEFAULT, keep: Iterable[str] = ()) -> str:
    """One SELECT that gives the `keep` columns, "prediction", and "P(class)" for each class.

    `table` is one name, which is quoted as it stands, or a tuple of schema and name.
    `dialect` is "duckdb", "postgres", "sqlite", "mysql", "spark", "bigquery", "snowflake" or
    "tsql". Spark and BigQuery have "p_class" for "P(class)".
    """
    kept = [keep] if isinstance(keep, str) else list(keep)
    scorer = fitted(model)
    reading = model._file.reading if model._file else Reading()
    return select(scorer, reading, table, dialect, kept)


def select(
    model: Model, reading: Reading, table: Table, database: str, keep: Sequence[str] = ()
) -> str:
    dialect = dialect_named(database)
    formulas = Formulas.of(model, reading, "SQL")
    _require_distinct_names(formulas, dialect)
    results = _result_names(model, dialect)
    keep = list(dict.fromkeys(as_stored(str(name), dialect) for name in keep))
    if clashing := [name for name in keep if name.casefold() in map(str.casefold, results)]:
        raise InputError(f"{listed(clashing)} cannot be kept, since a result has that name.")

    query = _Query(_table(table, dialect), dialect, keep, results)
    terms = _terms(query, formulas, _inputs(query, formulas))
    shares = _shares(query, model, _scores(query, model, terms))
    finished = query.result(_results(query, model, shares), preface(formulas, dialect))
    return finished.sql(dialect.name, pretty=True, max_text_width=100, copy=False) + "\n"


def _require_distinct_names(formulas: Formulas, dialect: Dialect) -> None:
    """A loader renames one of "Age" and "age", and the query would read the other for both."""
    if dialect.keeps_case:
        return
    statistics, alike = formulas.model.statistics, dict[str, set[str]]()
    for name in filter(None, [*statistics.schema, statistics.target]):
        alike.setdefault(name.lower(), set()).add(name)
    for name in formulas.columns:
        if len(twins := alike[name.lower()]) > 1:
            raise InputError(
                f"{dialect.title} cannot tell the columns {listed(sorted(twins))} apart. "
                "Rename one in the training file, or use PostgreSQL."
            )


def _result_names(model: Model, dialect: Dialect) -> list[str]:
    if dialect.plain_names:
        names = Names((), dialect)
        return ["prediction", *(names.new(f"p_{name}") for name in model.names)]
    return [as_stored("prediction", dialect), *(f"P({name})" for name in model.names)]


def _table(table: Table, dialect: Dialect) -> exp.Table:
    parts = list(table) if isinstance(table, tuple | list) else [table]
    if not 1 <= len(parts) <= 3 or not all(isinstance(part, str) and part for part in parts):
        raise InputError('Name the table, as "orders" or with its schema as ("shop", "orders").')
    name, *above = (_quoted(as_stored(part, dialect)) for part in reversed(parts))
    alias = exp.TableAlias(this=_quoted(_SOURCE))
    return exp.Table(this=name, alias=alias, **dict(zip(("db", "catalog"), above, strict=False)))


def _quoted(name: str) -> exp.Identifier:
    return exp.Identifier(this=name, quoted=True)


class _Query:
    """Each step selects from the one before it."""

    def __init__(
        self, table: exp.Table, dialect: Dialect, keep: list[str], results: list[str]
    ) -> None:
        self.dialect = dialect
        self.names = Names([*keep, *results, *_STEPS], dialect)
        self._step_names = Names([table.name], dialect)  # A step would hide a table of its name.
        self._keep, self._results = keep, results
        self._steps: list[exp.CTE] = []
        self._last = table
        self._width = 0

    def step(self, name: str, columns: Mapping[str, Expression], adding: bool = False) -> None:
        """With `adding`, the last step's columns stay. Otherwise only the kept ones do."""
        self._width = len(columns) + (self._width if adding else len(self._keep))
        if self._width > self.dialect.most_columns:
            raise InputError(
                f"This needs {self._width:,} columns, one for each term and class, and "
                f"{self.dialect.title} allows {self.dialect.most_columns:,}. "
                "Switch some features off, or use DuckDB."
            )
        step = self._select(columns, adding)
        if self.dialect.fence:  # As written: sqlglot would put a limit of its own before it.
            step.set("locks", [exp.var(self.dialect.fence)])
        name = self._step_names.new(name)
        self._steps.append(exp.CTE(this=step, alias=exp.TableAlias(this=_quoted(name))))
        self._last = exp.Table(this=_quoted(name))

    def result(self, values: Sequence[Expression], comments: list[str]) -> exp.Select:
        last = self._select(dict(zip(self._results, values, strict=True)), adding=False)
        steps = exp.With(expressions=self._steps)
        steps.add_comments(comments)
        last.set("with_", steps)
        return last

    def _select(self, columns: Mapping[str, Expression], adding: bool) -> exp.Select:
        last = self._last.alias_or_name
        carried: list[Expression] = [column(name, last) for name in self._keep]
        if adding:
            carried = [exp.Column(this=exp.Star(), table=_quoted(last))]
        named = (exp.Alias(this=value, alias=_quoted(name)) for name, value in columns.items())
        return exp.select(*carried, *named).from_(self._last, copy=False)


def _inputs(query: _Query, formulas: Formulas) -> TermWriter:
    """Adds the steps that read the user's columns."""
    inputs = Inputs(formulas, query.dialect)
    names = {model_input: query.names.new(model_input.name) for model_input in formulas.inputs}
    # SQLite takes a quoted name that it does not know for a string, unless it names its table.
    values = {each: column(as_stored(each.column, query.dialect), _SOURCE) for each in names}
    readers = {each: inputs.reader(each) for each in names}
    for at, step in enumerate(STEPS):
        query.step(step, {name: readers[each][at](values[each]) for each, name in names.items()})
        values = {each: column(name) for each, name in names.items()}
    amounts = {}
    for each in formulas.amounts:
        names[each], value = query.names.new(each.name, "amount"), column(names[each.with_codes])
        amounts[names[each]] = case([(value.isin(*map(number, each.codes)), exp.null())], value)
    if amounts:
        query.step("amounts", amounts, adding=True)
    return TermWriter(names, inputs.categories, query.dialect)


def _terms(query: _Query, formulas: Formulas, writer: TermWriter) -> list[list[str]]:
    """For each class, the names of the columns that hold its terms."""
    model, dialect = formulas.model, query.dialect
    classes = range(len(model.names))
    uncapped: dict[str, Expression] = {}
    terms: dict[str, Expression] = {}
    for term in formulas.terms:
        if isinstance(term, StepTable):
            logs = [writer.steps(term, at) for at in classes]
        elif isinstance(term, Multiple):
            logs = [writer.multiple(term, at) for at in classes]
        else:
            logs = [writer.curve(term, at) for at in classes]
        if isinstance(term, Curve):
            if formulas.cap is not None:
                names = [query.names.new(term.name, name, "uncapped") for name in model.names]
                if isinstance(term.shape, Rate):  # It alone can rule a class out.
                    logs = [or_else(class_log, LOWEST) for class_log in logs]
                uncapped.update(zip(names, logs, strict=True))
                logs = _capped(names, formulas.cap, model, dialect)
            logs = [times(term.weight, class_log) for class_log in logs]
        names = [query.names.new(term.name, name) for name in model.names]
        terms.update(zip(names, logs, strict=True))
    if uncapped:
        query.step("curves", uncapped, adding=True)
    query.step("terms", terms)
    return [list(terms)[at :: len(classes)] for at in classes]


def _capped(names: list[str], cap: float, model: Model, dialect: Dialect) -> list[Expression]:
    rivals = [name for name, rows in zip(names, model.statistics.class_counts, strict=True) if rows]
    floor = plus(extreme(exp.Greatest, [*map(column, rivals)], dialect), -cap)
    return [extreme(exp.Greatest, [column(name), floor.copy()], dialect) for name in names]


def _scores(query: _Query, model: Model, terms: list[list[str]]) -> list[str]:
    temperature = model.settings.temperature
    scores = {}
    for name, prior, columns in zip(model.names, model.log_prior, terms, strict=True):
        evidence = total([*map(column, columns)])
        if temperature != 1:
            evidence = divided(evidence, number(temperature))
        score = exp.Add(this=double(log(prior)), expression=bracketed(evidence))
        scores[query.names.new("score", name)] = score
    query.step("scores", scores)
    return list(scores)


def _shares(query: _Query, model: Model, scores: list[str]) -> list[str]:
    """Each class's probability as a share of the likeliest's, so that nothing overflows."""
    best = query.names.new("best score")
    possible = [or_else(column(score), LOWEST) for score in scores]
    greatest = extreme(exp.Greatest, possible, query.dialect)
    query.step("best", {best: exp.Nullif(this=greatest, expression=number(LOWEST))}, adding=True)
    priors = np.exp(model.log_prior - model.log_prior.max())
    shares = {}
    for name, score, prior in zip(model.names, scores, priors, strict=True):
        behind = column(score) - column(best)
        near = exp.GT(this=behind.copy(), expression=number(_FAINTEST))
        branches = [(is_null(column(best)), number(prior)), (near, exp.Exp(this=behind))]
        shares[query.names.new("share", name)] = case(branches, number(0))
    query.step("shares", shares)
    return list(shares)


def _results(query: _Query, model: Model, shares: list[str]) -> list[Expression]:
    """The prediction, and each class's probability."""
    costs, threshold = model.settings.costs, model.settings.threshold
    whole = query.names.new("sum")
    sums = {whole: double(total([*map(column, shares)]))}
    merits = {at: shares[at] for at in np.flatnonzero(model.log_prior > -np.inf).tolist()}
    if costs and not threshold:
        merits = {at: query.names.new("cost", model.names[at]) for at in merits}
        for at, name in merits.items():
            by_true_class = zip(costs, shares, strict=True)
            sums[name] = total([times(row[at], column(share)) for row, share in by_true_class])
    query.step("sums", sums, adding=True)

    probabilities = [divided(column(share), column(whole)) for share in shares]
    labels = [_label(label, query.dialect) for label in model.statistics.classes.tolist()]
    if threshold:
        at, least = threshold
        reached = exp.GTE(this=probabilities[at].copy(), expression=number(least))
        return [case([(reached, labels[at])], labels[1 - at]), *probabilities]
    kind = exp.Least if costs else exp.Greatest
    winning = extreme(kind, [*map(column, merits.values())], query.dialect)
    branches = [(column(name), labels[at]) for at, name in merits.items()]
    return [case(branches, of=winning), *probabilities]


def _label(label: object, dialect: Dialect) -> Expression:
    """A class in the type that `predict` gives it."""
    if isinstance(label, bool):
        # In SQL Server a Boolean can be tested, but cannot be a result.
        return exp.var(f"CAST({label:d} AS BIT)") if dialect is TSQL else exp.Boolean(this=label)
    return number(label) if isinstance(label, int | float) else text(str(label), dialect)
