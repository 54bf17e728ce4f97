"""Which two features make the grid, and how they are cut."""

import streamlit as st

from nbviz.analysis.regions.axes import AUTO, FREQUENCY, MAX_CELLS, MIN_CELLS, WIDTH, Feature
from nbviz.project.choices import Regions
from nbviz.project.workspace import NotApplicable, Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.state import session
from nbviz.views.regions import Choice, choice_of, first_classes, words_of
from nbviz.wording import listed

SIDES = ("across", "up")
_SPACINGS = {
    AUTO: "The model's own steps, or else what suits the numbers",
    WIDTH: "Equal widths",
    FREQUENCY: "Equal frequency",
}


def ask(work: Workspace) -> Choice:
    choice = choice_of(work)
    sides = dict(zip(SIDES, choice.layout.pair, strict=True))
    with st.container(key="regions-controls", horizontal=True, vertical_alignment="center"):
        for side in SIDES:
            _feature(work, side, sides)
        # A word is just present or absent.
        if any(feature.word is None for feature in sides.values()):
            session.kept(
                st.number_input, "Cells a side", Regions.cells, choice.cells,
                min_value=MIN_CELLS, max_value=MAX_CELLS, width=205,
            )  # fmt: skip
        session.popover("Edges and order", "regions.cutting", lambda: _ask_cutting(work, sides))
        session.kept(st.toggle, "Points", Regions.points)
    for refusal in choice.refusals:
        blocks.say(refusal, "problem")
    return choice


def _ask_cutting(work: Workspace, sides: dict[str, Feature]) -> None:
    session.kept(
        st.radio, "Numbers are cut at", Regions.spacing, AUTO, options=list(_SPACINGS),
        format_func=_SPACINGS.get,
    )  # fmt: skip
    for side, feature in sides.items():
        if feature.numeric:
            _edges(work, side, feature.column)
    if len(work.model.names) == 2:
        ask_class(work, "First in a ratio", work.model.names.shown[0])


def ask_class(work: Workspace, label: str, placeholder: str) -> None:
    def keep(new: str | None) -> None:
        work.pages.regions.order = [] if new is None else [new]

    session.control(
        st.selectbox, label, "regions.order", next(iter(first_classes(work)), None), keep,
        options=work.model.names.shown, format_func=work.called, index=None,
        placeholder=placeholder,
    )  # fmt: skip


def show_pair(work: Workspace, pair: tuple[Feature, Feature]) -> None:
    """Have the page open on these two features, cut as by default."""
    across, up = pair
    was = work.pages.regions
    edges = {
        name: typed for name, typed in was.edges.items() if name not in (across.column, up.column)
    }
    work.pages.regions = Regions(
        across=across.column, up=up.column, across_word=across.word, up_word=up.word,
        edges=edges, order=was.order, points=was.points,
    )  # fmt: skip
    work.project.views.pop("regions", None)


def _feature(work: Workspace, side: str, sides: dict[str, Feature]) -> None:
    """Picking what the other side shows swaps the two, as a feature against itself says nothing."""
    column, word = sides[side].column, sides[side].word
    other_side = next(name for name in SIDES if name != side)
    other, choices = sides[other_side], work.pages.regions

    def choose_column(new: str) -> None:
        setattr(choices, side, new)
        if new == other.column and other.word is None:
            setattr(choices, other_side, column)
            setattr(choices, f"{other_side}_word", word)

    session.control(
        st.selectbox, side.capitalize(), f"regions.{side}", column, choose_column,
        options=work.model.used, format_func=work.called,
    )  # fmt: skip
    if word is None:
        return
    if not word:
        raise NotApplicable(f"{listed([column])} holds no words. Pick another feature.")
    texts = work.training.features[column]
    field = f"{side}_word"

    def choose(new: str) -> None:
        if (typed := texts.splitter.fold(new.strip())) in texts.bag.vocabulary.position:
            setattr(choices, field, typed)
            if (column, typed) == (other.column, other.word):
                setattr(choices, f"{other_side}_word", word)
        else:
            session.tell(f"The word {listed([new])} is not in {listed([column])}.")

    shown = list(dict.fromkeys([*words_of(work, column), word]))
    label, key = f"Word {side}", f"regions.{field}"
    session.control(st.selectbox, label, key, word, choose, options=shown, accept_new_options=True)


def _edges(work: Workspace, side: str, column: str) -> None:
    edges = work.pages.regions.edges

    def keep(new: str) -> None:
        if new:
            edges[column] = new
        else:
            edges.pop(column, None)

    session.control(
        st.text_input, f"Your own edges {side}", f"regions.edges.{side}", edges.get(column, ""),
        keep, placeholder="such as 0, 10, 20, 50",
    )  # fmt: skip
