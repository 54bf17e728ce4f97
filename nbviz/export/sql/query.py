"""The SELECT: one subquery a step, from the user's columns to the decision."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from sqlglot import Dialects, exp

from nbviz.errors import InputError
from nbviz.export.sql import dialects
from nbviz.export.sql.inputs import SOURCE, read
from nbviz.export.sql.preface import preface
from nbviz.export.sql.syntax import (
    LOWEST,
    Expression,
    Names,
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
from nbviz.model.scorer import Model
from nbviz.wording import listed, suggestion

_FAINTEST = -500  # A log below this counts as a probability of 0. PostgreSQL refuses to underflow.

Table = str | Sequence[str]


def to_sql(
    model: Any, table: Table, dialect: str = dialects.DEFAULT, keep: Iterable[str] = ()
) -> str:
    """One SELECT that gives the `keep` columns, "prediction", and "P(class)" for each class.

    `table` is one name, which is quoted as it stands, or a tuple of schema and name.
    `dialect` is one of sqlglot's. The SQL is tested on "duckdb", "postgres" and "sqlite".
    """
    return select(fitted(model), table, dialect, [keep] if isinstance(keep, str) else list(keep))


def select(model: Model, table: Table, dialect: str, keep: Sequence[str] = ()) -> str:
    dialect = _known(dialect)
    formulas = Formulas.of(model, "SQL")
    results = ["prediction", *(f"P({name})" for name in model.names)]
    keep = list(dict.fromkeys(map(str, keep)))
    if clashing := [name for name in keep if name.casefold() in map(str.casefold, results)]:
        raise InputError(f"{listed(clashing)} cannot be kept, since a result has that name.")

    query = _Query(_table(table), dialect, keep, results)
    terms = _terms(query, formulas)
    shares = _shares(query, model, _scores(query, model, terms))
    finished = query.result(_results(query, model, shares))
    finished.add_comments(preface(formulas, dialect))
    return finished.sql(dialect, pretty=True, max_text_width=100, copy=False) + "\n"


def _known(dialect: str) -> str:
    """A dialect by sqlglot's name for it, or by its own."""
    by_title = {title.lower(): name for name, title in dialects.TITLES.items()}
    name = by_title.get(str(dialect).lower(), str(dialect).lower())
    if not name or name not in {known.value for known in Dialects}:
        advice = suggestion(name, dialects.TITLES)
        raise InputError(f"There is no SQL dialect {listed([dialect])}. {advice}")
    return name


def _table(table: Table) -> exp.Table:
    parts = list(table) if isinstance(table, tuple | list) else [table]
    if not 1 <= len(parts) <= 3 or not all(isinstance(part, str) and part for part in parts):
        raise InputError('Name the table, as "orders" or with its schema as ("shop", "orders").')
    name, *above = (exp.to_identifier(part, quoted=True) for part in reversed(parts))
    alias = exp.TableAlias(this=exp.to_identifier(SOURCE, quoted=True))
    return exp.Table(this=name, alias=alias, **dict(zip(("db", "catalog"), above, strict=False)))


class _Query:
    """Each step selects from the one before it."""

    def __init__(self, table: exp.Table, dialect: str, keep: list[str], results: list[str]) -> None:
        self.dialect = dialect
        self.names = Names([*keep, *results])
        self._keep, self._results = keep, results
        self._last: Expression = table
        self._width = 0

    def step(self, name: str, columns: Mapping[str, Expression], adding: bool = False) -> None:
        """With `adding`, the last step's columns stay. Otherwise only the kept ones do."""
        self._width = len(columns) + (self._width if adding else len(self._keep))
        if self._width > dialects.MOST_COLUMNS.get(self.dialect, np.inf):
            raise InputError(
                f"This needs {self._width:,} columns, one for each term and class, and "
                f"{dialects.TITLES[self.dialect]} allows {dialects.MOST_COLUMNS[self.dialect]:,}. "
                "Switch some features off, or use DuckDB."
            )
        step = self._select(columns, adding)
        if self.dialect in dialects.INLINING:
            step.offset(0, copy=False)
        self._last = step.subquery(exp.to_identifier(name, quoted=True), copy=False)

    def result(self, values: Sequence[Expression]) -> exp.Select:
        return self._select(dict(zip(self._results, values, strict=True)), adding=False)

    def _select(self, columns: Mapping[str, Expression], adding: bool) -> exp.Select:
        last = exp.to_identifier(self._last.alias, quoted=True)
        carried: list[Expression] = [column(name, last.name) for name in self._keep]
        if adding:
            carried = [exp.Column(this=exp.Star(), table=last)]
        named = (
            exp.alias_(value, name, quoted=True, copy=False) for name, value in columns.items()
        )
        return exp.select(*carried, *named).from_(self._last, copy=False)


def _terms(query: _Query, formulas: Formulas) -> list[list[str]]:
    """For each class, the names of the columns that hold its terms."""
    model, dialect = formulas.model, query.dialect
    inputs = {model_input: query.names.new(model_input.name) for model_input in formulas.inputs}
    query.step("inputs", {name: read(model_input, dialect) for model_input, name in inputs.items()})
    writer = TermWriter(inputs, dialect)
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


def _capped(names: list[str], cap: float, model: Model, dialect: str) -> list[Expression]:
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


def _label(label: object, dialect: str) -> Expression:
    """A class in the type that `predict` gives it."""
    if isinstance(label, bool):
        return exp.Boolean(this=label)
    return number(label) if isinstance(label, int | float) else text(str(label), dialect)
