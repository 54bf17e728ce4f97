"""Opening a visitor's file. One that fails leaves what was open, and can be read another way."""

from copy import deepcopy
from typing import Any

import streamlit as st
from msgspec.structs import replace

from nbviz.errors import READING, InputError
from nbviz.project import caches, whatif
from nbviz.project.changes import DEFAULT_CUT
from nbviz.project.files import File
from nbviz.project.project import Project
from nbviz.project.workspace import Workspace, meet_table
from nbviz.storage import archive
from nbviz.table.examples import examples
from nbviz.table.target import guess_target, looks_continuous
from nbviz.ui.controls import blocks
from nbviz.ui.controls.read_options import ask_read_options
from nbviz.ui.controls.uploader import uploader
from nbviz.ui.state import browser, session

_REFUSED = "refused"


def open_file(file: File) -> None:
    """A table, a saved model or a project. What was open stays in the list."""
    try:
        project = archive.opened(file)
        session.visit().space.require_room(project.files.values(), new_project=True)
    except InputError as problem:
        session.tell(f"{file.name} was not opened. {problem.worded('page')}")
    else:
        _try_opening(project)


def add_table(file: File) -> None:
    """Give a saved model its rows."""
    visit = session.visit()
    _try_opening(replace(deepcopy(visit.project), table=file), visit.key)


def switch(key: str) -> None:
    dismiss()
    session.visit().switch(key)


def open_in_explain(work: Workspace, row: int | dict[str, Any]) -> None:
    """Start from this row and switch to Explain. Call it from the page, not from a callback."""
    whatif.start_from(work, row)
    browser.go_to("explain")


def _try_opening(project: Project, instead_of: str | None = None) -> None:
    visit = session.visit()
    try:
        if instead_of == visit.key:
            work = meet_table(project)
            visit.kept.project = project
            visit.notice = work.refitted and f"{work.refitted} Undo brings back the saved one."
        else:
            visit.add(project)
    except InputError as problem:
        st.session_state[_REFUSED] = (project, instead_of, problem.worded("page"))
    else:
        dismiss()


def dismiss() -> None:
    st.session_state.pop(_REFUSED, None)


def ask_again() -> None:
    """In place of a page whose work is not here, so that no other table is taken for it."""
    visit = session.visit()
    uploader("The file, or its saved project", "again", open_file)
    entries = visit.space.entries()
    key = next(iter(entries), next(iter(examples())))
    name = entries[key].name if entries else examples()[key].title
    st.button(f"Open {blocks.literal(name)} instead", on_click=switch, args=(key,))


def show_refusal() -> None:
    """Why the last upload did not open, and the controls that may mend it."""
    if _REFUSED not in st.session_state:
        return
    project, instead_of, why = st.session_state[_REFUSED]
    file, recipe = project.table or project.model, project.recipe

    def retry(**choices: Any) -> None:
        project.start_with(recipe.but(**choices))
        _try_opening(project, instead_of)

    name = file.name if file else "The project"
    blocks.say(f"{name} was not opened. {why} What you had open is still here.", "problem")
    try:
        table = caches.parsed(project, recipe).table
    except InputError:
        table = None

    def ask_reading() -> None:
        ask_read_options("refused", table, recipe.read, lambda new: retry(read=new, target=None))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if table is not None and len(table.frame.columns) > 1:
            target = recipe.target if recipe.target in table.frame else guess_target(table.frame)
            session.control(
                st.selectbox, "Its target", "refused.target", target,
                lambda name: retry(target=name), options=list(table.frame.columns), width=260,
            )  # fmt: skip
            if looks_continuous(table.frame[target]):
                st.button("Cut the target into classes", on_click=lambda: retry(cut=DEFAULT_CUT))
        if project.table:
            session.popover(READING, "refused.reading", ask_reading)
        st.button("Dismiss", on_click=dismiss)
