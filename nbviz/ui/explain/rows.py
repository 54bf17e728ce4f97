"""Where the row starts: a training row by its number or by a search, or a blank."""

import numpy as np
import streamlit as st

from nbviz.analysis.explain.notable_rows import MAX_RANKED
from nbviz.arrays import Ints
from nbviz.project import whatif
from nbviz.project.choices import Explain
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.explain.scene import Scene
from nbviz.ui.state import session
from nbviz.views import explaining
from nbviz.wording import chance, counted

WRONG, CLOSE, BY_CLASS, BY_VALUE = "Most confidently wrong", "Closest call", "By class", "By value"


def pick_row(scene: Scene) -> None:
    work, at = scene.work, whatif.position(scene.work)
    if work.rows is not None:
        _by_number(work)
        box = st.popover("Find", key="find", on_change="rerun")
        if box.open:
            with box:
                _find(work, at)
    st.button(
        "Blank", on_click=whatif.start_from, args=(work, {}), help="Make every value unknown."
    )
    st.button(
        "Reset", on_click=work.pages.explain.edits.clear, disabled=not scene.edits,
        help="Take back every what-if.",
    )  # fmt: skip


def say_origin(scene: Scene) -> None:
    """The example's question, and where the row comes from."""
    work = scene.work
    story = f"{work.example.story} " if work.example else ""
    shown, kept = (story + _origin(work, with_id) for with_id in (True, False))
    blocks.say(shown, "quiet", on_a_slide=kept)


def _origin(work: Workspace, with_id: bool) -> str:
    number, at = whatif.row_number(work), whatif.position(work)
    if number is None:
        return f"{whatif.scenario_name(work) or 'A new row'}. An empty box is unknown."
    if not whatif.is_in_the_table(work, number):
        return f"The table has no row {number:,}, so this is a new row. An empty box is unknown."
    row = f"Row {whatif.row_called(work, number)}" if with_id else f"Row {number:,}"
    if at is None:
        return f"{row} is in the file, but not among the rows that the model learns from."
    label = work.called(work.model.names[work.training.labels[at]])
    source = "another table" if work.other_table_caveat else "it"
    return f"{row} is labelled {label}; the model was fitted on {source}."


def _by_number(work: Workspace) -> None:
    """Any row of the file can be explained, even one that the model does not learn from."""
    assert work.table is not None
    number = whatif.row_number(work)
    shown = number if number is not None and whatif.is_in_the_table(work, number) else None

    rows = counted(len(work.table.frame), "row")

    def choose(new: int | None) -> None:
        if new is None or whatif.is_in_the_table(work, new):
            whatif.start_from(work, {} if new is None else new)
        else:
            session.tell(f"There is no row {new:,}. The table has {rows}.")

    # The box has no bounds: its own refusal would stay on it, even with another table open.
    session.control(
        st.number_input, "Row", "row number", shown, choose, value=None, step=1,
        placeholder="Row", label_visibility="collapsed", width=160,
    )  # fmt: skip


def _find(work: Workspace, at: int | None) -> None:
    how = session.kept(
        st.radio, "Find rows", Explain.find, WRONG, options=[WRONG, CLOSE, BY_CLASS, BY_VALUE]
    )
    matches = _matches(work, how)
    if not len(matches):
        blocks.say("Held out, every row is right." if how == WRONG else "No row matches.", "quiet")
        return
    places = np.flatnonzero(matches == at)
    place = int(places[0]) if len(places) else -1
    with st.container(horizontal=True):
        for label, to in (("First", 0), ("Previous", place - 1), ("Next", place + 1)):
            target = work.training.row_number(matches[to % len(matches)])
            st.button(
                label,
                on_click=whatif.start_from,
                args=(work, target),
                disabled=not 0 <= to < len(matches),
            )
    rows = ("the top " if len(matches) == MAX_RANKED else "") + counted(len(matches), "row")
    blocks.say(
        f"This is number {place + 1:,} of {rows}." if place >= 0 else f"Found {rows}.", "quiet"
    )
    if at is not None and place >= 0 and how in (WRONG, CLOSE):
        verdict = work.held_out.verdict
        at = int(work.folds.rows.searchsorted(at))  # Its place among the scored rows.
        decided = verdict.decision[at]
        held = f"{work.model.names[decided]}, {chance(verdict.log_posterior[decided, at])}"
        blocks.say(f"Held out, it was taken for {held}. The page's model has seen it.", "quiet")


def _matches(work: Workspace, how: str) -> Ints:
    training, names = work.training, work.model.names
    if how == BY_CLASS:
        name = session.kept(
            st.selectbox, "Class", Explain.find_class, names.shown[0], options=names.shown
        )
        return np.flatnonzero(training.labels == names.index(name))
    if how == BY_VALUE:
        columns = list(work.model.kinds)
        column = session.kept(
            st.selectbox, "Column", Explain.find_column, columns[0], options=columns
        )
        wanted = session.kept(
            st.text_input,
            "Value",
            Explain.find_value,
            "",
            placeholder="A number, a value or part of a text",
        )
        return explaining.rows_with_value(work, column, wanted)
    return explaining.confidently_wrong(work) if how == WRONG else explaining.closest_calls(work)
