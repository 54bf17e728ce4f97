"""A model's tables, and the linear classifier that they amount to.

A value that was seen only a few times is ranked by the part of its coefficient that is sure: the
near end of an exact interval, at 5% over all the values of its table.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import betaincinv, logit

from nbviz.analysis.heldout.metrics import FEW_ROWS
from nbviz.arrays import Floats, Ints
from nbviz.likelihoods.base import ValueTable
from nbviz.model.scorer import Model
from nbviz.model.terms import FittedTerm

_TAIL = 0.025
_COLUMNS = ["feature", "value", "coefficient", "seen", "unit"]


@dataclass(frozen=True)
class Linear:
    """log P(one) / P(other) = intercept + Σ coefficient × input, plus the `curved` terms.

    `coefficients` has a row for each value or word: `feature`, `value`, `coefficient`. The input
    is 1 for the row's own value of a feature, and for a word or a count, how often it occurs.
    `seen` is how often the two classes had it, in `unit`s: rows, or for a word, times.
    """

    one: int
    other: int
    intercept: float
    coefficients: pd.DataFrame
    curved: tuple[str, ...]


def commonest(table: ValueTable, most: int) -> tuple[list[str], Floats, Floats]:
    """Values, counts and probabilities: at most so many, the last summing up any others."""
    if len(table.values) <= most:
        return table.values, table.counts, np.exp(table.logs)
    order = np.argsort(-table.counts.sum(axis=0), kind="stable")
    kept, rest = order[: most - 1], order[most - 1 :]

    def folded(cells: Floats) -> Floats:
        return np.column_stack([cells[:, kept], cells[:, rest].sum(axis=1)])

    values = [*(table.values[at] for at in kept), f"{len(rest):,} others"]
    return values, folded(table.counts), folded(np.exp(table.logs))


def linear(model: Model, one: int, other: int) -> Linear:
    """The coefficients are sorted, from the surest for `one` to the surest for `other`."""
    parts = [part for term, part in model.terms.items() if any(map(part.weight, term.columns))]
    curved = tuple(part.term.name for part in parts if part.coefficients is None)
    with np.errstate(invalid="ignore"):  # At λ = 0, a value may rule out both classes.
        tables = [_of_term(model, part, one, other) for part in parts if part.coefficients]
        intercept = float(model.log_prior[one] - model.log_prior[other])
    frame = pd.concat(tables) if tables else pd.DataFrame(columns=[*_COLUMNS, "sure"])
    frame = frame.dropna(subset="coefficient")
    ranked = frame.sort_values(["sure", "coefficient"], ascending=False, ignore_index=True)
    return Linear(one, other, intercept, ranked[_COLUMNS], curved)


def _of_term(model: Model, part: FittedTerm, one: int, other: int) -> pd.DataFrame:
    assert part.coefficients is not None
    names, logs = part.coefficients
    ratios = logs[one] - logs[other]
    table, seen, sure = part.likelihood.table, np.full(len(names), np.nan), ratios
    if table and not model.statistics.stated:
        seen = table.counts[one] + table.counts[other]
        ahead, behind = np.where(ratios > 0, one, other), np.where(ratios > 0, other, one)
        least = np.zeros_like(logs)
        least[one] = _least_lead(table, ahead, behind)
        least = part.adjust(least, names)  # Under the same cap and weight.
        size = np.minimum(np.abs(ratios), least[one] - least[other])
        sure = np.where(seen < FEW_ROWS, np.sign(ratios) * size, ratios)
    return pd.DataFrame({
        "feature": part.term.name, "value": names, "coefficient": model.settings.tempered(ratios),
        "seen": seen, "unit": "time" if part.likelihood.bag else "row", "sure": sure,
    })  # fmt: skip


def _least_lead(table: ValueTable, ahead: Ints, behind: Ints) -> Floats:
    """(V,): the least log ratio of each value's two classes that its counts allow, or else 0.

    Given the sum of two counts, the first is binomial, so the interval is Clopper and Pearson's.
    """
    values, totals = np.arange(len(table.values)), table.counts.sum(axis=1)
    mine, theirs = table.counts[ahead, values], table.counts[behind, values]
    with np.errstate(divide="ignore", invalid="ignore"):
        odds = logit(betaincinv(mine, theirs + 1, _TAIL / max(len(values), 1)))
        return np.asarray(np.fmax(odds + np.log(totals[behind] / totals[ahead]), 0))


def strongest_words(model: Model, most: int) -> list[list[str]]:
    """For each class, the words whose likelihood most surely exceeds that of every other class."""
    bags = (part.likelihood for part in model.terms.values() if part.likelihood.bag)
    tables = [_leads(bag.table) for bag in bags if bag.table and not bag.constant]
    if not tables:
        return []
    words = pd.concat(tables).query("lead > 0")
    # At λ = 0 many leads are infinite, and the commoner word then comes first.
    ranked = words.sort_values(["sure", "lead", "times"], ascending=False)
    return [ranked.word[ranked.ahead == at].head(most).tolist() for at in range(len(model.names))]


def _leads(table: ValueTable) -> pd.DataFrame:
    """For each word, its likeliest class and how far that is ahead of the next."""
    words = np.arange(len(table.values))
    behind, ahead = np.argsort(table.logs, axis=0)[-2:]
    with np.errstate(invalid="ignore"):
        lead = table.logs[ahead, words] - table.logs[behind, words]
    times = table.counts[ahead, words]
    is_thin = times + table.counts[behind, words] < FEW_ROWS
    sure = np.where(is_thin, np.minimum(lead, _least_lead(table, ahead, behind)), lead)
    return pd.DataFrame(
        {"word": table.values, "ahead": ahead, "lead": lead, "times": times, "sure": sure}
    )
