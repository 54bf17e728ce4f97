"""The browser's side of a visit: its address, Back and Forward, and knowing a tab again.

Streamlit would add an entry to the browser's history for each change of the query, and two for each
page. So `assets/tab.js` writes the address, and says which tab this was before a refresh.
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
from nbviz.ui.state import session
from nbviz.ui.state.shelf import new_token
from nbviz.ui.state.visits import EXAMPLE, TOKEN, Lost, Visit

_SERVER = new_token()  # It begins each tab's name, so a tab from before a restart is known.


@dataclass
class _Tab:
    # New for each session, so that a duplicated tab goes its own way.
    name: str = field(default_factory=lambda: _SERVER + new_token())
    heard: str = ""  # The last arrival that was dealt with.
    runs: int = 0


class _Arrival(msgspec.Struct):
    """The browser is at `query`: after a refresh of the tab `earlier`, or by Back or Forward."""

    id: str
    to: str
    query: str
    earlier: str | None = None


def connect() -> None:
    """Follow the browser, and tell it the address of what is open. Call it first."""
    tab = _tab()
    message = st.session_state.get("tab link") or {}
    arrival = msgspec.convert(message["arrival"], _Arrival) if message.get("arrival") else None
    if arrival is not None and arrival.to == tab.name:
        if arrival.id != tab.heard:
            arrive(dict(parse_qsl(arrival.query, keep_blank_values=True)), arrival.earlier)
        tab.heard = arrival.id
    visit = session.visit()
    tab.runs += 1  # A page switch drops the query, so it is sent even if it has not changed.
    data: dict[str, Any] = {"key": visit.key, "query": urlencode(visit.link()), **vars(tab)}
    data["answer"] = message.get("question")
    keep()
    component = st.components.v2.component("nbviz_tab", js=_script())
    component(
        key="tab link", data=data, on_arrival_change=lambda: None, on_question_change=lambda: None
    )


def arrive(query: dict[str, str], earlier: str | None = None) -> None:
    visit = session.visit() if earlier is None else Visit.kept(earlier)
    key = query.get(TOKEN) or query.get(EXAMPLE)
    if earlier is None and key in visit.projects:
        visit.switch(key)  # Back goes to a page and a table. Undo goes to earlier settings.
    else:
        visit.follow(query)
    if earlier and not earlier.startswith(_SERVER):
        _tell_of_restart(visit)
    st.session_state["visit"] = visit


def _tell_of_restart(visit: Visit) -> None:
    if visit.lost:
        visit.lost = Lost(
            visit.lost.token,
            "nbviz was restarted. It keeps uploads only in memory, so your table and the work on "
            "it are no longer open. Upload the file or its saved project again.",
        )
    else:
        visit.told.append(
            "nbviz was restarted. This page is back as its address describes it, without its "
            "earlier steps. Any files or projects that you had open must be uploaded again."
        )


def keep() -> None:
    session.visit().keep(_tab().name)


def go_to(page: str) -> None:
    """Call it from the page, not from a callback."""
    # Any other query would be one more entry in the browser's history.
    st.switch_page(APP / "pages" / f"{page}.py", query_params=session.visit().link())


def _tab() -> _Tab:
    tab: _Tab = st.session_state.setdefault("tab", _Tab())
    return tab


@cache
def _script() -> str:
    assets = Path(__file__).parents[1] / "assets"
    return "".join((assets / name).read_text(encoding="utf-8") for name in ("clicks.js", "tab.js"))
