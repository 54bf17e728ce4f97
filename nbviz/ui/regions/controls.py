"""Which two features make the grid, and how they are cut."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from nbviz.analysis.regions.axes import (
    DEFAULT_CELLS,
    FREQUENCY,
    MAX_CELLS,
    MIN_CELLS,
    WIDTH,
    Cut,
    Feature,
    parse_edges,
)
from nbviz.analysis.regions.grid import Grid, grid_of
from nbviz.analysis.regions.informative import informative_pair, informative_words
from nbviz.analysis.regions.ratios import MOST_PARTS
from nbviz.errors import InputError
from nbviz.likelihoods import KINDS
from nbviz.project.choices import Regions
from nbviz.project.workspace import NotApplicable, Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.state import session
from nbviz.wording import listed

SIDES = ("across", "up")
_SPACINGS = {WIDTH: "Equal widths", FREQUENCY: "Equal frequency"}
_WORDS = 300  # The most telling words are offered. Any other can be typed.


@dataclass(frozen=True)
class Layout:
    """What makes a grid. It is the key of every result that is computed from one."""

    pair: tuple[Feature, Feature]
    cuts: tuple[Cut, Cut]
    spacing: str

    def grid(self, work: Workspace) -> Grid:
        make = partial(grid_of, work.training, *self.pair, self.cuts, self.spacing)
        return work.of_rows(("grid", self), make)


@dataclass(frozen=True)
class Choice:
    layout: Layout
    order: list[str]  # Of the classes in a ratio.
    points: bool
    telling: bool  # The pair is the one that was picked for its score.


def ask(work: Workspace) -> Choice:
    training, kinds = work.training, work.model.kinds
    key = ("telling pair", tuple(kinds.items()))
    best = work.of_rows(
        key, lambda: informative_pair(training, kinds), "Finding the most telling pair"
    )
    if best is None:
        raise NotApplicable(
            "Regions need two features that occur in the same rows, and the model has no such "
            "pair. Switch another column on, on the Data page."
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        across = _feature(work, "across", best[0])
        up = _feature(work, "up", best[0] if across == best[1] else best[1])
        cells = DEFAULT_CELLS
        if across.word is None or up.word is None:  # A word is only ever present or absent.
            cells = session.kept(
                st.number_input, "Cells a side", Regions.cells, DEFAULT_CELLS,
                min_value=MIN_CELLS, max_value=MAX_CELLS, width=130,
            )  # fmt: skip
        with st.popover("Edges and order"):
            spacing = session.kept(
                st.radio,
                "Numbers are cut at",
                Regions.spacing,
                WIDTH,
                options=list(_SPACINGS),
                format_func=_SPACINGS.get,
                horizontal=True,
            )
            typed = [
                _typed(work, side, each) for side, each in zip(SIDES, (across, up), strict=True)
            ]
            order = _order(work)
        points = session.kept(st.toggle, "Points", Regions.points)
    cuts = (typed[0] or cells, typed[1] or cells)
    return Choice(Layout((across, up), cuts, spacing), order, points, {across, up} == set(best))


def show_pair(work: Workspace, pair: tuple[Feature, Feature]) -> None:
    """Have the page open on these two features, cut as by default."""
    (across, up), was = pair, work.pages.regions
    edges = {name: own for name, own in was.edges.items() if name not in (across.column, up.column)}
    work.pages.regions = Regions(
        across.column, up.column, across.word, up.word, edges=edges, order=was.order,
        points=was.points,
    )  # fmt: skip
    work.project.views.pop("regions", None)


def _feature(work: Workspace, side: str, default: Feature) -> Feature:
    column = session.kept(
        st.selectbox, side.capitalize(), getattr(Regions, side), default.column,
        options=work.model.used,
    )  # fmt: skip
    kind = work.model.kinds[column]
    if not KINDS[kind].text:
        return Feature(column, KINDS[kind].numeric)
    words = work.of_rows(
        ("words", column), lambda: informative_words(work.training, column, _WORDS)
    )
    if not words:
        raise NotApplicable(f"{listed([column])} holds no words. Pick another feature.")
    known, field = work.training.features[column].bag.vocabulary, f"{side}_word"
    given = getattr(work.pages.regions, field)
    usual = default.word if default.column == column else words[min(side == "up", len(words) - 1)]
    word = given if given in known.position else str(usual)

    def choose(new: str) -> None:
        if (lowered := new.strip().lower()) in known.position:
            setattr(work.pages.regions, field, lowered)
        else:
            session.tell(f"The word {listed([new])} is not in {listed([column])}.")

    shown = list(dict.fromkeys([*words, word]))
    label, key = f"Word {side}", f"regions.{field}"
    session.control(st.selectbox, label, key, word, choose, options=shown, accept_new_options=True)
    return Feature(column, word=word)


def _typed(work: Workspace, side: str, feature: Feature) -> tuple[float, ...]:
    if not feature.numeric:
        return ()
    every = work.pages.regions.edges
    text = every.get(feature.column, "")

    def keep(new: str) -> None:
        every[feature.column] = new
        if not new:
            del every[feature.column]

    label, hint = f"Your own edges {side}", "such as 0, 10, 20, 50"
    session.control(st.text_input, label, f"regions.edges.{side}", text, keep, placeholder=hint)
    try:
        return parse_edges(text, feature.name)
    except InputError as problem:
        blocks.say(f"{problem} They are not used.", "problem")
        return ()


def _order(work: Workspace) -> list[str]:
    names = list(work.model.names)
    if len(names) > MOST_PARTS:
        return []
    label = "Classes that come first in a ratio"
    return list(session.kept(st.multiselect, label, Regions.order, options=names))
