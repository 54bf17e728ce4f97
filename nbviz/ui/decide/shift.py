"""What-if for many rows: pick them, change some features, and see the classes move."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from nbviz.analysis.decide.shift import CAVEAT, Shift
from nbviz.arrays import Ints
from nbviz.errors import InputError
from nbviz.likelihoods import KINDS
from nbviz.markup.fragments import chip
from nbviz.project import deciding
from nbviz.project.choices import Decide
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.controls.listing import list_rows
from nbviz.ui.controls.numbers import ask_number
from nbviz.ui.state import session
from nbviz.wording import counted, listed, number, percent, shortened

SET, SHIFT = "Set to", "Shift by"
MAX_CHANGED, MAX_VALUES = 6, 1000


def show(work: Workspace) -> None:
    top, features = st.container(), work.training.features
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
    typed = {name: own for name, own in typed.items() if own[1] not in (None, "")}
    try:
        rows = deciding.rows_meeting(work, where)
        found = deciding.shift_of(work, where, typed)
    except InputError as problem:
        with top:
            blocks.say(problem.worded("page"), "notice")
        return
    with top:
        blocks.answer(*_told(work, found, len(rows), bool(typed)))
    with result:
        _table(found)
        blocks.notes(found.notes)
    if len(flipped := found.flipped):
        sides = {"Before": found.before.decision, "After": found.after.decision}
        whole = {side: _placed(own, rows, len(features)) for side, own in sides.items()}
        list_rows(work, f"Who flips: {counted(len(flipped), 'row')}", rows[flipped], whole, *typed)


def _ask(work: Workspace, name: str) -> tuple[bool, Any]:
    """Whether the column is shifted, and by what; or else what it is set to."""
    own, column, label = (
        work.pages.decide,
        work.training.features[name],
        blocks.literal(shortened(name, 40)),
    )
    kind, value, keep = (
        KINDS[work.model.kinds[name]],
        own.values.get(name),
        partial(own.values.__setitem__, name),
    )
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
            SHIFT if own.shifted.get(name) else SET,
            lambda new: own.shifted.__setitem__(name, new == SHIFT), options=[SET, SHIFT],
            required=True, label_visibility="collapsed",
        )  # fmt: skip
    return how == SHIFT, amount


def _told(work: Workspace, found: Shift, rows: int, changed: bool) -> tuple[str, str]:
    at = work.interest
    before, after = (side.posterior[at].sum() for side in (found.before, found.after))
    start = f"Of {counted(rows, 'row')}, the model expects {number(before)}"
    name = listed([work.model.names[at]])
    if not changed:
        return f"{start} to be {name}", f"Pick a feature to change in all of them. {CAVEAT}"
    flips = counted(len(found.flipped), "prediction flips", "predictions flip")
    return f"{start} {name} before, and {number(after)} after", f"{flips}. {CAVEAT}"


def _table(found: Shift) -> None:
    lines = (
        [
            chip(found.model.names, at),
            f"{number(own.expected_before)} → {number(own.expected_after)}",
            f"{percent(own.before)} → {percent(own.after)}",
            f"{own.predicted_before:,} → {own.predicted_after:,}",
        ]
        for at, own in enumerate(found.frame().itertuples())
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
