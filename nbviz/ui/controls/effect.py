"""What the last step did to the held-out scores, and to which rows."""

from contextlib import suppress

import streamlit as st
from markupsafe import Markup

from nbviz.analysis.heldout.metrics import FEW_ROWS
from nbviz.analysis.heldout.validation import Effect, Validation, effect_of
from nbviz.errors import InputError
from nbviz.project import deciding
from nbviz.project.history import Step
from nbviz.project.workspace import Workspace, build
from nbviz.ui.controls import blocks
from nbviz.ui.state import history
from nbviz.wording import counted, number, percent, threshold_percent

MAX_ROWS = 500
_TITLES = {"cost": "Cost per row", "accuracy": "Held-out accuracy", "log_loss": "Log loss"}


def show_effect(work: Workspace, idle: str = "") -> None:
    """Before any change on these rows it says `idle`, if that is given."""
    offer_threshold(work)
    earlier = _earlier(work)
    if work.rows is None or not (earlier or idle):
        return
    step, earlier = (work.project.history.now, earlier) if earlier else (None, work)
    before, after = earlier.held_out, work.held_out
    costs = work.model.settings.costs
    key = ("effect", earlier.model_key, costs)
    effect = work.of_model(key, lambda: effect_of(before, after, costs))
    with st.container(key="effect", horizontal=True, vertical_alignment="center", border=True):
        st.html(_summary(work, step, idle, effect), width="stretch")
        if len(effect.changed):
            rows = st.popover("Which rows", key="effect.rows", on_change="rerun")
            if rows.open:
                with rows:
                    _changed_rows(work, before, after, effect)


def set_threshold(name: str, share: float) -> None:
    history.apply(f"Set the threshold to {threshold_percent(share)}", threshold={name: share})


def offer_threshold(work: Workspace) -> None:
    """If the probabilities have moved under the threshold, say so, and offer to set it again."""
    if not (moved := deciding.drift(work)) or not (threshold := work.model.settings.threshold):
        return
    again, name = threshold_percent(moved.again), work.model.names[threshold[0]]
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


def accuracy_text(share: float, rows: int) -> str:
    return percent(share) if rows >= FEW_ROWS else f"{round(share * rows)} of {rows}"


def _earlier(work: Workspace) -> Workspace | None:
    """The work a step back, if it has the same rows and classes."""
    step, now = work.project.history.previous, work.recipe
    then = step and step.recipe
    if then and then.read == now.read:
        with suppress(InputError):
            earlier = build(work.project, then)
            return earlier if earlier.rows_key == work.rows_key else None
    return None


def _summary(work: Workspace, step: Step | None, idle: str, effect: Effect) -> Markup:
    rows, flattered = len(work.folds.rows), work.optimistic

    def written(name: str, value: float) -> str:
        return accuracy_text(value, rows) if name == "accuracy" else number(value)

    figures = []
    titles = (
        _TITLES | {"accuracy": "Accuracy, optimistic", "cost": "Cost, optimistic"}
        if flattered
        else _TITLES
    )
    for name, title in titles.items():
        if name in effect.after:
            sides = (written(name, side[name]) for side in (effect.before, effect.after))
            shown = " → ".join(dict.fromkeys(sides))
            figures.append(Markup("<span>{} <b>{}</b></span>").format(title, shown))
    if step:
        moved = "No row changed class"
        if len(effect.changed):
            moved = (
                f"{counted(len(effect.changed), 'row')} changed class: "
                f"{effect.mended:,} now right, {effect.broken:,} now wrong"
            )
        figures.append(Markup("<span>{}</span>").format(moved))
    caveat = " Some settings were picked by these same scores, so they are optimistic."
    if work.model.nested:
        caveat = " The model was tuned on these rows. The sidebar has its honest, nested score."
    template = '<div class="nb-effect" role="status"><p>{}<small>{}</small></p><p>{}</p></div>'
    return Markup(template).format(
        f"{step.label}." if step else idle, caveat * flattered, Markup(" ").join(figures)
    )


def _changed_rows(work: Workspace, before: Validation, after: Validation, effect: Effect) -> None:
    rows = effect.changed[:MAX_ROWS]
    sides = {
        "True class": work.training.labels,
        "Before": before.decided,
        "Now": after.decided,
    }
    if len(rows) < len(effect.changed):
        blocks.say(f"The first {len(rows):,} of {len(effect.changed):,}.", "quiet")
    st.dataframe(work.listing(rows, sides), width=680, placeholder="")
