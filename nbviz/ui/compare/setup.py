"""How the comparison is run: logistic regression's C, and folds or a separate test file."""

from collections.abc import Sequence

import streamlit as st

from nbviz.analysis.compare.names import BOOSTING, LOGISTIC
from nbviz.analysis.compare.rivals import STRENGTHS, TUNED
from nbviz.analysis.compare.scores import Comparison
from nbviz.errors import READING
from nbviz.markup.scores import FEWER_ROWS
from nbviz.project.choices import Compare
from nbviz.project.files import File
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.controls.other_file import ask_columns, ask_reading
from nbviz.ui.controls.progress import back_to_sample, bar, offer_full
from nbviz.ui.controls.uploader import uploader
from nbviz.ui.state import session
from nbviz.views.comparing import compared
from nbviz.views.new_rows import OtherFile
from nbviz.views.versions import among_versions
from nbviz.wording import exact


def ask_setup() -> None:
    """The Set-up button, with all that is behind it."""
    project = session.project()

    def keep(file: File | None) -> None:
        project.test = file
        project.pages.compare.read = {}

    def fill() -> None:
        session.kept(
            st.select_slider, "Logistic regression's C", Compare.c,
            options=[*STRENGTHS, TUNED], format_func=lambda c: c if c == TUNED else exact(c),
            help="A smaller C holds the coefficients nearer to 0. Tuned picks it inside each fold.",
        )  # fmt: skip
        uploader("A test file, to score in place of the folds", "test file", keep, role="test")
        if project.test:
            blocks.say(f"Test file: {project.test.name}", "quiet")
            st.button("Go back to the folds", on_click=keep, args=(None,))

    session.popover("Set-up: C and test file", "compare.setup", fill)


def ask_rivals(work: Workspace) -> None:
    chosen = [name for name in work.pages.compare.also if name == BOOSTING]
    session.kept(
        st.pills, "Also compare with", Compare.also, chosen,
        options=[BOOSTING], selection_mode="multi",
        format_func="Add {}".format, label_visibility="collapsed",
    )  # fmt: skip


def ask_rival(comparison: Comparison, rivals: Sequence[str]) -> str:
    """A version, if there is one, and else logistic regression, until another is picked."""
    usual = next(iter(comparison.versions), LOGISTIC)
    if len(rivals) == 1:
        return usual
    rival: str = session.kept(
        st.segmented_control, "Against", Compare.rival, usual,
        options=rivals, format_func=blocks.literal, required=True, label_visibility="collapsed",
    )  # fmt: skip
    return rival


def run_comparison(work: Workspace) -> Comparison:
    """On the test file, if there is one that can be used. If it cannot, the page says why."""
    with bar("Fitting every model", back_to_sample(work.pages.compare)) as progress:
        comparison, refusal = compared(work, progress)
        comparison = among_versions(work, comparison, progress)
    if refusal:
        blocks.say(refusal, "problem")
    if file := work.project.test:
        choices = work.pages.compare
        other = OtherFile.of(work, file, choices)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            session.popover(
                f"{READING}: the test file", "compare.reading",
                lambda: ask_reading("compare", other, choices),
            )  # fmt: skip
            ask_columns("compare", other, choices)
    return comparison


def say_sample(work: Workspace, comparison: Comparison) -> None:
    caveat = f"{comparison.sampled} {FEWER_ROWS}" if comparison.sampled else ""
    offer_full(work.pages.compare, caveat)
