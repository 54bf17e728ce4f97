"""How the comparison is run: logistic regression's C, and folds or a separate test file."""

import streamlit as st

from nbviz.analysis.compare.comparison import ON_REQUEST, compare_folds
from nbviz.analysis.compare.rivals import STRENGTHS, TUNED, Strength
from nbviz.analysis.compare.scores import Comparison
from nbviz.errors import InputError
from nbviz.project.choices import Compare
from nbviz.project.comparing import on_test_file, setup_of
from nbviz.project.files import File
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.controls.progress import watched
from nbviz.ui.controls.uploader import uploader
from nbviz.ui.state import session
from nbviz.wording import exact


def ask_strength() -> Strength:
    """The Set-up button, with all that is behind it."""
    project = session.project()

    def keep(file: File | None) -> None:
        project.test = file

    with st.popover("Set-up: C and test file"):
        c: Strength = session.kept(
            st.select_slider, "Logistic regression's C", Compare.c,
            options=[*STRENGTHS, TUNED], format_func=lambda c: c if c == TUNED else exact(c),
            help="A smaller C holds the coefficients nearer to 0. Tuned picks it inside each fold.",
        )  # fmt: skip
        uploader("A test file, to score in place of the folds", "test file", keep)
        if project.test:
            blocks.say(f"Test file: {project.test.name}", "quiet")
            st.button("Go back to the folds", on_click=keep, args=(None,))
    return c


def ask_rivals() -> None:
    session.kept(
        st.pills, "Also compare with", Compare.also, options=ON_REQUEST, selection_mode="multi",
        format_func="Add {}".format, label_visibility="collapsed",
    )  # fmt: skip


def comparison(work: Workspace, c: Strength) -> Comparison:
    """On the test file, if there is one that can be used. If it cannot, the page says why."""
    setup = setup_of(work, c)
    try:
        if tested := on_test_file(work, setup):
            return tested
    except InputError as problem:
        blocks.say(str(problem), "problem")
    return watched(
        work,
        ("comparison", setup),
        lambda progress: compare_folds(work.folds, work.model.settings, setup, progress),
        "Fitting every model on every fold",
    )
