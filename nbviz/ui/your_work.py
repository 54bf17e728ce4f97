"""The sidebar's choice of what is open: one's own work, an example, or a new upload."""

from datetime import timedelta, timezone
from functools import partial

import streamlit as st

from nbviz.errors import said_once
from nbviz.project.workspace import Workspace
from nbviz.storage.home import OWNER
from nbviz.storage.space import MAX_BYTES, Entry, size_in_words
from nbviz.table.examples import examples
from nbviz.ui.controls import blocks
from nbviz.ui.controls.sharing import share_button
from nbviz.ui.controls.uploader import uploader
from nbviz.ui.state import opening, session
from nbviz.wording import counted, listed, shortened

_BOX, _FORGETTING = "your work", "forgetting"
_WIDTH, _UNSCROLLED, _LONGEST_NAME = 560, 6, 120


def controls(work: Workspace) -> None:
    visit = session.visit()
    is_example = visit.kept.is_example
    with st.container(horizontal=True, wrap=False, gap="xsmall", key="own-work"):
        session.popover("Your work", _BOX, _fill, width="stretch")
        if visit.space_name and not is_example:
            share_button()
    if not is_example:
        blocks.say(shortened(visit.name, 50), "heading")
    titles = {name: example.title for name, example in examples().items()}
    with st.container(horizontal=True, wrap=False, gap="xsmall", key="source"):
        session.control(
            st.selectbox, "Example", "example", visit.key if is_example else None, _open_example,
            options=list(titles), format_func=titles.__getitem__, index=None,
            placeholder="An example", label_visibility="collapsed",
        )  # fmt: skip
        uploader("Your own table, model or project", "upload", opening.open_file, labelled=False)
    if work.parsed.saved and work.table is None and not work.model.statistics.stated:
        uploader("Add the model's table", "model table", opening.add_table, role="table")
    if work.example is None and work.notes:
        blocks.say(f"The Data page has {counted(len(said_once(work.notes)), 'note')}.", "quiet")


def _open_example(name: str | None) -> None:
    if name:
        opening.switch(name)


def _fill() -> None:
    visit = session.visit()
    entries, sizes = visit.space.entries(), visit.space.sizes()
    own = [key for key in entries if key not in examples()]
    changed_examples = [key for key in entries if key in examples()]
    with st.container(key="kept-work", width=_WIDTH):
        if not entries:
            blocks.say(
                "Upload a table (CSV or other delimited text, Excel, OpenDocument, Parquet, ARFF "
                "or JSON), a saved model or a project. It will be listed here, with every step "
                "that you take on it."
            )
        else:
            many = len(entries) > _UNSCROLLED
            with st.container(height=340 if many else "content", border=False, gap="xsmall"):
                for key in own:
                    _line(key, entries[key], sizes.get(key, 0))
                if changed_examples:
                    blocks.say("Examples that you have changed", "quiet")
                for key in changed_examples:
                    _line(key, entries[key], sizes.get(key, 0))
        blocks.say(_where(), "quiet")


def _line(key: str, entry: Entry, size: int) -> None:
    visit = session.visit()
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        if st.session_state.get(_FORGETTING) == key:
            slides = [] if key in examples() else visit.slides_of(key)
            parts = (
                f"steps, files and {counted(len(slides), 'slide')}" if slides else "steps and files"
            )
            blocks.say(f"Delete {listed([entry.name])}, with its {parts}, for good?")
            st.button("Delete", f"delete.{key}", on_click=_forget, args=(key,), type="primary")
            st.button("Keep it", f"spare.{key}", on_click=_ask_to_forget, args=(None,))
            return
        session.control(
            st.text_input, "Name", f"name.{key}", entry.name,
            partial(_rename, key), label_visibility="collapsed", width=215, max_chars=_LONGEST_NAME,
        )  # fmt: skip
        shared = ", shared" if visit.space.sharing(key) else ""
        blocks.say(f"{_when(entry)}, {size_in_words(size)}{shared}", "quiet")
        is_open = key == visit.key
        st.button(
            "In use" if is_open else "Open", f"open.{key}", on_click=_open, args=(key,),
            type="tertiary", disabled=is_open,
        )  # fmt: skip
        st.button("Forget", f"forget.{key}", on_click=_ask_to_forget, args=(key,), type="tertiary")


def _when(entry: Entry) -> str:
    """By the browser's clock."""
    local = entry.changed.astimezone(timezone(-timedelta(minutes=st.context.timezone_offset or 0)))
    return f"{local.day} {local:%b %Y, %H:%M}"


def _where() -> str:
    visit = session.visit()
    folder, size = visit.space.folder, size_in_words(visit.space.size)
    if not visit.space_name:
        return "This browser sent no cookie, so your work lasts only until you leave this page."
    if folder.path is None:
        return f"Your work is in memory only ({size}), and ends when nbviz stops."
    who = (
        "The link that nbviz prints opens it in any browser."
        if visit.space_name == OWNER
        else "Only this browser can open it. Save your projects before you clear its cookies."
    )
    return f"Kept in {folder.path}: {size} of at most {size_in_words(MAX_BYTES)}. {who}"


def _open(key: str) -> None:
    opening.switch(key)
    st.session_state[_BOX] = False


def _rename(key: str, name: str) -> None:
    space, name = session.visit().space, name.strip()
    entry = space.entry(key)
    if entry and name not in ("", entry.name):
        session.attempt(space.rename, key, space.unused_name(name))


def _ask_to_forget(key: str | None) -> None:
    st.session_state[_FORGETTING] = key


def _forget(key: str) -> None:
    _ask_to_forget(None)
    session.attempt(session.visit().forget, key)
