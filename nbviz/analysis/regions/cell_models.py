"""What each way of classifying makes of a grid's cells.

Shapes: A cells across, U up and K classes.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import bdtr, bdtrc

from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.heldout.metrics import mean_cost
from nbviz.analysis.regions.axes import OUTSIDE
from nbviz.analysis.regions.grid import LEVEL, Grid, over_the_grid
from nbviz.arrays import Floats, Ints, Mask
from nbviz.model.explanation import Explanation, explain
from nbviz.model.scorer import Model
from nbviz.model.settings import Costs, Settings
from nbviz.model.statistics import Statistics
from nbviz.model.training import Training
from nbviz.table.features import Features


@dataclass(frozen=True)
class Ladder:
    """For each scored row in the grid, whether each of three classifiers is right, held out."""

    majority: Mask
    lookup: Mask
    bayes: Mask
    rows: Ints  # Their positions among the training rows.
    # If the model has costs: each one's mean cost a row, when it picks the cheapest decision.
    costs: tuple[float, ...] = ()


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
    def model(self) -> Model:
        kinds = dict.fromkeys(self._training.features.names.names, "categorical")
        settings = self.settings.plain(kinds)
        return Model.of(Statistics.count(self._training, settings), settings)

    @cached_property
    def shares(self) -> Floats:
        """(A, U, K): each cell's posterior."""
        return self._posteriors(self.model)

    def _posteriors(self, model: Model) -> Floats:
        cells = self._features(*np.indices(self.grid.shape).reshape(2, -1))
        return model.score(cells)[0].posterior.T.reshape(self.grid.counts.shape)

    @cached_property
    def departs(self) -> Mask:
        """(A, U): where the counts are clearly not the posterior's, by an exact binomial test.

        The test is against λ = 0, so that smoothing is never taken for dependence.
        """
        unsmoothed = Model.of(self.model.statistics, self.model.settings.but(smoothing=0.0))
        counts, sizes = self.grid.counts, self.grid.sizes[:, :, None]
        shares = self._posteriors(unsmoothed)
        tails = np.minimum(bdtr(counts, sizes, shares), bdtrc(counts - 1, sizes, shares))
        return np.asarray(over_the_grid(tails, self.grid) <= LEVEL)

    def explain(self, across: int, up: int) -> Explanation:
        cell = ((self.grid.across, across), (self.grid.up, up))
        return explain(self.model, {axis.feature.name: axis.labels[at] for axis, at in cell})

    def ladder(self, folds: Folds) -> Ladder | None:
        """On the grid's part of these folds. None if its rows are all in one fold."""
        # What a search chose is about the model's features, and not about these cells.
        in_grid = folds.following(None).within(self.grid.placed, self._training)
        if in_grid is None:
            return None

        def guesses(costs: Costs | None) -> tuple[Ints, ...]:
            looked_up = in_grid.look_up(self.grid.cell_of, self.grid.sizes.size, costs)
            bayes = in_grid.verdict(
                self.model.settings if costs else self.model.settings.but(costs=None)
            )
            return in_grid.majority(costs), looked_up, bayes.decision

        majority, lookup, bayes = (guess == in_grid.labels for guess in guesses(None))
        ladder = Ladder(majority, lookup, bayes, self.grid.placed[in_grid.rows])
        if (costs := self.settings.costs) is None:
            return ladder
        paid = (mean_cost(costs, in_grid.labels, guess) for guess in guesses(costs))
        return replace(ladder, costs=tuple(paid))


def scored_part(grid: Grid, folds: Folds) -> Grid:
    """The same cells, without the rows that no fold scores."""
    codes = np.full_like(grid.across.codes, OUTSIDE)
    codes[folds.rows] = grid.across.codes[folds.rows]
    return replace(grid, across=replace(grid.across, codes=codes))


def right_by_cell(grid: Grid, right: Mask) -> Ints:
    """(A, U): how many of each cell's rows are marked in `right`, which covers all the rows."""
    hits = np.bincount(grid.cell_of[right[grid.placed]], minlength=grid.sizes.size)
    return hits.reshape(grid.shape)
