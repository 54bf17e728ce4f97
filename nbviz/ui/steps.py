"""The sidebar's Undo and Redo, the list of steps, and Save project."""

from functools import partial

import streamlit as st
from markupsafe import Markup

from nbviz.analysis.heldout.assessment import written
from nbviz.analysis.heldout.metrics import LOWER_IS_BETTER, TITLES
from nbviz.model.search import Score
from nbviz.project.history import Step
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.controls.saving import save_button
from nbviz.ui.state import history, session
from nbviz.wording import number, shortened

_UNSCROLLED = 9


def controls(work: Workspace) -> None:
    project, steps = work.project, work.project.history
    undone = steps.now if steps.previous else None
    with st.container(
        key="undo-redo",
        horizontal=True,
        wrap=False,
        gap="xsmall",
        horizontal_alignment="distribute",
    ):
        for name, step, act in (
            ("Undo", undone, history.undo),
            ("Redo", steps.following, history.redo),
        ):
            st.button(
                f"{name}: {blocks.literal(shortened(step.label, 80))}" if step else name,
                name.lower(), on_click=act, disabled=step is None, type="tertiary",
                icon=f":material/{name.lower()}:",
            )  # fmt: skip
    with st.container(horizontal=True, wrap=False, gap="xsmall", key="keeping"):
        listing = st.popover("History", key="history", on_change="rerun", width="stretch")
        save_button(project)
    if listing.open:
        from nbviz.views.assessing import score_of  # The first page does not wait for it.

        with listing:
            with st.spinner("Scoring each step"):
                measure = _measure(work)
                scores = [score_of(project, step, measure) for step in steps.steps]
            _list(work, scores, measure)


def _measure(work: Workspace) -> str:
    """The one that leads, unless that is a cost or log loss, which every line has anyway."""
    measures = () if work.rows is None else (work.assessment.measure, *work.held_out.measures)
    rates = (name for name in measures if name not in LOWER_IS_BETTER)
    return next(rates, "accuracy")


def _list(work: Workspace, scores: list[Score | None], measure: str) -> None:
    steps = work.project.history
    many = len(steps.steps) > _UNSCROLLED
    with st.container(key="steps", width=660, gap=None):
        with st.container(horizontal=True):
            st.html(
                _line("", Markup("<b>Step, newest first</b>"), TITLES[measure], "Log loss"),
                width=430,
            )
        with st.container(height=400 if many else "content", border=False, gap=None):
            for step, score in reversed([*zip(steps.steps, scores, strict=True)]):
                with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                    st.html(_described(work, step, score, measure), width=430)
                    label = f"Name of step {step.number}"
                    ask_name(step, f"name.{step.number}", label, "Name it", 130)
                    st.button(
                        "In use" if step is steps.now else "Restore", f"restore.{step.number}",
                        on_click=history.restore, args=(step,), type="tertiary",
                        disabled=step.recipe == work.recipe,
                    )  # fmt: skip
    blocks.say(
        "Scores are held out. Restoring is a step too, so nothing is lost. A step with a name is "
        "a version: it is kept, and Compare takes it as a rival.",
        "quiet",
    )


def ask_name(step: Step, key: str, label: str, placeholder: str, width: int) -> None:
    name = partial(session.attempt, session.project().history.name, step)
    session.control(
        st.text_input, label, key, step.name, name,
        placeholder=placeholder, label_visibility="collapsed", width=width,
    )  # fmt: skip


def _described(work: Workspace, step: Step, score: Score | None, measure: str) -> Markup:
    asides = []
    if step.recipe.target != work.recipe.target:
        asides.append(f"for {shortened(step.recipe.target or '', 30)}")
    if score and score.cost is not None:
        asides.append(f"a row costs {number(score.cost)}")
    if score and score.optimistic:
        asides.append("optimistic")
    aside = f"({', '.join(asides)})" if asides else ""
    words = Markup("{} <small>{}</small>").format(shortened(step.label, 120), aside)
    if score is None:
        return _line(step.number, words, "", "")
    value = score.figures[measure]
    shown = "–" if value is None else written(measure, value, score.rows)
    return _line(step.number, words, shown, number(score.log_loss))


def _line(*cells: object) -> Markup:
    template = '<div class="nb-step"><i>{}</i><span>{}</span><b>{}</b><b>{}</b></div>'
    return Markup(template).format(*cells)
