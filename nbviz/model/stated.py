"""Statistics for a model without data, whose parameters are stated."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from nbviz.errors import InputError
from nbviz.likelihoods.base import Statistic
from nbviz.likelihoods.categorical import Categorical
from nbviz.likelihoods.gaussian import Gaussian, Moments
from nbviz.likelihoods.tally import Tally
from nbviz.model.amounts import amount, distribution
from nbviz.model.statistics import Statistics
from nbviz.model.terms import Term
from nbviz.table.names import Vocabulary, spell
from nbviz.table.schema import ColumnType
from nbviz.table.target import sorted_classes
from nbviz.wording import listed

# A stated bell curve has no training range, so controls span this many standard deviations.
RANGE_SDS = 4

ByClass = Mapping[Any, Any]


def stated_statistics(
    priors: ByClass, categorical: Mapping[str, ByClass], gaussian: Mapping[str, ByClass]
) -> Statistics:
    if not isinstance(priors, Mapping) or len(priors) < 2:
        raise InputError("State a prior for each of at least two classes.")
    if not categorical and not gaussian:
        raise InputError("State at least one feature, categorical or Gaussian.")
    if both := set(categorical) & set(gaussian):
        raise InputError(f"{listed(both)} is stated as both categorical and Gaussian. Keep one.")
    classes = sorted_classes(list(priors))
    names = [spell(label) for label in classes]
    shares = distribution(_in_order(priors, names, "The priors"), "the priors")
    terms: dict[Term, Statistic] = {}
    schema: dict[str, ColumnType] = {}
    for feature, tables in categorical.items():
        name = spell(feature)
        terms[Term(Categorical.kind, (name,))] = _tally(name, tables, names)
        schema[name] = "word"
    for feature, curves in gaussian.items():
        name = spell(feature)
        terms[Term(Gaussian.kind, (name,))] = _moments(name, curves, names)
        schema[name] = "number"
    kinds = {term.name: term.kind for term in terms}
    return Statistics(classes, shares, kinds, schema, terms, stated=True)


def _in_order(stated: ByClass, classes: list[str], what: str) -> list[Any]:
    named = {spell(k): value for k, value in stated.items()} if isinstance(stated, Mapping) else {}
    if set(named) != set(classes):
        stated_for = listed(named) or "none"
        raise InputError(
            f"{what} must be stated for the classes {listed(classes)}, not {stated_for}."
        )
    return [named[name] for name in classes]


def _tally(feature: str, stated: ByClass, classes: list[str]) -> Tally:
    tables = _in_order(stated, classes, listed([feature]))
    if not all(isinstance(table, Mapping) for table in tables):
        raise InputError(f"{listed([feature])} must map each class's values to probabilities.")
    vocabulary = Vocabulary.ordered(spell(value) for table in tables for value in table)
    shares = np.zeros((len(classes), len(vocabulary)))
    for row, name, table in zip(shares, classes, tables, strict=True):
        what = f"the probabilities of {listed([feature])} in class {listed([name])}"
        row[vocabulary.locate(map(spell, table))] = distribution(list(table.values()), what)
    return Tally(vocabulary, shares)


def _moments(feature: str, stated: ByClass, classes: list[str]) -> Moments:
    curves = _in_order(stated, classes, listed([feature]))
    for name, curve in zip(classes, curves, strict=True):
        where = f"{listed([feature])} in class {listed([name])}"
        if np.shape(curve) != (2,) or not isinstance(curve[0], Real) or not math.isfinite(curve[0]):
            raise InputError(f"State {where} as two numbers: (mean, variance).")
        amount(curve[1], f"The variance of {where}", positive=True)
    mean, variance = np.array(curves, dtype=np.float64).T
    reach = RANGE_SDS * np.sqrt(variance)
    low, high = float((mean - reach).min()), float((mean + reach).max())
    return Moments(np.ones(len(classes)), mean, variance, low, high)
