"""The sidebar: the history, what is open, the target, the family and λ."""

import streamlit as st

from nbviz.project import changes
from nbviz.project.families import left_out_by_the_family, target_is_a_measurement
from nbviz.project.workspace import Workspace
from nbviz.table.kinds import FAMILIES
from nbviz.ui import steps, your_work
from nbviz.ui.controls import blocks
from nbviz.ui.controls.interest import interest_menu
from nbviz.ui.controls.numbers import ask_number
from nbviz.ui.state import history, session
from nbviz.wording import counted, exact, listed, shortened


def controls(work: Workspace) -> None:
    steps.controls(work)
    your_work.controls(work)
    if work.table is not None:
        _target(work)
        session.control(
            st.segmented_control, "Family", "family", work.recipe.family,
            _choose_family,
            options=FAMILIES, format_func=str.capitalize, required=True, width="stretch",
            help="How each column is modelled. Auto picks a kind for each; see the Data page.",
        )  # fmt: skip
        _left_out(work)
    if framing := work.recipe.framing:
        blocks.say(shortened(f"In force: {'; '.join(framing.described())}.", 200), "notice")
    if not work.model.statistics.stated:
        _smoothing(work)


def _choose_family(family: str) -> None:
    history.take(f"Chose the {family} family", changes.for_family(session.project(), family))


def choose_target(target: str) -> None:
    history.take(
        f"Chose the target {listed([target])}", changes.for_target(session.project(), target)
    )


def _choose_cut(classes: int) -> None:
    label = f"Cut the target into {classes} classes" if classes else "Left the target uncut"
    history.take(label, changes.for_cut(session.project(), classes or None))


def _target(work: Workspace) -> None:
    assert work.table is not None
    frame, cut = work.table.frame, work.recipe.cut
    with st.container(key="target-and-class"):
        session.control(
            st.selectbox, "Target", "target", work.target, choose_target,
            options=list(frame.columns), format_func=work.called,
            disabled=work.parsed.saved is not None,
        )  # fmt: skip
        interest_menu(work)
    if cut or target_is_a_measurement(work):
        session.control(
            st.selectbox, "The target is a measurement. Cut it into", "cut", cut or 0, _choose_cut,
            options=[*range(2, 21), 0],
            format_func=_cut_name,
        )  # fmt: skip


def _cut_name(classes: int) -> str:
    return f"{classes} classes of equal size" if classes else "one class for each value"


def _left_out(work: Workspace) -> None:
    """The columns that only the family keeps out of the model."""
    family, kinds = work.recipe.family, work.model.kinds
    if lost := left_out_by_the_family(work):
        columns = counted(len(kinds), "column")
        warning = f"{family.capitalize()} leaves out {len(lost):,} of {columns}. Auto uses them."
        blocks.say(warning, "problem")


def _smoothing(work: Workspace) -> None:
    model = work.model
    smoothing = model.settings.smoothing

    def choose(value: float) -> None:
        history.apply(f"Set λ to {exact(value)}", smoothing=float(value))

    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        session.control(
            st.select_slider, "Smoothing λ", "smoothing", smoothing, choose,
            options=model.settings.smoothings, format_func=exact,
            help="Added to every count, so that a value never seen in a class cannot rule it out.",
        )  # fmt: skip
        ask_number(
            "Typed λ", "typed smoothing", smoothing, choose,
            min_value=0.0, label_visibility="collapsed", width=68,
        )  # fmt: skip
    if not model.settings.using("smoothing"):
        moves_prior = model.settings.smooth_prior and model.settings.priors is None
        curves = counted(len(model.settings.features), "feature is a curve", "features are curves")
        effect = "only the prior" if moves_prior else "nothing"
        blocks.say(f"Here λ changes {effect}: {curves}, with no counts to smooth.", "quiet")
