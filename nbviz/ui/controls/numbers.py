"""A box for a number. The browser's own would drop what it cannot read: 0,25 would be 25."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from nbviz.errors import InputError
from nbviz.project.typed import decimal_mark
from nbviz.table.typed import as_typed, typed_number
from nbviz.ui.state import session
from nbviz.wording import exact


@dataclass(frozen=True)
class Limits:
    low: float | None = None
    high: float | None = None
    percent: float | None = None  # What 1% stands for, if a percentage makes sense.

    def read(self, text: str, decimal: str) -> float:
        number = typed_number(text, decimal, self.percent)
        if self.low is not None and number < self.low:
            raise InputError(f"The least that it can be is {exact(self.low)}.")
        if self.high is not None and number > self.high:
            raise InputError(f"The most that it can be is {exact(self.high)}.")
        return number


def ask_number(
    label: str,
    key: str,
    value: float | None,
    on_change: Callable[[Any], object],
    /,
    *,
    min_value: float | None = None,
    max_value: float | None = None,
    optional: bool = False,
    percent: float | None = None,
    **options: Any,
) -> float | None:
    """Like `session.control`. What is refused stays in the box, and the page says why.

    An emptied box gives None if it is `optional`, and else goes back to `value`. `percent` is as
    in `typed_number`. Other options are those of `st.text_input`.
    """
    decimal = decimal_mark(session.current())
    refusal_key = _refusal_key(key)
    situation = (session.visit().key, value)  # A refusal is forgotten when this changes.

    def take(text: str) -> None:
        st.session_state.pop(refusal_key, None)
        if not text.strip():
            if optional:
                on_change(None)
            return
        try:
            number = Limits(min_value, max_value, percent).read(text, decimal)
        except InputError as problem:
            st.session_state[refusal_key] = (situation, text, problem.worded("page"))
        else:
            on_change(number)

    refused_in, text, why = st.session_state.get(refusal_key, (None, "", ""))
    if refused_in == situation:
        still = "It is not set." if value is None else f"It is still {exact(value)}."
        session.tell(f"{_without_markdown(label)}: {why} {still}")
    else:
        st.session_state.pop(refusal_key, None)
        text = "" if value is None else as_typed(value, decimal)
    session.control(st.text_input, label, key, text, take, autocomplete="off", **options)
    return value


def kept_number(
    label: str, choice: Any, default: float | None = None, /, **options: Any
) -> float | None:
    """Like `session.kept`."""
    return ask_number(label, *session.bound(choice, default, options), **options)


def is_refused(key: str) -> bool:
    """Whether a box that has been drawn shows a text that was not taken."""
    return _refusal_key(key) in st.session_state


def _refusal_key(key: str) -> str:
    return f"{key} refused"


def _without_markdown(label: str) -> str:
    return label.replace("\\", "").replace("\u2060", "")
