"""One numeric feature under each kind that could model it: its curves and held-out scores."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.heldout.validation import Validation
from nbviz.analysis.structure.profiles import wants_logs
from nbviz.arrays import Floats
from nbviz.likelihoods import KINDS
from nbviz.likelihoods.base import Factor
from nbviz.model.explanation import Explanation
from nbviz.model.posterior import Verdict
from nbviz.model.scorer import Model
from nbviz.model.settings import Settings
from nbviz.model.terms import Term
from nbviz.model.training import Training
from nbviz.table.classes import Classes

_POINTS = 400
_BARS = 30


@dataclass(frozen=True)
class Densities:
    """Everything is a density, a row for each class, so that it can share one axis."""

    column: str
    classes: Classes
    class_counts: Floats
    grid: Floats
    duration: bool
    logs: bool  # The axis is logarithmic, and heights are per factor of 10.
    curves: Mapping[str, Floats]  # By kind: (K, len(grid))
    bar_edges: Floats | None = None
    bars: Floats | None = None  # The rows' own histogram, if there are rows.
    beyond: int = 0  # Rows that lie off the axis.

    def numbers(self) -> pd.DataFrame:
        named = {
            f"{kind}: {name}": curve
            for kind, curves in self.curves.items()
            for name, curve in zip(self.classes, curves, strict=True)
        }
        return pd.DataFrame({"value": self.grid} | named)


def kinds_for(column: str, training: Training, settings: Settings) -> list[Term]:
    """The column under each kind that could model its numbers on their own."""
    terms = (
        settings.term(kind, column)
        for kind, likelihood in KINDS.items()
        if likelihood.numeric and not likelihood.pooled
    )
    return [term for term in terms if not term.likelihood.refusal(training.encoded[term])]


def densities(model: Model, term: Term, training: Training | None) -> Densities:
    """Without rows, only the kind in use can be drawn."""
    in_use = model.terms[term].likelihood
    column, classes = term.columns[0], len(model.names)
    low, high = in_use.span(column).low, in_use.span(column).high
    values = np.zeros(0) if training is None else training.encoded[term]
    known = ~np.isnan(values)
    logs = low > 0 and (term.kind == "lognormal" or wants_logs(values[known]))
    if not logs and known.sum() > _POINTS:  # A few far values must not squeeze all the others.
        first, last = np.quantile(values[known], [0.01, 0.99])
        if 0 < last - first < (high - low) / 4:
            low, high = max(low, first - (last - first) / 2), min(high, last + (last - first) / 2)
    spaced = np.geomspace if logs else np.linspace
    grid = spaced(low, high, _POINTS)
    stretch = grid * np.log(10) if logs else 1  # A density for each factor of 10.
    bare = Densities(
        column=column,
        classes=model.names,
        class_counts=model.statistics.class_counts,
        grid=grid,
        duration=model.is_duration(column),
        logs=logs,
        curves={},
    )
    if training is None:
        return replace(bare, curves={term.kind: in_use.heights(grid) * stretch})
    curves = {}
    for other in kinds_for(column, training, model.settings):
        statistic = other.count(training.encoded, training.labels, classes)
        likelihood = other.likelihood([column], statistic, in_use.estimation)
        curves[other.kind] = likelihood.heights(grid) * stretch
    edges = spaced(low, high, min(_BARS, max(int(len(values) ** 0.5) * 2, 4)) + 1)
    labels = training.labels[known]
    counts = np.histogram2d(labels, values[known], [np.arange(classes + 1), edges])[0]
    rows = np.maximum(np.bincount(labels, minlength=classes), 1)[:, None]
    bars = counts / rows / np.diff(np.log10(edges) if logs else edges)
    beyond = int(known.sum() - counts.sum())
    return replace(bare, curves=curves, bar_edges=edges, bars=bars, beyond=beyond)


def kind_scores(model: Model, term: Term, folds: Folds) -> dict[str, Validation]:
    """The whole model, held out, with this one feature as each kind in turn."""
    settings = model.settings
    kinds = [other.kind for other in kinds_for(term.name, folds.training, settings)]

    def in_fold(at: int, fitted: Model) -> list[Verdict]:
        rows, verdicts = folds.test_rows(at), []
        other_terms = [other for other in fitted.terms if term.name not in other.columns]
        rest = fitted.log_likelihood(rows, other_terms)
        for kind in kinds:
            tried = settings
            if kind != term.kind:  # A direction would make it binned again.
                tried = settings.with_column(term.name, kind=kind, direction=None)
            # Without a direction, the column's pairs come back on.
            touching = [t for t in folds.settings_of(at, tried).terms if term.name in t.columns]
            alone = folds.model(at, tried, touching).log_likelihood(rows)
            verdicts.append(fitted.conclude(rest + alone))
        return verdicts

    by_kind = zip(*folds.each(in_fold, settings), strict=True)
    return {
        kind: Validation(folds, folds.joined(verdicts), (), settings.costs, settings.priors)
        for kind, verdicts in zip(kinds, by_kind, strict=True)
    }


def curve_through(why: Explanation, factor: Factor) -> tuple[Densities, float] | None:
    """The curves whose heights at a row's value are this factor, and that value."""
    if not factor.density or factor.silent:
        return None
    part = why.model.touching[factor.column][0]
    value, span = float(why.row[part.term][0]), part.likelihood.span(factor.column)
    low, high = min(span.low, value), max(span.high, value)
    room = (high - low) / 10
    start = max(low - room, low / 2) if low > 0 else low - room  # An amount stays above 0.
    grid = np.union1d(np.linspace(start, high + room, _POINTS), value)
    curves = {part.term.kind: part.likelihood.heights(grid)}
    counts, duration = why.model.statistics.class_counts, why.model.is_duration(factor.column)
    return Densities(factor.column, why.names, counts, grid, duration, False, curves), value
