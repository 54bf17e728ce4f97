"""Rows pinned by name, side by side in one table."""

from itertools import count

import numpy as np
import streamlit as st

from nbviz.markup.fragments import chip
from nbviz.project import whatif
from nbviz.project.choices import Explain
from nbviz.table.names import spell
from nbviz.ui.controls import blocks
from nbviz.ui.explain.scene import Scene
from nbviz.ui.state import session
from nbviz.wording import counted, shortened

MAX_FEATURES, MAX_CLASSES = 20, 8
_NAME = "explain.name"


def show(scene: Scene) -> None:
    work, choices = scene.work, scene.work.pages.explain
    pinned = whatif.scenarios(work)
    numbered = (f"Scenario {number}" for number in count(1))
    unnamed = next(name for name in numbered if name not in pinned)

    def pin() -> None:
        # With the columns that are left out now, which another family may use.
        whatif.pin(work, st.session_state[_NAME].strip() or unnamed, scene.row)
        st.session_state[_NAME] = choices.name = ""

    # In clicks.js, Enter in this box presses its button.
    with st.container(horizontal=True, vertical_alignment="bottom", key="pinning"):
        session.kept(
            st.text_input, "Name this row", Explain.name, placeholder=unnamed, max_chars=60
        )
        st.button("Pin", type="primary", on_click=pin)
    if choices.removed:
        last = list(choices.removed)[-1]
        st.button(
            f"Bring back {blocks.literal(last)}", f"bring back.{last}", type="tertiary",
            on_click=whatif.bring_back, args=(work, last), icon=":material/undo:",
        )  # fmt: skip
    if not pinned:
        blocks.hint("Pin this row, change some values, and see the two side by side.", "notice")
        return
    _compare(scene, [*pinned.items(), ("On screen", scene.row)])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = session.kept(
            st.selectbox, "Scenario", Explain.scenario, next(iter(pinned)), options=list(pinned)
        )
        st.button("Open", on_click=whatif.start_from, args=(work, pinned[name]))
        st.button("Remove", f"unpin.{name}", on_click=whatif.unpin, args=(work, name))


def _compare(scene: Scene, rows: list[tuple[str, whatif.Row]]) -> None:
    whys = [whatif.explained(scene.work, {**dict.fromkeys(scene.row), **row}) for _, row in rows]
    names, called = scene.why.names, scene.why.called
    best = np.max([why.verdict.log_posterior[:, 0] for why in whys], axis=0)
    classes = names.largest(best, MAX_CLASSES)
    cells = {
        name: ["unknown" if row.get(name) is None else called(spell(row[name])) for _, row in rows]
        for name in scene.work.model.used
    }
    differing = [name for name, values in cells.items() if len(set(values)) > 1]
    blocks.table(
        ["", *(name for name, _ in rows)],
        [
            ["Decision", *(chip(names, why.decision) for why in whys)],
            *([f"P({names[at]})", *(why.chances()[at] for why in whys)] for at in classes),
            *(
                [called(name), *(shortened(value, 80) for value in cells[name])]
                for name in differing[:MAX_FEATURES]
            ),
        ],
    )
    unlisted = {
        ("feature is the same in all", "features are the same in all"): len(cells) - len(differing),
        ("more feature differs", "more features differ"): len(differing) - MAX_FEATURES,
        ("class is less probable", "classes are less probable"): len(names) - MAX_CLASSES,
    }
    if summary := "; ".join(counted(size, *words) for words, size in unlisted.items() if size > 0):
        blocks.say(f"Not listed: {summary}.", "quiet")
