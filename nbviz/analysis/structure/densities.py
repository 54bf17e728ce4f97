"""One numeric feature under each kind that could model it: its curves and held-out scores."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.heldout.validation import Validation
from nbviz.arrays import Floats
from nbviz.likelihoods import KINDS
from nbviz.model.scorer import Model
from nbviz.model.terms import Term
from nbviz.model.training import Training

_POINTS = 400
_BARS = 30


@dataclass(frozen=True)
class Densities:
    """Everything is a density, a row for each class, so that it can share one axis."""

    column: str
    classes: tuple[str, ...]
    class_counts: Floats
    grid: Floats
    duration: bool
    curves: Mapping[str, Floats]  # By kind: (K, len(grid))
    bar_edges: Floats | None = None
    bars: Floats | None = None  # The rows' own histogram, if there are rows.

    def numbers(self) -> pd.DataFrame:
        named = {
            f"{kind}: {name}": curve
            for kind, curves in self.curves.items()
            for name, curve in zip(self.classes, curves, strict=True)
        }
        return pd.DataFrame({"value": self.grid} | named)


def kinds_for(column: str, training: Training) -> list[Term]:
    """The column under each kind that could model its numbers on their own."""
    terms = (Term(kind, (column,)) for kind, own in KINDS.items() if own.numeric and not own.pooled)
    return [term for term in terms if not term.likelihood.refusal(training.encoded[term])]


def densities(model: Model, term: Term, training: Training | None) -> Densities:
    """Without rows, only the kind in use can be drawn."""
    own, column, classes = model.terms[term].likelihood, term.columns[0], len(model.names)
    low, high = own.span(column).low, own.span(column).high
    grid = np.linspace(low, high, _POINTS)
    about = (column, model.names, model.statistics.class_counts, grid, model.is_duration(column))
    if training is None:
        return Densities(*about, {term.kind: own.heights(grid)})
    values, curves = training.features[column].numbers, {}
    for other in kinds_for(column, training):
        statistic = other.count(training.encoded, training.labels, classes)
        curves[other.kind] = other.likelihood([column], statistic, own.estimation).heights(grid)
    edges = np.linspace(low, high, min(_BARS, max(int(len(values) ** 0.5) * 2, 4)) + 1)
    known = ~np.isnan(values)
    bins = [np.arange(classes + 1), edges]
    counts = np.histogram2d(training.labels[known], values[known], bins)[0]
    bars = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1) / np.diff(edges)
    return Densities(*about, curves, edges, bars)


def kind_scores(model: Model, term: Term, folds: Folds) -> dict[str, Validation]:
    """The whole model, held out, with this one feature as each kind in turn."""
    settings, scores = model.settings, {}
    rest = folds.log_likelihood(settings, [other for other in model.terms if other != term])
    for other in kinds_for(term.name, folds.training):
        total = rest + folds.log_likelihood(settings, [other])
        scores[other.kind] = Validation(folds, folds.verdict(settings, total))
    return scores
