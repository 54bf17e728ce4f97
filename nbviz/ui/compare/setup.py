"""How the comparison is run: logistic regression's C, and folds or a separate test file."""

from dataclasses import replace

import streamlit as st

from nbviz.analysis.compare.comparison import ON_REQUEST, Setup, compare_folds, compare_on_test
from nbviz.analysis.compare.rivals import STRENGTHS, TUNED, Strength
from nbviz.analysis.compare.scores import Comparison
from nbviz.errors import InputError, Note
from nbviz.model.training import Training
from nbviz.project.choices import Compare
from nbviz.project.files import File
from nbviz.project.workspace import Workspace
from nbviz.table.features import Features
from nbviz.table.reader import ReadOptions, read
from nbviz.table.target import cut_into_classes, find_column
from nbviz.ui.controls import blocks
from nbviz.ui.controls.progress import watched
from nbviz.ui.controls.uploader import uploader
from nbviz.ui.state import session
from nbviz.wording import counted, exact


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
    folds, settings = work.folds, work.model.settings
    also = tuple(name for name in ON_REQUEST if name in work.pages.compare.also)
    setup = Setup(c, also, work.affordable, work.model.tuned)
    if file := work.project.test:
        try:
            return work.of_model(
                ("comparison", setup, file.digest),
                lambda: compare_on_test(folds, _rows(work, file), settings, setup),
                "Scoring the test file",
            )
        except InputError as problem:
            blocks.say(f"{file.name} was not used, so these are the folds. {problem}", "problem")
    return watched(
        work,
        ("comparison", setup),
        lambda progress: compare_folds(folds, settings, setup, progress),
        "Fitting every model on every fold",
    )


def _rows(work: Workspace, file: File) -> Training:
    assert work.table is not None
    assert work.target is not None
    table = read(
        file.content,
        ReadOptions(missing_in=work.table.options.missing_in),
        schema=work.table.schema,
    )
    target = find_column(table.frame, work.target)
    framing, cut, frame = work.recipe.framing, work.recipe.cut, table.frame
    inside, like = (
        framing.covers(Features.of(frame)),
        framing.narrowed(work.table.frame)[work.target],
    )
    y = (
        cut_into_classes(frame[target], cut, like=like)
        if cut
        else framing.relabelled(frame[target])
    )
    rows = Training.of(frame[inside].drop(columns=target), y[inside])
    if not inside.all():
        left = Note(None, f"Your conditions leave out {counted((~inside).sum(), 'test row')}.")
        rows = replace(rows, notes=(left, *rows.notes))
    return replace(rows, notes=(*table.notes, *rows.notes))
