"""The live panel in the dashboard: the browser redraws it, and reports each finished move."""

from functools import cache, partial
from pathlib import Path
from typing import Any

import msgspec
import streamlit as st

from nbviz.analysis.explain.controls import MAX_FEATURES, STRONGEST, Handle, chosen, ranked
from nbviz.analysis.explain.inputs import NumberInput, TextInput
from nbviz.errors import InputError
from nbviz.markup.panel import dressed, panel_script
from nbviz.markup.view import Drawing
from nbviz.project import whatif
from nbviz.project.choices import Explain
from nbviz.project.typed import decimal_mark
from nbviz.ui.controls import recording
from nbviz.ui.explain.scene import Scene
from nbviz.ui.state import history, session
from nbviz.views import explaining
from nbviz.wording import exact

KEY = "panel"
_ECHO = "panel echo"
_ORDER = "panel order"
_REFUSED = "panel refused"
_REWRITING = "panel rewriting"


@cache
def _script() -> str:
    bridge = Path(__file__).parents[1] / "assets" / "bridge.js"
    return panel_script() + bridge.read_text(encoding="utf-8")


def show(scene: Scene, *, brief: bool = False) -> None:
    """A `brief` panel has the verdict and the controls, beside another view."""
    try:
        data = payload(scene)
    except InputError:  # A value can outlive the kind that allowed it, such as −1 among counts.
        st.button("Start from a blank row", on_click=whatif.start_from, args=(scene.work, {}))
        raise
    data |= {
        "brief": brief,
        "logs": scene.work.pages.explain.logs,
        "refused": _refusals(scene),
        "echo": st.session_state.get(_ECHO) or "",
    }
    component = st.components.v2.component(
        "nbviz_panel", html='<div class="nb-panel-host"></div>', js=_script(), isolate_styles=False
    )
    # msgspec writes the tables' floats ten times as fast as the json module.
    sent = {"json": msgspec.json.encode(data).decode()}
    component(key=KEY, data=sent, on_moved_change=_follow)
    live = explaining.live_panel(scene.work, _handles(scene), scene.chosen_contrast)
    title = explaining.row_headline(scene.work)
    if brief:
        recording.answer(f"{title}: {scene.work.project.views.get('explain', '').lower()}")
        recording.add_named(Drawing(live.name, "panel", lambda: live.data() | {"brief": True}))
    else:
        recording.answer(title)
        recording.add_named(live)


def ask_features(scene: Scene) -> None:
    if len(used := scene.work.model.used) > MAX_FEATURES:
        session.kept(
            st.multiselect, "More features", Explain.features, options=used, select_all=False,
            placeholder=f"The {STRONGEST} strongest of {len(used):,} features show. Find another",
            label_visibility="collapsed",
        )  # fmt: skip


def _handles(scene: Scene) -> list[Handle]:
    return chosen(_order(scene), [*scene.work.pages.explain.features, *scene.edits])


def payload(scene: Scene) -> dict[str, Any]:
    tables = explaining.panel_tables(scene.work, scene.start, scene.row, _handles(scene))
    return dressed(tables, scene.why, scene.chosen_contrast)


def _situation(scene: Scene, column: str) -> object:
    return session.visit().key, scene.start, scene.row.get(column)


def _refusals(scene: Scene) -> dict[str, dict[str, str]]:
    """By column: what was typed and why it is not used, until the value or the row is another."""
    refused = {
        column: (situation, refusal)
        for column, (situation, refusal) in st.session_state.get(_REFUSED, {}).items()
        if situation == _situation(scene, column)
    }
    st.session_state[_REFUSED] = refused
    return {column: refusal for column, (_, refusal) in refused.items()}


def _order(scene: Scene) -> list[Handle]:
    """Ranked once for a starting row and its words, so that lines stay in place as values move."""
    work, settings = scene.work, scene.work.model.settings
    factors = (*scene.why.factors, *scene.before.factors)
    words = {(factor.column, factor.value) for factor in factors if factor.is_word}
    key = (session.visit().key, work.rows_key, settings.but(smoothing=1.0), scene.start, words)
    kept, order = st.session_state.get(_ORDER, (None, []))
    if kept != key:
        order = ranked(scene.why, scene.before)
        st.session_state[_ORDER] = (key, order)
    return list(order)


def _follow() -> None:
    moved = st.session_state[KEY].get("moved") or {}
    st.session_state[_ECHO] = moved.get("id")
    for move in moved.get("moves", ()):
        take(**move)


def take(what: str, value: Any, column: str = "", word: str = "", sitting: str = "") -> None:
    """One move: of the smoothing, of the switch to logs, or of a value, which may be typed.

    All that is typed in a text's box, until the visitor leaves it, has the same `sitting`.
    """
    scene = Scene.of(session.current())
    if what == "smoothing":
        history.apply(f"Set λ to {exact(value)}", smoothing=float(value))
    elif what == "logs":
        scene.work.pages.explain.logs = bool(value)
    elif feature := scene.inputs.get(column):
        edit = partial(whatif.edit, scene.work)
        refused = st.session_state.setdefault(_REFUSED, {})
        refused.pop(column, None)
        if isinstance(feature, TextInput) and word:
            text, start = feature.read(scene.row[column]), feature.read(scene.start[column])
            edit({column: feature.slid(text, start, word, value)})
        elif isinstance(feature, TextInput) and value and _is_new(scene, column, value, sitting):
            st.session_state[_REWRITING] = sitting
            whatif.start_from(scene.work, scene.row | {column: value})
        elif isinstance(feature, NumberInput) and isinstance(value, str):
            try:
                edit({column: feature.typed(value, decimal_mark(scene.work))})
            except InputError as problem:
                now = feature.read(scene.row[column])
                used = "an unknown value" if now is None else feature.written(now)
                why = f"{problem.worded('page')} The verdict is still for {used}."
                refused[column] = (_situation(scene, column), {"typed": value, "why": why})
        else:
            edit({column: None if value == "" else value})


def _is_new(scene: Scene, column: str, text: str, sitting: str) -> bool:
    """A new text goes on being new while it is typed, or its first half would be the baseline."""
    unfinished = bool(sitting) and st.session_state.get(_REWRITING) == sitting
    return unfinished or _rewritten(TextInput(scene.work.model, column), scene.start[column], text)


def _rewritten(feature: TextInput, old: Any, new: str) -> bool:
    """A text with next to nothing of the old one is a new row, and no what-if about that one."""
    had, has = feature.pieces(feature.read(old)), feature.pieces(new)
    return 4 * (had & has).total() <= min(had.total(), has.total())
