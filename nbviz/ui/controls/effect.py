"""What the last step did to the held-out scores, and to which rows."""

import streamlit as st
from markupsafe import Markup

from nbviz.analysis.heldout.assessment import name_of, written
from nbviz.analysis.heldout.metrics import TITLES
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.state import history, session
from nbviz.views import deciding
from nbviz.views.assessing import LastStep, last_step
from nbviz.wording import counted, threshold_percent

MAX_ROWS = 500


def show_effect(work: Workspace, idle: str = "") -> None:
    """Before any change on these rows it says `idle`, if that is given."""
    offer_threshold(work)
    if work.rows is None:
        return
    step = last_step(work)
    if not step.label and not idle:
        return
    with st.container(key="effect", horizontal=True, vertical_alignment="center", border=True):
        st.html(_summary(work, step, idle), width="stretch")
        if len(step.effect.changed):
            session.popover("Which rows", "effect.rows", lambda: _changed_rows(work, step))


def set_threshold(name: str, share: float) -> None:
    history.apply(f"Set the threshold to {threshold_percent(share)}", threshold={name: share})


def offer_threshold(work: Workspace) -> None:
    """If the probabilities have moved under the threshold, say so, and offer to set it again."""
    moved = deciding.drift(work)
    threshold = work.model.settings.threshold
    if not moved or not threshold:
        return
    again = threshold_percent(moved.again)
    name = work.model.names[threshold[0]]
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        blocks.say(
            f"The probabilities have changed under your threshold of "
            f"{threshold_percent(threshold[1])}: it flagged {counted(moved.then, 'row')} when you "
            f"chose it, and now flags {moved.now:,}.",
            "notice",
        )
        st.button(
            f"Choose it again: {again}", "threshold.again", help="It flags as many rows as before.",
            on_click=set_threshold, args=(name, moved.again),
        )  # fmt: skip


def _summary(work: Workspace, step: LastStep, idle: str) -> Markup:
    effect = step.effect
    rows = len(work.folds.rows)
    figures: list[Markup] = []
    for measure in effect.after:
        sides = (written(measure, side[measure], rows) for side in (effect.before, effect.after))
        title = TITLES[measure] if figures else f"Held-out {name_of(measure)}"
        shown = " → ".join(dict.fromkeys(sides))
        figures.append(Markup("<span>{} <b>{}</b></span>").format(title, shown))
    if step.label:
        moved = "No row changed class"
        if len(effect.changed):
            moved = (
                f"{counted(len(effect.changed), 'row')} changed class: "
                f"{effect.mended:,} now right, {effect.broken:,} now wrong"
            )
        figures.append(Markup("<span>{}</span>").format(moved))
    template = '<div class="nb-effect" role="status"><p>{} <small>{}</small></p><p>{}</p></div>'
    caption = f"{step.label}." if step.label else idle
    marks = []
    if step.repriced:
        marks.append("The earlier decisions are priced anew, to compare like with like.")
    if work.assessment.optimistic:
        marks.append("These scores are optimistic.")
    return Markup(template).format(caption, " ".join(marks), Markup(" ").join(figures))


def _changed_rows(work: Workspace, step: LastStep) -> None:
    changed = step.effect.changed
    sides = {
        "True class": work.training.labels,
        "Before": step.before.decided,
        "Now": work.held_out.decided,
    }
    if len(changed) > MAX_ROWS:
        blocks.say(f"The first {MAX_ROWS:,} of {len(changed):,}.", "quiet")
    st.dataframe(work.listing(changed[:MAX_ROWS], sides), width=680, placeholder="")
