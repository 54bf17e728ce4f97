"""Which steps a refit has moved most. Two models' edges may differ, so both score the same rows."""

import numpy as np
import pandas as pd

from nbviz.analysis.heldout.sampling import sample_rows
from nbviz.analysis.structure.points import MISSING
from nbviz.analysis.structure.steps import terms_behind
from nbviz.analysis.tune.steps import FEWEST_ROWS
from nbviz.arrays import Floats, Ints
from nbviz.likelihoods.edges import equal_frequency_cuts, round_edges
from nbviz.model.scorer import Model
from nbviz.model.terms import Encoded, Term
from nbviz.model.training import Training
from nbviz.table.columns import Column
from nbviz.table.dates import moment_of
from nbviz.table.names import spell
from nbviz.table.ranges import range_names

_MOST_ROWS = 20_000  # That are scored. Every row is counted.
_RANGES = 5  # Into which a curve is cut.
_COLUMNS = ["feature", "value", "rows", "before", "after"]


def moved_steps(old: Model, new: Model, rows: Training, contrast: tuple[str, str]) -> pd.DataFrame:
    """For each step of the new model: its `rows`, and the log ratio of the two classes that its
    feature adds for them, on average, `before` and `after`. The greatest change comes first.

    A step of a handful of rows is left out, and so are texts, counts and pairs.
    """
    sample = sample_rows(rows.labels, _MOST_ROWS)
    scored = rows.features.take(sample)
    encoded = [Encoded(model.align(scored)[0]) for model in (old, new)]
    lines = []
    for term in (term for term in new.settings.features if not term.likelihood.bag):
        labels, steps = _steps(new, term, rows.features[term.name])
        before, after = (
            _log_ratios(model, term.name, cells, contrast)
            for model, cells in zip((old, new), encoded, strict=True)
        )
        means = pd.DataFrame({"before": before, "after": after}).groupby(steps[sample]).mean()
        counts = np.bincount(steps)
        lines += [(term.name, labels[at], counts[at], *logs) for at, *logs in means.itertuples()]
    table = pd.DataFrame(lines, columns=_COLUMNS)
    table = table[table["rows"] >= min(FEWEST_ROWS, len(rows) // 10)]
    change = (table["after"] - table["before"]).abs().dropna().astype(float)
    order = change[change > 1e-9].sort_values(ascending=False, kind="stable").index
    return table.loc[order].reset_index(drop=True)


def _log_ratios(model: Model, column: str, rows: Encoded, contrast: tuple[str, str]) -> Floats:
    own = (term for term in model.settings.features if term.columns == (column,))
    terms = [behind for term in own for behind in terms_behind(model, term)]
    logs = model.settings.tempered(model.log_likelihood(rows, terms))
    first, second = (logs[model.names.index(name)] for name in contrast)
    with np.errstate(invalid="ignore"):  # At λ = 0, a value may rule out both classes.
        return np.asarray(first - second)


def _steps(model: Model, term: Term, column: Column) -> tuple[list[str], Ints]:
    """Their labels, and each row's step."""
    codes = term.codes_of(term.name)
    amounts = column.without(codes)
    labels, steps = _ranges(model, term, amounts) if term.likelihood.numeric else _values(amounts)
    steps = np.where(amounts.missing, len(labels), steps)
    for at, code in enumerate(codes, len(labels) + 1):
        steps[column.holds(code)] = at
    return [*labels, MISSING, *map(spell, codes)], steps


def _values(column: Column) -> tuple[list[str], Ints]:
    return list(column.codes.vocabulary.names), column.codes.codes.astype(np.intp)


def _ranges(model: Model, term: Term, column: Column) -> tuple[list[str], Ints]:
    members = model.members(term.name)
    if members and members.edges is not None:
        edges = np.array(members.edges)[np.flatnonzero(np.diff(members.cells))]
    else:
        values, counts = np.unique(column.numbers[~column.missing], return_counts=True)
        cuts = equal_frequency_cuts(counts.astype(float), _RANGES)
        edges = np.array(round_edges(values, counts, cuts) if cuts else ())
    names = range_names(edges, model.is_duration(term.name))
    if model.statistics.schema[term.name] == "date" and len(edges):
        days = [f"{day:%Y-%m-%d}" for day in map(moment_of, edges)]
        names = [f"before {days[0]}", *(f"from {day}" for day in days)]
    return names, np.searchsorted(edges, column.numbers, side="right")
