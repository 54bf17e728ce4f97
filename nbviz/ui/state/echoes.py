"""Telling a visitor's choice from an old value that their browser has yet to replace.

The browser sends every widget's value with each click. After Undo has set λ back, a quick second
click still carries the old λ, which Streamlit reports as a change. So a widget that the server set
is deaf until the browser echoes a hidden stamp that was sent after it.

A value that the server sets is sent in one run only. A widget that the browser draws later would
start from its first option, and report that as a choice. So it is sent until the browser has it.

A run that quickly follows another cuts it off, even within a callback, and Streamlit does not
report that change again. So each run begins by handing over any typing that was not taken.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state.common import user_key_from_element_id


@dataclass
class Echoes:
    run: int = 0
    # By a widget's key: the place and the run of its stamp, once that is sent.
    waiting: dict[str, tuple[str, int] | None] = field(default_factory=dict)
    unstamped: list[str] = field(default_factory=list)
    touched: set[str] = field(default_factory=set)  # Changed by the visitor, and not yet redrawn.
    drawn: set[str | None] = field(default_factory=set)  # The widgets that the browser has.
    values: dict[str, object] = field(default_factory=dict)  # What each was last set or changed to.
    # By a text box's key: what takes its text.
    boxes: dict[str, Callable[[Any], object]] = field(default_factory=dict)
    taking: threading.RLock = field(default_factory=threading.RLock)  # The old run may be at it.

    def is_behind(self, key: str) -> bool:
        """Ask before this run's stamps are sent, which replace the echoed ones."""
        stamp = self.waiting.get(key)
        return st.session_state.get(stamp[0], 0) < stamp[1] if stamp else key in self.waiting

    def begin_run(self) -> None:
        context = get_script_run_ctx()
        reported = context.session_state.get_widget_states() if context else []
        self.drawn = {user_key_from_element_id(widget.id) for widget in reported}
        self.waiting = {key: stamp for key, stamp in self.waiting.items() if self.is_behind(key)}
        self.run += 1
        self.unstamped = []
        for key, take in list(self.boxes.items()):
            if key in self.drawn and key in st.session_state:
                self.hand_over(key, take)

    def hand_over(self, key: str, take: Callable[[Any], object]) -> None:
        """A widget's value, if it is the visitor's and is new."""
        with self.taking:
            value = st.session_state[key]
            # On a change of page, Streamlit also reports widgets that are as they were.
            if not self.is_behind(key) and value != self.values.get(key):
                self.touched.add(key)
                take(value)
                self.values[key] = value

    def put(self, key: str, value: object) -> None:
        """Have a widget show this value. One that is behind gets it again: a run may be cut off."""
        if key not in st.session_state:
            st.session_state[key] = value
            self.waiting.pop(key, None)
        elif st.session_state[key] != value or key in self.waiting:
            st.session_state[key] = value
            if key not in self.touched:  # The visitor may be moving it still.
                self.waiting[key] = None
                self.unstamped.append(key)
        elif key not in self.drawn:
            st.session_state[key] = value
        self.values[key] = value
        self.touched.discard(key)

    def stamp(self, place: str) -> None:
        """For the widgets that were set since the last stamp."""
        st.session_state[place] = self.run
        st.number_input("Run", key=place, step=1)
        self.waiting |= dict.fromkeys(self.unstamped, (place, self.run))
        self.unstamped = []


def echoes() -> Echoes:
    kept: Echoes = st.session_state.setdefault("echoes", Echoes())
    return kept
