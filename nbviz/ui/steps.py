"""The sidebar's Undo and Redo, the list of steps, and Save project."""

import streamlit as st
from markupsafe import Markup

from nbviz.project.history import Score, Step
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.controls.effect import accuracy_text
from nbviz.ui.controls.saving import save_button
from nbviz.ui.state import history
from nbviz.wording import number, shortened

_UNSCROLLED = 9


def controls(work: Workspace) -> None:
    project, steps = work.project, work.project.history
    undone = steps.now if steps.previous else None
    with st.container(key="undo-redo", gap=None):
        for name, step, act in (
            ("Undo", undone, history.undo),
            ("Redo", steps.following, history.redo),
        ):
            st.button(
                f"{name}: {blocks.literal(shortened(step.label, 80))}" if step else name,
                name.lower(), on_click=act, disabled=step is None, type="tertiary",
                icon=f":material/{name.lower()}:", width="stretch",
            )  # fmt: skip
    with st.container(horizontal=True, wrap=False, gap="xsmall", key="keeping"):
        listing = st.popover("History", key="history", on_change="rerun", width="stretch")
        save_button(project)
    if listing.open:
        with listing:
            with st.spinner("Scoring each step"):
                scores = [history.score_of(step) for step in steps.steps]
            _list(work, scores)


def _list(work: Workspace, scores: list[Score | None]) -> None:
    steps = work.project.history
    many = len(steps.steps) > _UNSCROLLED
    with st.container(key="steps", width=550, gap=None):
        with st.container(horizontal=True):
            st.html(
                _line("", Markup("<b>Step, newest first</b>"), "Accuracy", "Log loss"), width=470
            )
        with st.container(height=400 if many else "content", border=False, gap=None):
            for step, score in reversed([*zip(steps.steps, scores, strict=True)]):
                with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                    st.html(_described(work, step, score), width=470)
                    st.button(
                        "In use" if step is steps.now else "Restore", f"restore.{step.number}",
                        on_click=history.restore, args=(step,), type="tertiary",
                        disabled=step.recipe == work.recipe,
                    )  # fmt: skip
    blocks.say("Scores are held out. Restoring is a step too, so nothing is lost.", "quiet")


def _described(work: Workspace, step: Step, score: Score | None) -> Markup:
    recipe = step.recipe
    asides = [f"for {shortened(recipe.target or '', 30)}"] * (recipe.target != work.recipe.target)
    if score and score.cost is not None:
        asides.append(f"a row costs {number(score.cost)}")
    if score and (recipe.optimistic or recipe.tuned):
        asides.append("nested" if score.nested else "optimistic")
    aside = f"({', '.join(asides)})" if asides else ""
    words = Markup("{} <small>{}</small>").format(shortened(step.label, 120), aside)
    if score is None:
        return _line(step.number, words, "", "")
    accuracy = accuracy_text(score.hits / score.rows, score.rows)
    return _line(step.number, words, accuracy, number(score.log_loss))


def _line(*cells: object) -> Markup:
    template = '<div class="nb-step"><i>{}</i><span>{}</span><b>{}</b><b>{}</b></div>'
    return Markup(template).format(*cells)
