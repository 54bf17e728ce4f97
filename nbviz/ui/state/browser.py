"""The browser's side of a visit: its address, Back and Forward, and coming back after a restart.

Streamlit would add an entry to the browser's history for each change of the query, and two for each
page. So `assets/tab.js` writes the address, and says where the browser is when it has moved.
`assets/clicks.js` holds a click back until the server has what was typed before it.
"""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode

import msgspec
import streamlit as st

from nbviz.places import APP
from nbviz.storage.folder import new_key
from nbviz.ui.state import session
from nbviz.ui.state.echoes import echoes


@dataclass
class _Tab:
    # A page that outlived its session sends the query that it was first loaded with. So the new
    # session opens nothing until it has heard where the browser is now.
    waiting: bool
    name: str = field(default_factory=new_key)  # New for each session.
    heard: str = ""  # The last arrival that was dealt with.
    runs: int = 0


class _Arrival(msgspec.Struct):
    """The browser is at `query`: by Back or Forward, or as it connects to a new session."""

    id: str
    to: str
    query: str


def connect() -> bool:
    """Follow the browser, keep what has changed, and tell it the address of what is open.

    Call it first. Until it returns True, there is nothing to show.
    """
    tab: _Tab = st.session_state.setdefault("tab", _Tab(waiting=bool(echoes().drawn)))
    message = st.session_state.get("tab link") or {}
    arrival = msgspec.convert(message["arrival"], _Arrival) if message.get("arrival") else None
    if arrival is not None and arrival.to == tab.name and arrival.id != tab.heard:
        session.go_back(dict(parse_qsl(arrival.query, keep_blank_values=True)))
        tab.heard, tab.waiting = arrival.id, False
    tab.runs += 1  # A page switch drops the query, so it is sent even if it has not changed.
    data: dict[str, Any] = {"answer": message.get("question"), **vars(tab)}
    if not tab.waiting:
        visit = session.visit()
        visit.catch_up()
        data |= {"key": visit.key, "query": urlencode(visit.link())}
    component = st.components.v2.component("nbviz_tab", js=_script())
    component(
        key="tab link", data=data, on_arrival_change=lambda: None, on_question_change=lambda: None
    )
    return not tab.waiting


def go_to(page: str) -> None:
    """Call it from the page, not from a callback."""
    # Any other query would be one more entry in the browser's history.
    st.switch_page(APP / "pages" / f"{page}.py", query_params=session.visit().link())


@cache
def _script() -> str:
    assets = Path(__file__).parents[1] / "assets"
    return "".join((assets / name).read_text(encoding="utf-8") for name in ("clicks.js", "tab.js"))
