"""The grid that Regions shows for a project, which the report and the ready talk show too."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass

from nbviz.analysis.regions.axes import (
    AUTO,
    DEFAULT_CELLS,
    MAX_CELLS,
    MIN_CELLS,
    SPACINGS,
    Cut,
    Feature,
    parse_edges,
)
from nbviz.analysis.regions.cell_models import CellBayes, Ladder
from nbviz.analysis.regions.grid import Grid, grid_of
from nbviz.analysis.regions.heat import Heat
from nbviz.analysis.regions.informative import informative_pair, informative_words
from nbviz.errors import InputError
from nbviz.likelihoods import KINDS
from nbviz.markup.cell import headline, how_to_read
from nbviz.markup.fragments import paragraph
from nbviz.markup.view import Chart, View
from nbviz.plots.regions import grids
from nbviz.project.typed import decimal_mark
from nbviz.project.workspace import NotApplicable, Workspace, of_model, of_rows
from nbviz.report.discretion import with_round_ends

_WORDS = 300  # The most telling words are offered. Any other can be typed.


@dataclass(frozen=True)
class Layout:
    """What makes a grid. It is the key of every result that is computed from one."""

    pair: tuple[Feature, Feature]
    cuts: tuple[Cut, Cut]
    spacing: str
    telling: bool  # The pair is the one that was picked for its score.
    grouping: Hashable  # The pair's pools and steps, which its equality leaves out.

    def grid(self, work: Workspace) -> Grid:
        return _grid(work, self, work.english)

    def bayes(self, work: Workspace) -> CellBayes:
        return _cell_bayes(work, self, work.english)

    def ladder(self, work: Workspace) -> Ladder | None:
        return _ladder(work, self)


@of_rows()
def _grid(work: Workspace, layout: Layout, english: Mapping[str, str]) -> Grid:
    return grid_of(work.training, *layout.pair, layout.cuts, layout.spacing).with_english(english)


@of_model()
def _cell_bayes(work: Workspace, layout: Layout, english: Mapping[str, str]) -> CellBayes:
    return CellBayes(_grid(work, layout, english), work.model.settings)


@of_model()
def _ladder(work: Workspace, layout: Layout) -> Ladder | None:
    bayes, folds = layout.bayes(work), work.plain_folds
    return bayes.nested_ladder(folds, work.model) if layout.telling else bayes.ladder(folds)


@of_rows("Finding the most telling pair")
def _telling_pair(work: Workspace, kinds: Mapping[str, str]) -> tuple[Feature, Feature] | None:
    return informative_pair(work.training, kinds)


@dataclass(frozen=True)
class Choice:
    """The page's choices, with the usual one in place of any that no longer fits."""

    layout: Layout
    cells: int
    refusals: tuple[str, ...]  # Of typed edges.


def choice_of(work: Workspace) -> Choice:
    choices, kinds = work.pages.regions, work.model.kinds
    best = _telling_pair(work, kinds)
    if best is None:
        raise NotApplicable(
            "Regions need two features that occur in the same rows, and the model has no such "
            "pair. Switch another column on, on the Data page."
        )
    usual = best[1] if choices.up == best[0].column and best[0].word is None else best[0]
    across = _feature(work, choices.across, choices.across_word, usual, 0)
    up = _feature(work, choices.up, choices.up_word, best[0] if across == best[1] else best[1], 1)
    cells = (
        choices.cells
        if choices.cells and MIN_CELLS <= choices.cells <= MAX_CELLS
        else DEFAULT_CELLS
    )
    cuts: list[Cut] = [cells, cells]
    refusals = []
    for side, feature in enumerate((across, up)):
        try:
            typed = choices.edges.get(feature.column, "") if feature.numeric else ""
            cuts[side] = parse_edges(typed, feature.name, decimal_mark(work)) or cells
        except InputError as problem:
            refusals.append(
                f"Your edges {('across', 'up')[side]} are not used. {problem.worded('page')}"
            )
    spacing = choices.spacing if choices.spacing in SPACINGS else AUTO
    pair = across.as_in(work.model), up.as_in(work.model)
    grouping = tuple((feature.pools, feature.steps) for feature in pair)
    layout = Layout(pair, (cuts[0], cuts[1]), spacing, {across, up} == set(best), grouping)
    return Choice(layout, cells, tuple(refusals))


def first_classes(work: Workspace) -> list[str]:
    """Those that lead in a ratio."""
    return [name for name in work.pages.regions.order if name in work.model.names]


@of_rows()
def words_of(work: Workspace, column: str) -> list[str]:
    return informative_words(work.training, column, _WORDS)


def heat_to_hand_over(work: Workspace) -> Heat:
    """The grid's outer edges are no row's own values."""
    grid = with_round_ends(choice_of(work).layout.grid(work))
    return Heat.of(grid, first_classes(work), work.interest)


def grid_view(work: Workspace) -> View:
    layout, heat = choice_of(work).layout, heat_to_hand_over(work)
    grid = heat.grid
    reading = " ".join([how_to_read(heat), *map(str, grid.notes), grid.cutting])
    chart = Chart("regions", grids.heatmap(heat), grid.frame())
    return View(*headline(heat, layout.ladder(work)), [chart, paragraph(reading, "quiet")])


def _feature(
    work: Workspace, column: str | None, word: str | None, usual: Feature, rank: int
) -> Feature:
    """`rank` is the place, among the most telling, of the word that a text starts with."""
    column = column if column is not None and column in work.model.used else usual.column
    kind = KINDS[work.model.kinds[column]]
    if not kind.text:
        return Feature(column, kind.numeric)
    if word in work.training.features[column].bag.vocabulary.position:
        return Feature(column, word=word)
    if column == usual.column:
        return usual
    words = words_of(work, column)
    return Feature(column, word=words[min(rank, len(words) - 1)] if words else "")
