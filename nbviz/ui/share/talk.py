"""The talk: its slides to order, retitle and annotate, and the stage that plays them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

import streamlit as st
from msgspec.structs import replace

from nbviz.errors import InputError
from nbviz.markup.slides import Slide
from nbviz.project.talk import Item, Origin
from nbviz.project.workspace import Workspace
from nbviz.report.talk import empty_stage, render, slide_html
from nbviz.storage.folder import new_key
from nbviz.ui.controls import blocks
from nbviz.ui.state import browser, history, session
from nbviz.views.lecture import ready_talk
from nbviz.wording import counted, listed, shortened

LONGEST_TITLE, LONGEST_NOTE = 200, 1000  # In characters, so that a slide holds them.
_SLIDES = "stage-slides"
_GOING_BACK = "Its model comes back as a step, and that page's choices are set as they were."


@dataclass
class _Place:
    """Where this tab is in the talk."""

    at: int = 0
    asked: int = 0  # How often the stage has been sent somewhere.
    removed: list[tuple[int, Item]] = field(default_factory=list)

    def go(self, at: int) -> None:
        self.at, self.asked = at, self.asked + 1


@dataclass(frozen=True)
class _Editor:
    items: list[Item]  # As they are on screen.
    is_kept: bool  # Or else they are the ready talk, which is kept with the first change.
    place: _Place

    def change(self, edit: Callable[[list[Item]], object]) -> None:
        """`edit` changes the list in place."""

        def edited(kept: list[Item]) -> list[Item]:
            items = kept if kept or self.is_kept else [*self.items]
            edit(items)
            return items

        session.attempt(session.visit().space.talk.change, edited)

    def act_on(self, item: Item, edit: Callable[[list[Item], int], object]) -> None:
        """Another tab may have moved the slide, or removed it."""

        def found(items: list[Item]) -> None:
            names = [each.id for each in items]
            if item.id not in names:
                raise InputError("That slide was removed in another tab.")
            edit(items, names.index(item.id))

        self.change(found)

    def write(self, item: Item, part: str, text: str) -> None:
        def written(items: list[Item], at: int) -> None:
            items[at] = replace(items[at], slide=replace(items[at].slide, **{part: text}))

        self.act_on(item, written)

    def move(self, item: Item, step: int) -> None:
        def moved(items: list[Item], at: int) -> None:
            self.place.go(min(max(at + step, 0), len(items) - 1))
            items.insert(self.place.at, items.pop(at))

        self.act_on(item, moved)

    def remove(self, item: Item) -> None:
        def removed(items: list[Item], at: int) -> None:
            self.place.removed.append((at, items.pop(at)))
            self.place.go(at)

        self.act_on(item, removed)

    def insert(self, at: int, new: list[Item]) -> None:
        self.change(lambda items: items.__setitem__(slice(at, at), new))
        self.place.go(at)

    def bring_back(self) -> None:
        if self.place.removed:
            at, item = self.place.removed.pop()
            # After the last slide went, the ready talk took its place on screen.
            _Editor([], True, self.place).insert(at, [item])


def show(work: Workspace) -> None:
    visit, place = session.visit(), st.session_state.setdefault("talk place", _Place())
    try:
        kept = visit.space.talk.items()
    except InputError as problem:
        blocks.say(problem.worded("page"), "problem")
        st.button("Delete it, and start a new talk", on_click=visit.space.talk.discard)
        return
    items = kept or _ready(work)
    editor = _Editor(items, bool(kept), place)
    place.at = min(place.at, len(items) - 1)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        blocks.answer(*_summary(editor))
        st.download_button(
            "Download the talk", lambda: render([item.slide for item in items]), "talk.html",
            "text/html", type="primary", on_click="ignore",
            help="One HTML file that works offline, and prints a slide to a page. It holds no rows "
            "but those shown. A live panel lists its features' categories, even rare ones.",
        )  # fmt: skip
    listing, stage = st.columns([2, 5], gap="medium")
    with listing:
        _list(editor)
        _offer_more(work, editor)
    with stage:
        _stage(editor)
        _edit(editor, items[place.at])


def _ready(work: Workspace) -> list[Item]:
    visit = session.visit()
    slides = enumerate(ready_talk(work, visit.name))
    return [Item(f"{visit.key}_{at}", slide, works=[visit.key]) for at, slide in slides]


def _summary(editor: _Editor) -> tuple[str, str]:
    slides = counted(len(editor.items), "slide")
    if editor.is_kept:
        return f"Your talk has {slides}", "“Keep this view” adds to it, from any page and table."
    return (
        f"A ready talk in {slides}",
        "Edit it, or start your own with “Keep this view” on any page.",
    )


def _list(editor: _Editor) -> None:
    with st.container(key="talk-list"):
        for at, item in enumerate(editor.items):
            st.button(
                blocks.literal(f"{at + 1}. {shortened(item.slide.title, 80) or '(no title)'}"),
                f"slide.{item.id}", on_click=editor.place.go, args=(at,), width="stretch",
                type="primary" if at == editor.place.at else "tertiary",
            )  # fmt: skip


def _offer_more(work: Workspace, editor: _Editor) -> None:
    after = editor.place.at + 1

    def add_text() -> None:
        editor.insert(after, [Item(new_key(), Slide("A new slide"), works=[session.visit().key])])

    def add_ready() -> None:
        ready = [replace(item, id=new_key()) for item in _ready(session.current())]
        editor.insert(len(editor.items), ready)

    with st.container(horizontal=True, gap="xsmall"):
        st.button("Add text", on_click=add_text, help="A slide of plain text, after this one")
        if editor.is_kept:
            st.button("Add the ready talk", on_click=add_ready, help="On the table that is open")
        if editor.place.removed:
            st.button("Undo removal", on_click=editor.bring_back, icon=":material/undo:")


def _stage(editor: _Editor) -> None:
    place = editor.place

    def follow() -> None:
        moved = st.session_state[_SLIDES].get("moved")
        if moved and moved["asked"] == place.asked:
            place.at = max(int(moved["at"]), 0)

    mount = st.components.v2.component(
        "nbviz_stage", html='<div class="nb-stage"></div>', js=_script(), isolate_styles=False
    )
    mount(key="stage-page", data={"page": empty_stage()})
    slides = [slide_html(item.slide) for item in editor.items]
    data = {"slides": slides, "at": place.at, "asked": place.asked}
    mount(key=_SLIDES, data=data, on_moved_change=follow)


def _edit(editor: _Editor, item: Item) -> None:
    at, slide = editor.place.at, item.slide

    def ask(widget: Callable[..., object], label: str, part: str, **options: object) -> None:
        session.control(
            widget, label, f"slide.{item.id}.{part}", getattr(slide, part),
            partial(editor.write, item, part), placeholder=label, label_visibility="collapsed",
            **options,
        )  # fmt: skip

    with st.container(horizontal=True, gap="xsmall", wrap=False):
        ask(st.text_input, "Title", "title", max_chars=max(LONGEST_TITLE, len(slide.title)))
        st.button("Move up", on_click=editor.move, args=(item, -1), disabled=at == 0)
        is_last = at == len(editor.items) - 1
        st.button("Move down", on_click=editor.move, args=(item, 1), disabled=is_last)
        st.button("Remove", on_click=editor.remove, args=(item,))
        if item.origin and st.button("Go to this view", help=_GOING_BACK):
            _go_back(item.works, item.origin, slide.title)
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        if slide.rows:
            ask(st.text_area, "Sentence under the title", "sentence", height=68)
        label = "Your note on this slide" if slide.rows else "Text"
        ask(st.text_area, label, "note", max_chars=max(LONGEST_NOTE, len(slide.note)), height=68)


def _go_back(works: list[str], origin: Origin, title: str) -> None:
    """The model comes back as a new step, which can be undone."""
    visit = session.visit()
    if visit.key not in works:
        visit.switch(works[-1])
    label = f"Went back to the slide {listed([shortened(title, 40)])}"
    if visit.key in works and history.take(label, origin.recipe):
        project = visit.project
        origin.laid_over(project.pages)
        project.views[origin.page] = origin.view or ""
        browser.go_to(origin.page)


@cache
def _script() -> str:
    return (Path(__file__).parents[1] / "assets" / "stage.js").read_text(encoding="utf-8")
