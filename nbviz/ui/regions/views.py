"""The views of one grid. Only the one on screen is computed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from nbviz.analysis.regions.boundaries import MOST_ROWS, Sample
from nbviz.analysis.regions.cell_models import CellBayes, right_by_cell, scored_part
from nbviz.analysis.regions.grid import Grid
from nbviz.analysis.regions.heat import Cell, Heat
from nbviz.markup.cell import how_to_read
from nbviz.plots.regions import grids
from nbviz.plots.regions.boundaries import BOUNDARY_POINTS, boundaries, cut_lines
from nbviz.plots.regions.canvas import MAX_POINTS
from nbviz.project.workspace import Workspace
from nbviz.views.boundaries import sample_of
from nbviz.views.regions import Choice
from nbviz.wording import counted, exact, listed, percent

_HEIGHT = 450  # What a 720-pixel screen leaves. regions.css fits it to the screen.


@dataclass(frozen=True)
class View:
    figure: go.Figure
    numbers: pd.DataFrame
    meaning: str
    has_cells: bool = True


@dataclass(frozen=True)
class Scene:
    work: Workspace
    choice: Choice
    heat: Heat
    selected: Cell | None

    @property
    def grid(self) -> Grid:
        return self.heat.grid

    @property
    def points(self) -> bool:
        return self.work.pages.regions.points

    @property
    def options(self) -> dict[str, Any]:
        return {"points": self.points, "selected": self.selected, "height": _HEIGHT}

    @property
    def bayes(self) -> CellBayes:
        return self.choice.layout.bayes(self.work)

    @property
    def sample(self) -> Sample:
        return sample_of(self.work, self.choice.layout)

    @property
    def learnt_from(self) -> str:
        rows = len(self.grid.placed)
        if rows <= MOST_ROWS:
            return ""
        return f" Fitted on a sample of {MOST_ROWS:,} of the {rows:,} rows."

    def caveats(self, view: View) -> list[str]:
        sentences = [*map(str, self.grid.notes), self.grid.cutting]
        most = MAX_POINTS if view.has_cells else BOUNDARY_POINTS
        if self.points and len(self.grid.placed) > most:
            sentences.append(f"The points are a sample of {most:,}.")
        return sentences


def _observed(scene: Scene) -> View:
    figure = grids.heatmap(scene.heat, **scene.options)
    return View(figure, scene.grid.frame(), how_to_read(scene.heat))


def _bayes(scene: Scene) -> View:
    shares = scene.bayes.shares
    figure = grids.predicted(scene.grid, shares, "naive Bayes's posterior", **scene.options)
    meaning = (
        "Naive Bayes never looks inside a cell. It multiplies the prior by what the cell's column "
        f"says and by what its row says (λ = {exact(scene.work.model.settings.smoothing)}), so it "
        "has an answer even where there are no rows."
    )
    if not scene.work.model.settings.textbook:
        meaning += " The full model's weights and pairs are not used here."
    return View(figure, scene.grid.frame(P=shares), meaning)


def _difference(scene: Scene) -> View:
    bayes, grid = scene.bayes, scene.grid
    failing = int(bayes.departs.sum())
    verdict = "No cell clearly contradicts independence."
    if failing:
        verdict = f"Independence clearly fails in {counted(failing, 'cell')}."
    meaning = (
        f"{verdict} Each cell names the class that has a greater share of its rows than naive "
        "Bayes gives it."
    )
    numbers = grid.frame(difference=grid.shares - bayes.shares, clear=bayes.departs)
    return View(grids.difference(bayes, **scene.options), numbers, meaning)


def _logistic(scene: Scene) -> View:
    shares = scene.sample.logistic.by_cell
    figure = grids.predicted(scene.grid, shares, "logistic regression", **scene.options)
    meaning = (
        "Logistic regression weighs the two features together, but draws only straight boundaries. "
        "A cell shows the mean probability over its rows, or if it has none, at its centre."
    )
    return View(figure, scene.grid.frame(P=shares), meaning + scene.learnt_from)


def _tree(scene: Scene) -> View:
    tree = scene.sample.tree
    options = scene.options | {"lines": [cut_lines(tree.cuts)]}
    figure = grids.predicted(scene.grid, tree.by_cell, "decision tree", **options)
    meaning = (
        f"A tree also cuts the space into regions and counts the classes in each, but it chooses "
        f"the cuts (dashed) where the ratio changes most. This one has "
        f"{counted(len(tree.cuts) + 1, 'leaf', 'leaves')}. A cell shows the mean over its rows."
    )
    return View(figure, scene.grid.frame(P=tree.by_cell), meaning + scene.learnt_from)


def _full_model(scene: Scene) -> View:
    work = scene.work
    grid = scored_part(scene.grid, work.folds)
    hits = right_by_cell(grid, work.held_out.decided == work.training.labels)
    meaning = (
        f"The whole model, with {counted(len(work.model.used), 'feature')}, gets {hits.sum():,} "
        f"of these {len(grid.placed):,} rows right held out "
        f"({percent(hits.sum() / max(len(grid.placed), 1))}). "
        "The deeper cells are where it goes wrong."
    )
    return View(grids.accuracy(grid, hits, **scene.options), grid.frame(right=hits), meaning)


def _boundaries(scene: Scene) -> View:
    sample = scene.sample
    shown = {
        "Naive Bayes": sample.bayes,
        "Logistic regression": sample.logistic,
        "Decision tree": sample.tree,
    }
    kinds = " and ".join(f"{listed([name])} as {kind}" for name, kind in sample.kinds.items())
    meaning = (
        "Without the cells: each classifier's likeliest class, deeper where it is surer. "
        f"Here naive Bayes takes {kinds}."
    )
    numbers = scene.grid.frame(**{name: surface.by_cell for name, surface in shown.items()})
    figure = boundaries(scene.grid, shown, points=scene.points)
    return View(figure, numbers, meaning + scene.learnt_from, has_cells=False)


VIEWS: dict[str, Callable[[Scene], View]] = {
    "Observed": _observed,
    "Naive Bayes": _bayes,
    "Difference": _difference,
    "Logistic regression": _logistic,
    "Decision tree": _tree,
    "Full model": _full_model,
    "Boundaries": _boundaries,
}
