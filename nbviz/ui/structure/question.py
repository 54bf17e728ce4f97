"""Framing the question, on the Data page: which rows count, and which classes."""

from dataclasses import replace

import streamlit as st

from nbviz.errors import InputError
from nbviz.project import changes
from nbviz.project.choices import Question
from nbviz.project.typed import decimal_mark
from nbviz.project.workspace import Workspace
from nbviz.table.conditions import GAPS, ORDERS, Condition, typed_condition
from nbviz.table.features import Features
from nbviz.table.framing import Framing
from nbviz.ui.controls import blocks
from nbviz.ui.state import history, session
from nbviz.ui.structure import ordering
from nbviz.views.structure import classes_to_frame
from nbviz.wording import counted, listed, shortened

MAX_CHOICES = 300  # A column with more values than this is typed, and not picked from.


def ask(work: Workspace) -> None:
    assert work.table is not None
    framing = work.recipe.framing
    with st.container(horizontal=True, vertical_alignment="center"):
        session.popover("Keep some rows", "question.rows", lambda: _rows(work, framing))
        if not work.recipe.cut:
            classes = classes_to_frame(work)
            session.popover(
                "Merge, rename or drop classes", "question.merging",
                lambda: _classes(work, framing, classes),
            )  # fmt: skip
            if len(classes) > 2 or framing.positive:
                session.control(
                    st.selectbox, "One class against the rest", "question.positive",
                    framing.positive if framing.positive in classes else None, _set_positive,
                    options=classes, index=None, placeholder="One class against the rest",
                    label_visibility="collapsed", width=260,
                )  # fmt: skip
        session.popover("Put in order", "question.sorting", lambda: ordering.ask(work))
    for description, without in zip(framing.described(), framing.undoing_each(), strict=True):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.button(
                "Remove",
                f"unframe {description}",
                on_click=_take,
                args=(f"Removed: {description}", without),
            )
            blocks.say(description[0].upper() + description[1:])


def _take(label: str, framing: Framing) -> None:
    before = session.project().recipe
    try:
        taken = history.take(shortened(label, 120), changes.for_framing(session.project(), framing))
    except InputError as problem:
        session.tell(problem.worded("page"))
    else:
        if taken:
            session.project().pages.question = Question()
            st.session_state["question.rows"] = False
            if lost := changes.cleared(before, session.project().recipe):
                names = ", ".join(lost).replace("_", " ")
                session.tell(
                    f"The classes have changed, so these were reset: {names}. "
                    "They come back with the old classes."
                )


def _set_positive(name: str | None) -> None:
    label = f"Set {listed([name])} against the rest" if name else "Brought every class back"
    _take(label, replace(session.project().recipe.framing, positive=name))


def _rows(work: Workspace, framing: Framing) -> None:
    assert work.table is not None
    frame = work.table.frame
    names = list(frame.columns)
    name = session.kept(st.selectbox, "Column", Question.column, names[0], options=names, width=320)
    column = Features.of(frame[[name]])[name]
    words = column.type == "word"
    values = column.codes.vocabulary.names if words else ()
    picks = 0 < len(values) <= MAX_CHOICES
    if picks:
        signs = ["in", "not in", "contains"]
    elif words:
        signs = ["=", "!=", "contains"]
    else:
        signs = [*ORDERS, "=", "!="]
    sign = session.kept(
        st.selectbox, "Condition", Question.operator, signs[0], options=[*signs, *GAPS]
    )
    if sign.endswith("in"):
        session.kept(st.multiselect, "Values", Question.values, options=values)
    elif sign not in GAPS:
        session.kept(st.text_input, "Value", Question.value)

    def keep() -> None:
        typed = work.pages.question
        if sign.endswith("in"):
            operands = [value for value in typed.values if value in values]
        elif sign in GAPS:
            operands = []
        else:
            operands = [typed.value.strip()]
        text = str(Condition(name, sign, tuple(filter(None, operands))))
        try:
            text = typed_condition(text, frame, decimal_mark(work))
        except InputError as problem:
            session.tell(problem.worded("page"))
            return
        _take(
            f"Kept rows where {text}",
            replace(framing, where=tuple(dict.fromkeys([*framing.where, text]))),
        )

    st.button("Keep these rows", type="primary", on_click=keep)
    blocks.say(f"{counted(len(work.training), 'row')} count now. The file is untouched.", "quiet")


def _classes(work: Workspace, framing: Framing, classes: list[str]) -> None:
    chosen = session.kept(
        st.multiselect, "Classes", Question.classes, options=classes, width=320, select_all=False
    )
    session.kept(st.text_input, "New name", Question.name, placeholder=" or ".join(chosen))

    def merge() -> None:
        new = work.pages.question.name.strip() or " or ".join(chosen)
        _take(f"Called {listed(chosen)} {listed([new])}", framing.merging(chosen, new))

    with st.container(horizontal=True):
        label = "Rename" if len(chosen) == 1 else "Merge"
        st.button(label, type="primary", disabled=not chosen, on_click=merge)
        dropped = (f"Dropped {listed(chosen)}", framing.dropping(chosen, str(work.target)))
        st.button("Drop their rows", disabled=not chosen, on_click=_take, args=dropped)
