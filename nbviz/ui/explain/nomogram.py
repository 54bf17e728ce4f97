"""The nomogram in the dashboard: the browser redraws it, and the other controls follow."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from nbviz.analysis.explain.inputs import TextInput
from nbviz.analysis.explain.nomogram import nomogram
from nbviz.project import whatif
from nbviz.report.fragments import ASSETS
from nbviz.report.nomogram import coloured
from nbviz.ui.controls import blocks
from nbviz.ui.explain.scene import Scene

_KEY, _ECHO, _LAYOUT = "nomogram", "nomogram echo", "nomogram layout"


@cache
def _sources() -> dict[str, Any]:
    scripts = (ASSETS / "nomogram.js", Path(__file__).parents[1] / "assets" / "bridge.js")
    return {
        "html": '<div class="nb-nomogram-root"></div>',
        "css": (ASSETS / "nomogram.css").read_text(encoding="utf-8"),
        "js": "\n".join(script.read_text(encoding="utf-8") for script in scripts),
    }


def show(scene: Scene) -> None:
    work = scene.work
    # While the row is as the nomogram left it, its lines keep their order and their sides.
    setting = (work.title, tuple(work.model.kinds.items()), work.model.names, scene.chosen_contrast)
    left, handles, contrast = st.session_state.get(_LAYOUT, (None, None, None))
    if left != (setting, scene.row):
        handles, contrast = None, scene.evidence.contrast
    payload = nomogram(
        work.model,
        scene.row,
        contrast,
        handles=handles,
        english=scene.why.english,
    )
    layout = ([(row["column"], row["phrase"]) for row in payload["rows"]], contrast)
    st.session_state[_LAYOUT] = ((setting, scene.row), *layout)

    def follow() -> None:
        moved = st.session_state[_KEY].get("moved") or {}
        for column, phrase, value in moved.get("moves", ()):
            if isinstance(feature := scene.inputs[column], TextInput):
                value = feature.with_count(
                    feature.read(whatif.current_row(work)[column]), {phrase: value}
                )
            whatif.edit(work, {column: value})
        st.session_state[_ECHO] = moved.get("id")
        st.session_state[_LAYOUT] = ((setting, whatif.current_row(work)), *layout)

    component = st.components.v2.component("nomogram", **_sources())
    data = {"payload": coloured(payload), "echo": st.session_state.get(_ECHO) or ""}
    component(key=_KEY, data=data, on_moved_change=follow)
    blocks.say(
        "Drag a handle, or use the arrow keys. A track has the colour of the class that its values "
        "speak for; ? makes a value unknown.",
        "quiet",
    )
