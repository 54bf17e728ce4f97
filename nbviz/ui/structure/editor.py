"""One feature's editor: its steps to drag, split, merge or pool. editor.js draws them."""

from functools import partial
from typing import Literal

import msgspec
import streamlit as st

from nbviz.analysis.structure.shape import Ranges, Shape
from nbviz.errors import InputError
from nbviz.markup.charting import script
from nbviz.markup.editor import Sides, editor_data, rates_of, to_keep
from nbviz.markup.view import Drawing
from nbviz.model.terms import Term
from nbviz.project import shaping
from nbviz.project.choices import Structure
from nbviz.project.typed import decimal_mark
from nbviz.project.workspace import Workspace
from nbviz.table.ranges import edges_as_typed, typed_edges
from nbviz.ui.controls import recording
from nbviz.ui.state import history, session
from nbviz.ui.state.echoes import echoes
from nbviz.ui.structure.overview import ask_focus
from nbviz.views import structure
from nbviz.wording import exact, listed

KEY = "editor"


class Asked(msgspec.Struct):
    """What was done in the browser."""

    action: Literal["edge", "pool", "unpool", "gaps"]
    column: str
    old: float | None = None
    new: float | None = None
    values: list[str] = []
    name: str = ""
    counted: bool = False


def take(edit: shaping.Edit) -> bool:
    """Edges, pools and directions are picked by looking at these rows, which flatters the score."""
    return history.apply(edit.label, optimistic=True, spec=edit.spec)


def ask_sides(work: Workspace) -> Sides:
    names, called = work.model.names, work.called
    focus = ask_focus(work, 170)
    largest_first = names.largest_first(work.model.statistics.class_counts)
    rivals = [names[at] for at in largest_first if at != focus]
    against = rivals[0]
    if len(rivals) > 1:
        against = session.kept(
            st.selectbox, "Class that the odds are against", Structure.against, against,
            options=rivals, format_func=lambda name: f"Odds against {called(name)}", width=220,
            label_visibility="collapsed",
        )  # fmt: skip
    return Sides(names, focus, names.index(against), called)


def ask_direction(work: Workspace, column: str, ranges: Ranges, sides: Sides) -> None:
    rising, falling = sides.classes[sides.focus], sides.classes[sides.against]
    towards = {"Any shape": None, "The rate only rises": rising, "The rate only falls": falling}
    now = work.model.settings.direction_of(column)

    def require(choice: str) -> None:
        edges = ranges.edges.tolist() if ranges.is_curve else None
        take(shaping.set_direction(session.current(), column, towards[choice], edges))

    session.control(
        st.selectbox, "Direction", "model.direction",
        next(choice for choice, name in towards.items() if name == now), require,
        options=list(towards), width=190, label_visibility="collapsed",
    )  # fmt: skip


def ask_edges(work: Workspace, column: str, ranges: Ranges) -> None:
    """Edges that were refused stay in the box, to be mended, until the model is another."""
    choices, step = work.pages.model, work.project.history.at
    if choices.edges_step != step:
        choices.edges, choices.edges_step = {}, step

    decimal = decimal_mark(work)

    def typed(text: str) -> None:
        choices.edges.pop(column, None)
        try:
            edges = sorted(set(typed_edges(text, decimal)))
        except InputError as problem:
            session.tell(problem.worded("page"))
        else:
            if take(shaping.set_bins(session.current(), column, edges)):
                return
        choices.edges[column] = text

    is_set = not ranges.is_curve or work.recipe.spec.column(column).bins is not None
    now = edges_as_typed(ranges.edges, ranges.ruler.duration, decimal) if is_set else ""
    session.control(
        st.text_input, "Edges", "model.edges", choices.edges.get(column, now), typed,
        placeholder="Type edges, such as 18, 40, 65", label_visibility="collapsed",
    )  # fmt: skip


def ask_codes(work: Workspace, column: str) -> None:
    """Other codes need the rows to be counted again."""
    decimal = decimal_mark(work)

    def typed(text: str) -> None:
        try:
            edit = shaping.set_codes(session.current(), column, typed_edges(text, decimal))
        except InputError as problem:
            session.tell(problem.worded("page"))
        else:
            history.apply(edit.label, spec=edit.spec)

    now = edges_as_typed(work.model.settings.codes_of(column), False, decimal)
    session.control(
        st.text_input, "Codes, which are no amounts", "model.codes", now, typed,
        placeholder="Such as -999", disabled=work.rows is None, width=240,
    )  # fmt: skip


def draw(work: Workspace, shape: Shape, sides: Sides) -> None:
    term = shape.steps.term
    gaps = None if work.rows is None else term.name in work.model.settings.gaps
    data = editor_data(shape, sides, shaping.pools_of(work, term.name), gaps, _note(work, shape))
    data["directed"] = work.model.settings.direction_of(term.name) is not None
    component = st.components.v2.component(
        "editor", html='<div class="nb-editor"></div>', js=script("editor"), isolate_styles=False
    )
    recording.add_named(Drawing("rates", "editor", lambda: to_keep(data), lambda: rates_of(data)))
    # The browser waits for a new run after each edit, even one that was refused.
    sent = {"shape": data, "run": echoes().run}
    component(data=sent, key=KEY, on_asked_change=partial(_heard, term))


def _heard(term: Term) -> None:
    if message := st.session_state[KEY].get("asked"):
        act(session.current(), term, msgspec.convert(message, Asked))


def act(work: Workspace, term: Term, asked: Asked) -> None:
    """What was asked of a picture that has since gone is dropped."""
    column = asked.column
    shape = structure.shape_of(work, term) if term in work.model.terms else None
    if shape is None or column != term.name:
        return
    if asked.action == "gaps":
        edit = shaping.count_gaps(work, column, asked.counted)
        history.apply(edit.label, optimistic=asked.counted, spec=edit.spec)
    elif asked.action == "unpool":
        take(shaping.unpool(work, column, asked.name))
    elif asked.action == "pool" and {*asked.values} <= {*shape.steps.labels}:
        try:
            take(shaping.pool(work, column, asked.values, asked.name))
        except InputError as problem:
            session.tell(problem.worded("page"))
    elif shape.ranges:
        edges = shape.ranges.edges.tolist()
        if asked.old is None or asked.old in edges:
            take(shaping.change_edge(work, column, edges, asked.old, asked.new))


def _note(work: Workspace, shape: Shape) -> str:
    """What else shapes the factors."""
    settings, term = work.model.settings, shape.steps.term
    sentences, parts = [], []
    if settings.weight(term) == 0:
        sentences.append(
            "This feature has the weight 0, so its values add nothing. Tune sets weights."
        )
    elif settings.weight(term) != 1:
        parts.append(f"the weight {exact(settings.weight(term))}")
    if settings.cap:
        parts.append(f"the cap of {exact(settings.cap)} to 1")
    if settings.temperature != 1:
        parts.append(f"the temperature {exact(settings.temperature)}")
    if parts:
        sentences.append(f"It includes {' and '.join(parts)}.")
    if settings.direction_of(term.name):
        sentences.append(
            "Steps that go against the direction share a factor with their neighbours."
        )
    pairs = [pair for pair in settings.pairs if term.name in pair.columns]
    if used := [pair.name for pair in pairs if pair in work.model.terms]:
        sentences.append(f"The feature also counts in {listed(used, 3)}.")
    elif pairs and settings.direction_of(term.name):
        sentences.append(f"The direction leaves out {listed((pair.name for pair in pairs), 3)}.")
    return " ".join(sentences)
