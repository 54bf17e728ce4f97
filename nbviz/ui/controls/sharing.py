"""The link that gives a copy of one's own work: making it, and withdrawing it."""

from urllib.parse import urlencode, urlsplit

import streamlit as st

from nbviz.ui.controls import blocks
from nbviz.ui.hosting import HOSTING, base_path, is_loopback
from nbviz.ui.state import session
from nbviz.wording import listed


def share_button() -> None:
    session.popover("Share link", "sharing", _fill, width="stretch")


def _fill() -> None:
    visit = session.visit()
    name, query = listed([visit.name]), visit.shared_link()
    with st.container(key="shared-link", width=440):
        if query is None:
            blocks.say(f"A link gives whoever opens it a copy of {name}, with all its rows.")
            st.button("Make a link", "make link", on_click=session.attempt, args=(visit.share,))
            return
        here = urlsplit(st.context.url or "")
        link = f"{here.scheme}://{here.netloc}{base_path()}/?{urlencode(query)}"
        st.code(link, None, wrap_lines=True)
        blocks.say(
            f"Whoever opens this link gets a copy of {name} as it was when you made the link, "
            "with all its rows. If you withdraw the link, copies that were already taken stay."
        )
        if is_loopback(here.hostname or ""):
            blocks.say("It works only on this computer. For others, use Save project.", "quiet")
        elif HOSTING.needs_key:
            blocks.say("They must have opened the guest's link first.", "quiet")
        st.button("Withdraw the link", "withdraw", on_click=session.attempt, args=(visit.withdraw,))
