"""The levers. Explain's flips and Decide's what-if change the same ones."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nbviz.analysis.explain.inputs import CategoryInput, Input, NumberInput, inputs_of
from nbviz.analysis.explain.levers import changeable
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.state import session
from nbviz.views import levers
from nbviz.wording import shortened

MAX_VALUES, MAX_BOXES, UNSCROLLED = 1000, 40, 4
_NUMBERS = (
    "A step such as -10% or +5, a value such as 50, or a range such as 20 to 40. Put a semicolon "
    "between several steps or values. A negative value is written =-5."
)


def ask_levers(work: Workspace, placeholder: str, line: DeltaGenerator | None = None) -> None:
    """The box that names them may end a `line` of other controls."""
    named, inputs = levers.named(work), inputs_of(work.model)

    def choose(names: list[str]) -> None:
        now = levers.named(work)
        levers.name_levers(work, {name: now.get(name, []) for name in names})

    with line or st.container():
        session.control(
            st.multiselect, "Levers: what you can change", "levers", list(named), choose,
            options=changeable(work.model), placeholder=placeholder,
            wrap=len(named) <= 2 * UNSCROLLED,
        )  # fmt: skip
    if named:
        few = len(named) <= UNSCROLLED
        with st.container(horizontal=True, height="content" if few else 170, border=False):
            for name in list(named)[:MAX_BOXES]:
                _ask(work, inputs[name], named[name])
    for refusal in levers.refusals(work):
        blocks.say(refusal, "problem")


def _ask(work: Workspace, feature: Input, entries: list[str]) -> None:
    name = feature.column
    label = blocks.literal(f"{shortened(name, 28)} can become")

    def keep(new: list[str]) -> None:
        levers.name_levers(work, levers.named(work) | {name: new})

    box = partial(session.control, width=220)
    if isinstance(feature, CategoryInput):
        box(
            st.multiselect, label, f"lever.values.{name}", entries, keep, placeholder="Any value",
            options=list(dict.fromkeys([*feature.options(MAX_VALUES), *entries])),
        )  # fmt: skip
    elif isinstance(feature, NumberInput):
        box(
            st.text_input, label, f"lever.typed.{name}", "; ".join(entries),
            lambda text: keep([entry.strip() for entry in text.split(";") if entry.strip()]),
            placeholder="Any, or -10%, or 20 to 40", help=_NUMBERS, autocomplete="off",
        )  # fmt: skip
    else:
        box(
            st.text_input, label, f"lever.typed.{name}", " ".join(entries),
            lambda text: keep([text] if text.strip() else []), placeholder="A text",
        )  # fmt: skip
