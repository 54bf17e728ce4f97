"""`log_ratios`: how far each term moves the odds between two classes, for every row of a table."""

from typing import Any

import numpy as np
import pandas as pd

from nbviz.arrays import Floats
from nbviz.errors import InputError, warn
from nbviz.model.estimators import fitted
from nbviz.model.scorer import Model
from nbviz.model.terms import Encoded, FittedTerm
from nbviz.table.features import Features
from nbviz.table.target import class_position
from nbviz.threads import each, in_blocks
from nbviz.wording import listed

PRIOR = "(prior)"


def log_ratios(model: Any, X: Any, positive: Any, against: Any = None) -> pd.DataFrame:
    """Under X's index: "(prior)", and then each term's log ratio as it counts.

    A row sums to ln P(positive) − ln P(against). With two classes, `against` is the other.
    A term that rules out one of the two gives ±∞, and one that rules out both gives NaN.
    """
    scorer = fitted(model)
    contrast = _contrast(scorer, positive, against)
    features, notes = scorer.align(Features.of(X))
    rows, parts = Encoded(features), list(scorer.terms.values())
    ratios = np.empty((1 + len(parts), len(features)))
    ratios[0] = _difference(scorer.log_prior, contrast)

    def fill(at: int) -> bool:
        part, column = parts[at], ratios[at + 1]
        _fill(column, scorer, part, rows[part.term], contrast)
        return bool(np.isfinite(column).all())

    finite = each(fill, range(len(parts)), len(features))
    # A row that rules out every class gets the priors, so its terms count for nothing.
    sure = all(finite) and np.isfinite(scorer.log_prior[list(contrast)]).any()
    doubtful = np.flatnonzero([] if sure else ~np.isfinite(ratios).all(axis=0))
    verdict = scorer.verdict(Encoded(rows, doubtful))
    ratios[1:, doubtful[verdict.impossible]] = 0
    warn(notes + scorer.mismatches(features, rows, verdict))
    names = [PRIOR, *(part.term.name for part in parts)]
    return pd.DataFrame(ratios.T, features.index, names, copy=False)


def _contrast(model: Model, positive: Any, against: Any) -> tuple[int, int]:
    first = class_position(model.names, positive)
    if against is None and len(model.names) != 2:
        raise InputError(
            f"There are {len(model.names)} classes, so say which to set {listed([positive])} "
            f"against. The classes are {listed(model.names)}."
        )
    second = 1 - first if against is None else class_position(model.names, against)
    if first == second:
        raise InputError(f"{listed([positive])} cannot be set against itself. Name another class.")
    return first, second


def _fill(
    column: Floats, model: Model, part: FittedTerm, data: Any, contrast: tuple[int, int]
) -> None:
    def ratio(logs: Floats) -> Floats:
        return model.settings.tempered(_difference(logs, contrast))

    def fill_block(block: slice) -> None:
        column[block] = ratio(part.contribution(data[block]))

    if picking := part.likelihood.lookup(data):
        column[:] = ratio(part.adjust(picking[0])).take(picking[1])
    elif part.likelihood.blockwise:
        in_blocks(fill_block, len(column), len(model.names))
    else:
        column[:] = ratio(part.contribution(data))


def _difference(logs: Floats, contrast: tuple[int, int]) -> Floats:
    with np.errstate(invalid="ignore"):
        return np.asarray(logs[contrast[0]] - logs[contrast[1]])
