"""What-if for many rows: pick them, change some features, and see the classes move."""

from typing import Any

import numpy as np
import streamlit as st

from nbviz.analysis.decide.shift import CAVEAT, Shift
from nbviz.arrays import Ints
from nbviz.errors import InputError
from nbviz.likelihoods import KINDS
from nbviz.markup.fragments import chip
from nbviz.project.choices import Decide
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.controls.listing import list_rows
from nbviz.ui.controls.numbers import ask_number
from nbviz.ui.state import session
from nbviz.views import deciding
from nbviz.wording import counted, listed, number, percent, shortened

SET, SHIFT = "Set to", "Shift by"
MAX_CHANGED, MAX_VALUES = 6, 1000


def show(work: Workspace) -> None:
    top = st.container()
    features = work.training.features
    controls, result = st.columns(2, gap="large")
    with controls:
        where = session.kept(
            st.text_input, "Which rows", Decide.where,
            placeholder="All, or such as: age < 30; job = clerk",
            help="A column, an operator and a value. Put a semicolon between conditions.",
        )  # fmt: skip
        names = session.kept(
            st.multiselect, "Change", Decide.changed, options=work.model.used,
            max_selections=MAX_CHANGED, placeholder="Pick features",
        )  # fmt: skip
        typed = {name: _ask(work, name) for name in names[:MAX_CHANGED]}
    typed = {
        name: (is_shift, value)
        for name, (is_shift, value) in typed.items()
        if value not in (None, "")
    }
    try:
        rows = deciding.rows_meeting(work, where)
        shift = deciding.shift_of(work, where, typed)
    except InputError as problem:
        with top:
            blocks.say(problem.worded("page"), "notice")
        return
    with top:
        blocks.answer(*_answer(work, shift, len(rows), bool(typed)))
    with result:
        _table(shift)
        blocks.notes(shift.notes)
    if len(flipped := shift.flipped):
        sides = {"Before": shift.before.decision, "After": shift.after.decision}
        whole = {side: _placed(decisions, rows, len(features)) for side, decisions in sides.items()}
        list_rows(work, f"Who flips: {counted(len(flipped), 'row')}", rows[flipped], whole, *typed)


def _ask(work: Workspace, name: str) -> tuple[bool, Any]:
    """Whether the column is shifted, and by what; or else what it is set to."""
    choices = work.pages.decide
    column = work.training.features[name]
    kind = KINDS[work.model.kinds[name]]
    label = blocks.literal(shortened(name, 40))
    value = choices.values.get(name)

    def keep(new: Any) -> None:
        choices.values[name] = new

    def keep_how(how: str) -> None:
        choices.shifted[name] = how == SHIFT

    key = f"shift.value.{name}"
    if kind.text:
        return False, session.control(st.text_input, label, key, str(value or ""), keep)
    if not kind.numeric:
        options = column.codes.vocabulary.names[:MAX_VALUES]
        return False, session.control(
            st.selectbox, label, key, value if value in options else None, keep, options=options,
            index=None, placeholder="Set it to",
        )  # fmt: skip
    with st.container(horizontal=True, vertical_alignment="bottom"):
        amount = ask_number(
            label, key, float(value) if isinstance(value, int | float) else None, keep,
            optional=True, placeholder="days" if column.is_duration else "A number",
        )  # fmt: skip
        how = session.control(
            st.segmented_control, "How", f"shift.how.{name}",
            SHIFT if choices.shifted.get(name) else SET, keep_how, options=[SET, SHIFT],
            required=True, label_visibility="collapsed",
        )  # fmt: skip
    return how == SHIFT, amount


def _answer(work: Workspace, shift: Shift, rows: int, changed: bool) -> tuple[str, str]:
    at = work.interest
    before, after = (side.posterior[at].sum() for side in (shift.before, shift.after))
    start = f"Of {counted(rows, 'row')}, the model expects {number(before)}"
    name = listed([work.model.names[at]])
    if not changed:
        return f"{start} to be {name}", f"Pick a feature to change in all of them. {CAVEAT}"
    flips = counted(len(shift.flipped), "prediction flips", "predictions flip")
    return f"{start} {name} before, and {number(after)} after", f"{flips}. {CAVEAT}"


def _table(shift: Shift) -> None:
    names = shift.model.names
    by_class = shift.frame().iloc[list(names.order)].itertuples()
    lines = (
        [
            chip(names, at),
            f"{number(totals.expected_before)} → {number(totals.expected_after)}",
            f"{percent(totals.before)} → {percent(totals.after)}",
            f"{totals.predicted_before:,} → {totals.predicted_after:,}",
        ]
        for at, totals in zip(names.order, by_class, strict=True)
    )
    blocks.table(["Class", "Expected rows", "Share", "Predicted rows"], lines)
    blocks.say(
        "Expected rows sum the model's probabilities, so they are only as good as its calibration. "
        "They are not held out.",
        "quiet",
    )


def _placed(classes: Ints, rows: Ints, size: int) -> Ints:
    whole = np.full(size, -1)
    whole[rows] = classes
    return whole
