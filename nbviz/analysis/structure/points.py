"""A model of steps and two classes as a scorecard: points to add up, and a cut-off.

score = base + double / ln 2 × (log odds of the positive class − ln odds)
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from nbviz.analysis.heldout.costs import ratio_of, rule_of
from nbviz.analysis.structure.steps import Steps, every_step, terms_behind, without_steps
from nbviz.arrays import Floats
from nbviz.errors import InputError
from nbviz.likelihoods.pooling import OTHER, Pools
from nbviz.model.amounts import amount
from nbviz.model.estimators import Estimator, fitted
from nbviz.model.scorer import Model
from nbviz.model.terms import Encoded
from nbviz.table.classes import Classes
from nbviz.table.target import class_position
from nbviz.wording import listed

START, MISSING = "(start)", "(missing)"


@dataclass(frozen=True)
class Scale:
    """`base` points stand for `odds` to 1 on a class, and `double` more for twice those odds."""

    positive: int
    base: float = 600
    odds: float = 50
    double: float = 20

    def __post_init__(self) -> None:
        if not isinstance(self.base, Real) or not math.isfinite(self.base):
            raise InputError(f"The base score must be a finite number, not {self.base!r}.")
        amount(self.odds, "The odds at the base score", positive=True)
        amount(self.double, "The points that double the odds", positive=True)

    @classmethod
    def usual(cls, model: Model) -> "Scale":
        """High scores speak against the class that is looked for, as on a credit scorecard."""
        return cls(1 - model.settings.flagged(model.names, model.statistics.class_counts))

    def points(self, logs: Floats) -> Floats:
        """What logs (2, ...) add to a score."""
        with np.errstate(invalid="ignore"):  # At λ = 0, a value may rule out both classes.
            log_ratio = logs[self.positive] - logs[1 - self.positive]
        return np.asarray(self.double / math.log(2) * log_ratio)

    def score(self, log_odds: float) -> float:
        return self.base + self.double / math.log(2) * (log_odds - math.log(self.odds))


@dataclass(frozen=True)
class Scorecard:
    classes: Classes
    scale: Scale
    start: float
    lines: pd.DataFrame  # feature, value, rows, positives (the rows of that class) and points
    cut_off: int | None  # The least score that predicts the positive class, if a score decides.
    stated: bool  # No rows stand behind it.
    pools: Mapping[str, Pools]  # By column.
    rows: int = 0  # Those on which the rounding was tried,
    changed: int = 0  # and those whose decision it changes.


def points(
    model: Estimator, positive: Any, base: float = 600, odds: float = 50, double: float = 20
) -> pd.DataFrame:
    """A scorecard: `feature`, `value`, its training `rows`, and its `points`, not rounded.

    A row's score is "(start)" plus one line of each feature. It is `base` where the odds of
    `positive` are `odds` to 1, and `double` more for each doubling of the odds. A feature has a
    line "(missing)" if training had such rows. A code has a line of its own, ahead of the ranges.
    A value without a line adds nothing, unless the
    feature has a line "(any other)".
    """
    scorer = fitted(model)
    card = scorecard(scorer, Scale(class_position(scorer.names, positive), base, odds, double))
    rows = 0.0 if card.stated else scorer.statistics.class_counts.sum()
    start = pd.DataFrame({"feature": [START], "value": "", "rows": rows, "points": card.start})
    return pd.concat([start, card.lines[start.columns]], ignore_index=True)


def why_no_points(model: Model) -> str:
    """Empty if the model can be written as a scorecard."""
    if len(model.names) != 2:
        return f"A points table needs two classes, and this model has {len(model.names)}."
    if others := without_steps(model):
        verb = "is" if len(others) == 1 else "are"
        names = listed((term.name for term in others), 3)
        return f"A points table needs every feature in steps, and {names} {verb} not."
    return ""


def scorecard(model: Model, scale: Scale, rows: Encoded | None = None) -> Scorecard:
    """With `rows`, it also counts the decisions that whole points would change."""
    if why := why_no_points(model):
        remedy = " Make numbers binned, or tune as a scorecard." if len(model.names) == 2 else ""
        raise InputError(why + remedy)
    features, stated = every_step(model), model.statistics.stated
    start = scale.score(model.log_prior[scale.positive] - model.log_prior[1 - scale.positive])
    lines = pd.DataFrame(
        [line for steps in features for line in _lines(steps, scale)],
        columns=["feature", "value", "rows", "positives", "points"],
    ).astype({"rows": float, "positives": float, "points": float})
    if stated:
        lines[["rows", "positives"]] = 0.0
    cut_off = _cut_off(model, scale)
    pools = {name: model.settings.pools_of(name) or {} for name in model.spec.by_column("pools")}
    card = Scorecard(
        classes=model.names,
        scale=scale,
        start=start,
        lines=lines,
        cut_off=cut_off,
        stated=stated,
        pools=pools,
    )
    if rows is None or cut_off is None:
        return card
    whole = np.full(len(rows), np.round(start))
    with np.errstate(invalid="ignore"):
        for steps in features:
            whole += np.round(scale.points(_row_logs(model, steps, rows)))
    whole[np.isnan(whole)] = np.round(start)  # Both classes are ruled out, so the prior decides.
    predicted = model.verdict(rows).decision == scale.positive
    changed = int(np.count_nonzero(predicted != (whole >= cut_off)))
    return replace(card, rows=len(rows), changed=changed)


def _lines(steps: Steps, scale: Scale) -> Iterator[tuple[str, str, float, float, float]]:
    cells = list(zip(steps.labels, steps.counts.T, steps.logs.T, strict=True))
    lacks_a_line = not steps.term.likelihood.numeric and OTHER not in steps.labels
    if lacks_a_line and scale.points(steps.unseen_logs):
        cells.append((OTHER, np.zeros(2), steps.unseen_logs))
    if steps.missing_counts.any():
        cells.append((MISSING, steps.missing_counts, steps.missing_logs))
    for label, counts, logs in cells:
        yield (
            steps.term.name,
            label,
            counts.sum(),
            counts[scale.positive],
            float(scale.points(logs)),
        )


def _row_logs(model: Model, steps: Steps, rows: Encoded) -> Floats:
    return model.settings.tempered(model.log_likelihood(rows, terms_behind(model, steps.term)))


def _cut_off(model: Model, scale: Scale) -> int | None:
    """None if the costs make one decision best at any score."""
    settings = model.settings
    if settings.threshold:
        ratio: float | None = rule_of(settings.threshold, scale.positive)
    else:
        ratio = ratio_of(settings.costs, scale.positive)
    return None if ratio is None else math.ceil(round(scale.score(-math.log(ratio)), 9))
