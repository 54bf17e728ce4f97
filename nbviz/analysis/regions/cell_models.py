"""What each way of classifying makes of a grid's cells.

Shapes: A cells across, U up and K classes.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import bdtr, bdtrc

from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.regions.axes import OUTSIDE
from nbviz.analysis.regions.grid import LEVEL, Grid, grid_of, over_the_grid
from nbviz.analysis.regions.informative import pairs_by_fold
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
    # If the model has costs, (3, n): what each one pays for a row when it picks the cheapest.
    paid: Floats | None = None
    other_pairs: int = 0  # So many folds were scored by a pair that they picked themselves.

    @property
    def costs(self) -> tuple[float, ...]:
        """Each one's mean cost a row."""
        return () if self.paid is None else tuple(self.paid.mean(axis=1).tolist())

    def take(self, wanted: Mask) -> "Ladder":
        majority, lookup, bayes = (
            each[wanted] for each in (self.majority, self.lookup, self.bayes)
        )
        paid = None if self.paid is None else self.paid[:, wanted]
        return Ladder(majority, lookup, bayes, self.rows[wanted], paid)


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
        labels = grid.training.labels[grid.placed]
        return Training(features, labels, grid.classes, orders={"": grid.training.names.shown})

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
        why = explain(self.model, {axis.feature.name: axis.labels[at] for axis, at in cell})
        return replace(why, english=self.grid.english)

    def ladder(self, folds: Folds) -> Ladder | None:
        """On the grid's part of these folds. None if its rows are all in one fold."""
        # What a search chose is about the model's features, and not about these cells.
        in_grid = folds.following(None).within(self.grid.placed, self._training)
        if in_grid is None:
            return None

        def guesses(costs: Costs | None) -> tuple[Ints, ...]:
            looked_up = in_grid.look_up(self.grid.cell_of, self.grid.sizes.size, costs)
            priced = self.model.settings.but(costs=self.settings.spec.costs if costs else None)
            bayes = in_grid.verdict(priced)
            return in_grid.majority(costs), looked_up, bayes.decision

        majority, lookup, bayes = (guess == in_grid.labels for guess in guesses(None))
        ladder = Ladder(majority, lookup, bayes, self.grid.placed[in_grid.rows])
        if (costs := self.settings.costs) is None:
            return ladder
        return replace(ladder, paid=np.array(costs)[in_grid.labels, np.array(guesses(costs))])

    def nested_ladder(self, folds: Folds, model: Model) -> Ladder | None:
        """For a pair that was picked as the most telling: each fold picks its own, unseen."""
        picks, own = pairs_by_fold(folds, model.kinds), set(self.grid.pair)
        fold_of = np.full(len(folds.training), -1)
        fold_of[folds.rows] = folds.fold_of
        parts = []
        for pair in filter(None, dict.fromkeys(picks)):
            across, up = (feature.as_in(model) for feature in pair)
            grid = self.grid if set(pair) == own else grid_of(folds.training, across, up)
            if ladder := replace(self, grid=grid).ladder(folds):
                picking = [at for at, pick in enumerate(picks) if pick == pair]
                parts.append(ladder.take(np.isin(fold_of[ladder.rows], picking)))
        if not any(len(part.rows) for part in parts):
            return None
        return Ladder(
            majority=np.concatenate([part.majority for part in parts]),
            lookup=np.concatenate([part.lookup for part in parts]),
            bayes=np.concatenate([part.bayes for part in parts]),
            rows=np.concatenate([part.rows for part in parts]),
            paid=np.hstack(paid)
            if (paid := [p.paid for p in parts if p.paid is not None])
            else None,
            other_pairs=sum(set(pick or ()) != own for pick in picks),
        )


def scored_part(grid: Grid, folds: Folds) -> Grid:
    """The same cells, without the rows that no fold scores."""
    codes = np.full_like(grid.across.codes, OUTSIDE)
    codes[folds.rows] = grid.across.codes[folds.rows]
    return replace(grid, across=replace(grid.across, codes=codes))


def right_by_cell(grid: Grid, right: Mask) -> Ints:
    """(A, U): how many of each cell's rows are marked in `right`, which covers all the rows."""
    hits = np.bincount(grid.cell_of[right[grid.placed]], minlength=grid.sizes.size)
    return hits.reshape(grid.shape)
