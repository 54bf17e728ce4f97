"""Changes to the model that say what they did to the held-out scores, and that can be undone.

A page calls `apply` from a widget's callback, and `show` where the outcome belongs.
"""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from markupsafe import Markup

from nbviz.analysis.heldout.metrics import FEW_ROWS
from nbviz.analysis.heldout.validation import Effect, Validation, effect_of
from nbviz.model.settings import Costs
from nbviz.ui.controls import blocks
from nbviz.ui.state import session
from nbviz.ui.state.workspace import DEFAULTS, Workspace, build, change, current
from nbviz.wording import counted, exact, number, percent

MAX_STEPS, MAX_ROWS = 50, 500
_TITLES = {"accuracy": "Held-out accuracy", "log_loss": "Log loss", "cost": "Cost per row"}

_OPTIMISTIC = "tune.optimistic"

Arguments = dict[str, Any]


@dataclass(frozen=True)
class Step:
    label: str
    before: Arguments
    optimistic: bool
    was_optimistic: bool  # Whether the model was flattered by its scores before this step.


@dataclass
class _History:
    rows: object
    now: Arguments
    steps: list[Step] = field(default_factory=list)


def apply(label: str, *, optimistic: bool = False, **choices: Any) -> bool:
    """`work.change`, remembered under a label such as "Switched off 'age'".

    `optimistic` marks a change that was picked for its held-out score, which then flatters it.
    """
    history = _history(current())
    changed = change(**choices)
    _record(history, label, optimistic)
    return changed


def undo() -> None:
    history = _history(current())
    if history.steps and change(**history.steps[-1].before):
        step = history.steps.pop()
        history.now = step.before
        session.remember(_OPTIMISTIC, step.was_optimistic or None)


def is_optimistic() -> bool:
    """Whether some setting was picked by the held-out scores, which now flatter the model."""
    return session.recall(_OPTIMISTIC) is True


def last_step(work: Workspace) -> Step | None:
    steps = _history(work).steps
    return steps[-1] if steps else None


def show(work: Workspace, idle: str = "", costs: Costs | None = None) -> None:
    """The last change, its effect and a button to undo it. Before any: `idle`, if it is given.

    Mistakes are priced by `costs`, or else by the model's own.
    """
    step = last_step(work)
    if work.rows is None or not (step or idle):
        return
    visit = session.visit()
    values = (
        {k: v for k, v in (visit.values | step.before).items() if v is not None} if step else {}
    )
    earlier = build(visit.with_values(values)) if step else work
    before, after = earlier.held_out, work.held_out
    costs = costs or work.model.settings.costs
    key = ("effect", earlier.model_key, costs)
    effect = work.of_model(key, lambda: effect_of(before, after, costs))
    with st.container(key="undo", horizontal=True, vertical_alignment="center", border=True):
        st.html(_summary(step, idle, effect, len(after.right)), width="stretch")
        if len(effect.changed):
            rows = st.popover("Which rows", key="undo.rows", on_change="rerun")
            if rows.open:
                with rows:
                    _changed_rows(work, before, after, effect)
        st.button("Undo", key="undo.button", on_click=undo, disabled=step is None)


def _summary(step: Step | None, idle: str, effect: Effect, rows: int) -> Markup:
    def written(name: str, value: float) -> str:
        if name != "accuracy":
            return number(value)
        return percent(value) if rows >= FEW_ROWS else f"{round(value * rows)} of {rows}"

    figures = []
    for name, title in _TITLES.items():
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
    caveat = " Picked by these same scores, so they are optimistic." * bool(
        step and step.optimistic
    )
    template = '<div class="nb-effect" role="status"><p>{}<small>{}</small></p><p>{}</p></div>'
    return Markup(template).format(
        f"{step.label}." if step else idle, caveat, Markup(" ").join(figures)
    )


def _changed_rows(work: Workspace, before: Validation, after: Validation, effect: Effect) -> None:
    rows = effect.changed[:MAX_ROWS]
    sides = {
        "True class": work.training.labels,
        "Before": before.verdict.decision,
        "Now": after.verdict.decision,
    }
    if len(rows) < len(effect.changed):
        blocks.say(f"The first {len(rows):,} of {len(effect.changed):,}.", "quiet")
    st.dataframe(work.listing(rows, sides), width=680, placeholder="")


def _arguments() -> Arguments:
    return {name: session.recall(name) for name in (*DEFAULTS, "tuned")}


def rows_identity(work: Workspace) -> object:
    """What tells the visitor's rows and target from any others."""
    upload = session.visit().upload
    files = [file and file.digest for file in (upload.table, upload.model)]
    return (work.title, files, session.recall("read"), work.rows_key)


def _history(work: Workspace) -> _History:
    """The steps taken on these rows. What changed elsewhere, as in the sidebar, is a step too."""
    rows = rows_identity(work)
    history: _History | None = st.session_state.get("undo history")
    if history is None or history.rows != rows:
        history = st.session_state["undo history"] = _History(rows, _arguments())
    _record(history, _described(history.now, _arguments()))
    return history


def _record(history: _History, label: str, optimistic: bool = False) -> None:
    if (now := _arguments()) != history.now:
        step = Step(label, history.now, optimistic, is_optimistic())
        history.steps, history.now = [*history.steps, step][-MAX_STEPS:], now
        session.remember(_OPTIMISTIC, optimistic or step.was_optimistic or None)


def _described(before: Arguments, now: Arguments) -> str:
    moved = [name for name in now if now[name] != before[name]]
    if moved == ["smoothing"]:
        value = now["smoothing"]
        return f"Set λ to {exact(DEFAULTS['smoothing'] if value is None else value)}"
    return f"Changed the {', '.join(name.replace('_', ' ') for name in moved)}"
