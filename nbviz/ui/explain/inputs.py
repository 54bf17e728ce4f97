"""A control for each feature. Each takes a typed value, and an empty one is unknown."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from nbviz.analysis.explain.inputs import CategoryInput, NumberInput, TextInput
from nbviz.analysis.explain.odds import between, strongest_first
from nbviz.analysis.explain.texts import phrases
from nbviz.likelihoods.base import UNSEEN
from nbviz.project import whatif
from nbviz.project.choices import Explain
from nbviz.report.verdict import tinted
from nbviz.table.durations import parse_duration
from nbviz.ui.controls import blocks
from nbviz.ui.explain.scene import Scene
from nbviz.ui.state import session
from nbviz.wording import listed, shortened

MAX_CONTROLS = 24  # With more features than this, only the strongest get one unasked.
STRONGEST = 10
MAX_OPTIONS = 1000
_UNSCROLLED, _SCROLL_HEIGHT = 14, 520

Change = Callable[[Any], None]


def ask_values(scene: Scene) -> None:
    shown = list(scene.inputs) if len(scene.inputs) <= MAX_CONTROLS else _some(scene)
    height: Any = _SCROLL_HEIGHT if len(shown) > _UNSCROLLED else "content"
    if len(shown) > _UNSCROLLED:
        blocks.say(f"The list of {len(shown)} features scrolls.", "quiet")
    with st.container(height=height, border=False, gap="xsmall", key="values"):
        for name in shown:
            feature = scene.inputs[name]
            label = blocks.literal(shortened(scene.why.called(name), 60))
            value, change = feature.read(scene.row[name]), partial(_change, scene, name)
            if isinstance(feature, NumberInput):
                _number(feature, label, value, change)
            elif isinstance(feature, CategoryInput):
                _category(scene, feature, label, value, change)
            elif isinstance(feature, TextInput):
                session.control(
                    st.text_area, label, f"text.{name}", value or "", change, placeholder="unknown"
                )
                if value:
                    st.html(tinted(scene.evidence, name, value, feature.mark))
    if edited := [name for name in scene.edits if name in scene.inputs]:
        changes = "; ".join(
            scene.worded(name, scene.start[name], scene.row[name]) for name in edited
        )
        blocks.say(f"What if: {shortened(changes, 600)}.", "notice")


def _change(scene: Scene, name: str, value: Any) -> None:
    if value and isinstance(scene.inputs[name], TextInput) and _rewritten(scene.start[name], value):
        whatif.start_from(scene.work, scene.row | {name: value})
    else:
        whatif.edit(scene.work, {name: None if value == "" else value})


def _rewritten(old: Any, new: str) -> bool:
    """A text with next to nothing of the old one is a new row, and no what-if about that one."""
    had, has = phrases(str(old or "")), phrases(new)
    return 4 * (had & has).total() <= min(had.total(), has.total())


def _some(scene: Scene) -> list[str]:
    """Ranked on the starting row, so that controls stay in place while values move."""
    before = scene.before
    order = strongest_first(between(before.logs.T, before.contrast))
    strongest = list(
        dict.fromkeys([*(n for at in order for n in before.factors[at].columns), *scene.inputs])
    )
    asked = session.kept(
        st.multiselect, f"The {STRONGEST} strongest of {len(scene.inputs):,} features, and also",
        Explain.features, options=list(scene.inputs), select_all=False,
    )  # fmt: skip
    edited = [name for name in scene.edits if name in scene.inputs]
    return list(dict.fromkeys([*asked, *strongest[:STRONGEST], *edited]))


def _number(feature: NumberInput, label: str, value: float | None, change: Change) -> None:
    span, decimals = feature.span, max(feature.decimals(100), 0)
    step, scale = 10.0**-decimals, 10**decimals
    # Outward to whole steps, so that the slider stops on round values.
    low, high = (
        np.floor(span.low * scale) / scale,
        np.ceil(span.high * scale) / scale,
    )
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="small"):
        slides = low < high and decimals < 15 and max(-low, high) < 1e15
        if slides:
            resting = float(np.clip(low if value is None else value, low, high))
            session.control(
                st.slider, label, f"slider.{feature.column}", resting,
                lambda moved: change(float(np.clip(round(moved, decimals), span.low, span.high))),
                min_value=float(low), max_value=float(high), step=step, format=" ",
            )  # fmt: skip
        if feature.model.is_duration(feature.column):
            _duration(feature, label, value, change, slides)
            return
        session.control(
            st.number_input, label, f"number.{feature.column}", value, change, value=None,
            min_value=None if span.signed else 0.0, step=step, format="%.10g",
            placeholder="unknown", label_visibility="collapsed" if slides else "visible",
            width=104 if slides else "stretch",
        )  # fmt: skip
    if feature.outside(value):
        ends = f"{feature.written(span.low, 5)} to {feature.written(span.high, 5)}"
        blocks.say(f"Outside the training range, {ends}. It is used as given.", "problem")


def _duration(
    feature: NumberInput, label: str, value: float | None, change: Change, slides: bool
) -> None:
    def typed(text: str) -> None:
        if text.strip() and np.isnan(parse_duration(text)):
            session.tell(f"{listed([text])} is not a time. Type one such as 1:30:00.")
        else:
            change(parse_duration(text) if text.strip() else None)

    shown = "" if value is None else feature.written(value)
    session.control(
        st.text_input, label, f"time.{feature.column}", shown, typed, placeholder="unknown",
        label_visibility="collapsed" if slides else "visible", width=104,
    )  # fmt: skip


def _category(
    scene: Scene, feature: CategoryInput, label: str, value: str | None, change: Change
) -> None:
    options = list(dict.fromkeys([*feature.options(MAX_OPTIONS), *filter(None, [value])]))
    session.control(
        st.selectbox, label, f"choice.{feature.column}", value, change, options=options, index=None,
        format_func=scene.why.called, accept_new_options=True, placeholder="unknown",
    )  # fmt: skip
    if any(f.column == feature.column and f.silent == UNSEEN for f in scene.why.factors):
        blocks.say("Training never saw this value, so it is no evidence.", "problem")
