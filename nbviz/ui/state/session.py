"""The visitor's project, the model that it gives, and widgets that show and change its choices."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from nbviz.errors import InputError
from nbviz.project.choices import Pages
from nbviz.project.project import Project
from nbviz.project.workspace import Workspace, build
from nbviz.ui.state.echoes import echoes
from nbviz.ui.state.visits import Visit
from nbviz.wording import apart

_LETTER = 9  # Pixels.
_PAGE_OF = {type(getattr(Pages(), page)): page for page in Pages.__struct_fields__}


def visit() -> Visit:
    if "visit" not in st.session_state:
        first = _new_visit()
        first.follow(st.query_params.to_dict())
        st.session_state["visit"] = first
    kept_visit: Visit = st.session_state["visit"]
    return kept_visit


def go_back(query: Mapping[str, str]) -> None:
    """To where the browser says that it is. A new session starts there."""
    arriving = st.session_state.get("visit") or _new_visit()
    arriving.go_back(query)
    st.session_state["visit"] = arriving


def _new_visit() -> Visit:
    return Visit(str(st.user.get("space") or ""))  # As ui/gate.py has named it.


def project() -> Project:
    return visit().project


def current() -> Workspace:
    """The work that the visitor's choices give now. Every page starts here."""
    return replace(build(project()), waiting=partial(st.spinner, show_time=True))


def tell(message: str) -> None:
    """Have a problem shown at the top of the page, once."""
    visit().told.append(message)


def attempt(action: Callable[..., object], *arguments: object) -> None:
    """For a button's callback. If the action is refused, the page says why."""
    try:
        action(*arguments)
    except InputError as problem:
        tell(problem.worded("page"))


def control(
    widget: Callable[..., Any],
    label: str,
    key: str,
    value: Any,
    on_change: Callable[[Any], object],
    /,
    **options: Any,
) -> Any:
    """A widget that shows `value`, and hands a new one to `on_change` before the next run.

    `st.number_input` is for whole numbers that are stepped through: controls/numbers.py has the
    box for all others. Emptied, it goes back to `value`, unless it is given `value=None`.
    """
    needs_a_value = widget == st.number_input and "value" not in options
    if needs_a_value:
        options["value"] = None  # Or else Streamlit would take an empty box for its minimum.
    if widget == st.selectbox and isinstance(width := options.get("width"), int):
        # A narrow box would show only the beginning, which long names often share.
        texts = [*map(options.get("format_func", str), options["options"])]
        short = dict(zip(options["options"], apart(texts, width // _LETTER + 2), strict=True))
        options["format_func"] = lambda option: short.get(option, option)

    def take(new: Any) -> None:
        acceptable = not needs_a_value if new is None else _fits(new, options)
        if acceptable:
            on_change(new)

    echoes().put(key, value)
    if widget == st.text_input:
        echoes().boxes[key] = take
    else:
        echoes().boxes.pop(key, None)  # A column's box changes with its kind.
    return widget(label, key=key, on_change=lambda: echoes().hand_over(key, take), **options)


def kept(
    widget: Callable[..., Any], label: str, choice: Any, default: Any = None, /, **options: Any
) -> Any:
    """A widget for a field of a page's choices, such as `Regions.points`.

    While that is None or no longer fits, it shows `default`, or else the field's own.
    """
    return control(widget, label, *bound(choice, default, options), **options)


def bound(
    choice: Any, default: Any, options: dict[str, Any]
) -> tuple[str, Any, Callable[[Any], object]]:
    """For a field of a page's choices: its widget's key, its value, and what keeps a new one."""
    owner, name = choice.__objclass__, choice.__name__
    page = _PAGE_OF[owner]
    choices = getattr(project().pages, page)
    value = getattr(choices, name)
    if value is None or not _fits(value, options):
        value = getattr(owner(), name) if default is None else default
    return f"{page}.{name}", value, partial(setattr, choices, name)


def popover(label: str, key: str, fill: Callable[[], object], **options: Any) -> None:
    """Filled only while it is open. Shut, the browser would miss its widgets' new values."""
    box = st.popover(label, key=key, on_change="rerun", **options)
    if box.open:
        with box:
            fill()


def view(page: str, views: Iterable[str], label: str = "View") -> str:
    """The switch between a page's views. The first is the default."""
    names, chosen = list(views), project().views
    shown = chosen[page] if chosen.get(page) in names else names[0]
    control(
        st.segmented_control, label, f"{page}.view", shown, partial(chosen.__setitem__, page),
        options=names, required=True, label_visibility="collapsed",
    )  # fmt: skip
    return shown


def _fits(value: Any, options: dict[str, Any]) -> bool:
    choices: Sequence[Any] | None = options.get("options")
    if choices is not None and not options.get("accept_new_options"):
        picked = value if isinstance(value, list) else [value]
        return all(item in choices for item in picked)
    low, high = options.get("min_value"), options.get("max_value")
    return bool((low is None or low <= value) and (high is None or value <= high))
