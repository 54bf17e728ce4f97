"""What each way of classifying makes of a grid's cells.

Shapes: A cells across, U up and K classes.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import bdtr, bdtrc

from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.regions.grid import LEVEL, Grid, over_the_grid
from nbviz.arrays import Floats, Ints, Mask
from nbviz.model.explanation import Explanation, explain
from nbviz.model.fitted import Fitted
from nbviz.model.settings import Settings
from nbviz.model.statistics import Statistics
from nbviz.model.training import Training
from nbviz.table.features import Features


@dataclass(frozen=True)
class Ladder:
    """For each row in the grid, whether each of three classifiers is right, held out."""

    majority: Mask
    lookup: Mask
    bayes: Mask


def plain(settings: Settings) -> Settings:
    """Without priors, costs and a temperature, which would hide what independence alone does."""
    return replace(settings, priors=None, costs=None, temperature=1.0)


@dataclass(frozen=True)
class CellBayes:
    """Naive Bayes on a grid's two features, each taken as the categories that its cells make.

    It sees just what looking up the cell sees, so the two differ by independence and λ alone.
    """

    grid: Grid
    settings: Settings

    @cached_property
    def _training(self) -> Training:
        grid = self.grid
        features = self._features(*np.divmod(grid.cell_of, len(grid.up)))
        return Training(features, grid.training.labels[grid.placed], grid.classes)

    def _features(self, across: Ints, up: Ints) -> Features:
        axes = (self.grid.across, self.grid.up)
        columns = {
            axis.feature.name: pd.Categorical.from_codes(codes, axis.labels)
            for axis, codes in zip(axes, (across, up), strict=True)
        }
        return Features.of(pd.DataFrame(columns))

    @cached_property
    def fitted(self) -> Fitted:
        kinds = dict.fromkeys(self._training.features.names.names, "categorical")
        return Fitted.of(Statistics.count(self._training, kinds), plain(self.settings), kinds)

    @cached_property
    def shares(self) -> Floats:
        """(A, U, K): each cell's posterior."""
        return self._posteriors(self.fitted)

    def _posteriors(self, fitted: Fitted) -> Floats:
        every = self._features(*np.indices(self.grid.shape).reshape(2, -1))
        return fitted.score(every)[0].posterior.T.reshape(self.grid.counts.shape)

    @cached_property
    def departs(self) -> Mask:
        """(A, U): where the counts are clearly not the posterior's, by an exact binomial test.

        The test is against λ = 0, so that smoothing is never taken for dependence.
        """
        own = self.fitted
        unsmoothed = Fitted.of(own.statistics, replace(own.settings, smoothing=0.0), own.kinds)
        counts, sizes = self.grid.counts, self.grid.sizes[:, :, None]
        shares = self._posteriors(unsmoothed)
        tails = np.minimum(bdtr(counts, sizes, shares), bdtrc(counts - 1, sizes, shares))
        return np.asarray(over_the_grid(tails, self.grid) <= LEVEL)

    def explain(self, across: int, up: int) -> Explanation:
        cell = ((self.grid.across, across), (self.grid.up, up))
        return explain(self.fitted, {axis.feature.name: axis.labels[at] for axis, at in cell})

    def ladder(self, folds: Folds) -> Ladder | None:
        """On the grid's part of these folds. None if its rows are all in one fold."""
        grid, labels = self.grid, self._training.labels
        fold_of = folds.fold_of[grid.placed]
        if fold_of.min() == fold_of.max():
            return None
        own = Folds.of(self._training, fold_of)
        shape = (len(own), grid.sizes.size, len(grid.classes))
        flat = np.ravel_multi_index((own.fold_of, grid.cell_of, labels), shape)
        inside = np.bincount(flat, minlength=np.prod(shape)).reshape(shape)
        # A share below 1 settles ties and empty cells, and nothing else, by the overall counts.
        others = inside.sum(axis=0) - inside + own.class_counts[:, None] / (len(labels) + 1)
        looked_up = others.argmax(axis=2)[own.fold_of, grid.cell_of]
        bayes = own.verdict(self.fitted.kinds, self.fitted.settings).decision
        return Ladder(own.majority() == labels, looked_up == labels, bayes == labels)


def right_by_cell(grid: Grid, right: Mask) -> Ints:
    """(A, U): how many of each cell's rows are marked in `right`, which covers all the rows."""
    hits = np.bincount(grid.cell_of[right[grid.placed]], minlength=grid.sizes.size)
    return hits.reshape(grid.shape)
