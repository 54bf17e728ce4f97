"""One numeric feature under each kind that could model it: its curves and held-out scores."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.heldout.validation import Validation
from nbviz.arrays import Floats
from nbviz.likelihoods import KINDS
from nbviz.likelihoods.binned import Binned
from nbviz.likelihoods.numeric import Numeric
from nbviz.model.fitted import Fitted
from nbviz.model.posterior import conclude
from nbviz.model.terms import Term
from nbviz.model.training import Training

SHAPE_KINDS = tuple(kind for kind, likelihood in KINDS.items() if issubclass(likelihood, Numeric))
_POINTS = 400
_BARS = 30


@dataclass(frozen=True)
class Shapes:
    """Everything is a density, a row for each class, so that it can share one axis."""

    column: str
    classes: tuple[str, ...]
    class_counts: Floats
    grid: Floats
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


def shapes(fitted: Fitted, term: Term, training: Training | None) -> Shapes:
    """Without rows, only the kind in use can be drawn."""
    own, column, classes = fitted.likelihoods[term], term.columns[0], len(fitted.names)
    low, high = own.statistic.low, own.statistic.high
    grid = np.linspace(low, high, _POINTS)
    about = (column, fitted.names, fitted.statistics.class_counts, grid)
    if training is None:
        return Shapes(*about, {term.kind: _density(own, grid)})
    values, curves = training.features[column].numbers, {}
    for kind in SHAPE_KINDS:
        statistic = KINDS[kind].count(values, training.labels, classes)
        curves[kind] = _density(KINDS[kind]([column], statistic, own.estimation), grid)
    edges = np.linspace(low, high, min(_BARS, max(int(len(values) ** 0.5) * 2, 4)) + 1)
    known = ~np.isnan(values)
    bins = [np.arange(classes + 1), edges]
    counts = np.histogram2d(training.labels[known], values[known], bins)[0]
    bars = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1) / np.diff(edges)
    return Shapes(*about, curves, edges, bars)


def _density(likelihood: Any, grid: Floats) -> Floats:
    heights: Floats = np.exp(likelihood.score(grid))
    if not isinstance(likelihood, Binned):
        return heights
    # A bin's probability is spread over its width, as far as the training values reach.
    bounds = np.clip([grid[0], *likelihood.edges, grid[-1]], grid[0], grid[-1])
    widths, bins = np.maximum(np.diff(bounds), grid[1] - grid[0]), likelihood.bins_of(grid)
    return np.asarray(heights * likelihood.seen[bins] / widths[bins])


def shape_scores(fitted: Fitted, term: Term, folds: Folds) -> dict[str, Validation]:
    """The whole model, held out, with this one feature as each kind in turn."""
    settings = fitted.settings
    rest = folds.log_likelihood([other for other in fitted.likelihoods if other != term], settings)
    prior, scores = folds.log_prior(settings), {}
    for kind in SHAPE_KINDS:
        total = rest + folds.log_likelihood([Term(kind, term.columns)], settings)
        verdict = conclude(prior, total, settings.temperature, settings.costs)
        scores[kind] = Validation(folds, verdict)
    return scores
