"""What every view offers: to keep it for the talk, and to download its figures."""

from functools import cache
from pathlib import Path
from typing import Any, get_args

import streamlit as st
from markupsafe import Markup

from nbviz.errors import InputError
from nbviz.markup.charting import numbers_csv, script
from nbviz.markup.slides import Slide, numbers_of
from nbviz.markup.view import Chart, Figure, Sheet, View
from nbviz.project.talk import Item, Origin, Page
from nbviz.storage.folder import new_key
from nbviz.ui.controls import recording
from nbviz.ui.state import session

_DRAWN_IN = {"panel": ".nb-panel-sheet", "profiles": ".nb-profiles", "editor": ".nb-editor"}


def offer(view: View | None, title: str) -> None:
    """Call it once the page is drawn, so that a click keeps what this very run shows."""
    page = next((page for page in get_args(Page) if page == title.lower()), None)
    if view is None or page is None:
        return
    label, icon = "Keep this view", ":material/bookmark_add:"
    if recording.is_to_be_kept():
        try:
            label, icon = f"Kept as slide {_keep(view, page)}", ":material/check:"
        except InputError as problem:
            session.tell(f"This view was not kept. {problem.worded('page')}")
    st.button(label, recording.KEEP, icon=icon, type="tertiary")
    parts = (part for part in view.parts() if not isinstance(part, Markup))
    if figures := [part for part in parts if isinstance(part, Sheet) or part.numbers is not None]:
        session.popover(
            "Download", "download view", lambda: _list(figures),
            icon=":material/download:", type="tertiary",
        )  # fmt: skip


def _keep(view: View, page: Page) -> int:
    """It gives the slide's number. A second click on the same view adds nothing."""
    visit = session.visit()
    project = visit.project
    origin = Origin.of(page, project.recipe, project.pages, project.views.get(page))
    item = Item(new_key(), Slide.of(view, visit.name), origin, [visit.key])

    def added(items: list[Item]) -> list[Item]:
        return items if items and items[-1].slide == item.slide else [*items, item]

    return len(visit.space.talk.change(added))


def _list(figures: list[Figure]) -> None:
    component = st.components.v2.component(
        "nbviz_figures", html='<div class="nb-figures"></div>', js=_script(), isolate_styles=False
    )
    component(key="figures", data={"figures": [*map(_entry, figures)]})


def _entry(figure: Figure) -> dict[str, Any]:
    entry = {
        "title": figure.name.replace("-", " ").replace("_", " ").capitalize(),
        "file": f"{session.project().stem}-{figure.name}",
        "csv": numbers_csv(numbers_of(figure)).decode(errors="replace"),
    }
    if isinstance(figure, Sheet):
        return entry | {"html": str(figure.html)}
    if isinstance(figure, Chart):
        selector = f".st-key-chart-box-{figure.name} .js-plotly-plot"
        return entry | {"selector": selector, "isChart": True}
    return entry | {"selector": _DRAWN_IN[figure.script]}


@cache
def _script() -> str:
    pictures = Path(__file__).with_name("assets") / "pictures.js"
    return script("downloads") + pictures.read_text(encoding="utf-8")
