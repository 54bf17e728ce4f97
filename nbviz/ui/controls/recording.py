"""The view on screen as a value, put together from what blocks.py and charts.py draw of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from itertools import count, groupby
from typing import Any, NamedTuple, TypeVar

import streamlit as st
from markupsafe import Markup

from nbviz.markup import fragments
from nbviz.markup.view import Beside, Block, Chart, Drawing, Part, Sheet, View

KEEP = "keep view"  # The button's key.

Path = tuple[int, ...]  # A place on the page. Paths sort in reading order.
Named = TypeVar("Named", Sheet, Drawing)


class _Place(NamedTuple):
    path: Path
    column: Path  # The outermost one around it, if any.
    is_folded: bool


@dataclass
class Recording:
    answers: list[tuple[_Place, View]] = field(default_factory=list)
    parts: list[tuple[_Place, Part]] = field(default_factory=list)

    def view(self) -> View | None:
        """The first answer leads. A page that only says why it cannot apply has no view."""
        answers = sorted(self.answers, key=lambda pair: pair[0].path)
        if not answers:
            return None
        later = [(place, fragments.answer(own.headline, own.detail)) for place, own in answers[1:]]
        parts = sorted([*later, *self.parts], key=lambda pair: pair[0].path)
        blocks: list[Block] = []
        for _, row in groupby(parts, lambda pair: pair[0].column[:-1]):
            grouped = groupby(row, lambda pair: pair[0].column)
            columns = [[part for _, part in column] for _, column in grouped]
            blocks += [Beside(columns)] if len(columns) > 1 else columns[0]
        return replace(answers[0][1], blocks=blocks)


# A run that was cut off may still be drawing on its own thread, so this is no part of the session.
_NOW: ContextVar[Recording | None] = ContextVar("recording", default=None)


@contextmanager
def recorded() -> Iterator[Recording]:
    token = _NOW.set(recording := Recording())
    try:
        yield recording
    finally:
        _NOW.reset(token)


@contextmanager
def left_out() -> Iterator[None]:
    """For what is drawn on the page and is no part of its view."""
    with recorded():
        yield


def is_to_be_kept() -> bool:
    """Whether this run keeps its view. What a page would fill in later, it must draw at once."""
    return bool(st.session_state.get(KEEP))


def answer(headline: str, detail: str = "") -> None:
    if (recording := _NOW.get()) and (place := _place()) and not place.is_folded:
        recording.answers.append((place, View(headline, detail)))


def add(part: Markup | Chart) -> None:
    """Call it where the part is drawn. Of the details that fold away, only charts count."""
    recording, place = _NOW.get(), _place()
    if recording and place and (isinstance(part, Chart) or not place.is_folded):
        recording.parts.append((place, part))


def add_named(figure: Named) -> Named:
    """It gets a number if its name is taken."""
    if (recording := _NOW.get()) and (place := _place()) and not place.is_folded:
        taken = {part.name for _, part in recording.parts if not isinstance(part, Markup)}
        names = (f"{figure.name}-{n}" if n > 1 else figure.name for n in count(1))
        figure = replace(figure, name=next(name for name in names if name not in taken))
        recording.parts.append((place, figure))
    return figure


def _place() -> _Place | None:
    """Where the next element goes, unless that is the sidebar, a popover or a dialog.

    Pages fill their containers out of order, and Streamlit has no public way to ask.
    """
    here: Any = st._main._active_dg
    kinds = set(here._ancestor_block_types)
    if here._cursor is None or here._root_container or kinds & {"popover", "dialog"}:
        return None
    columns = [own._cursor.parent_path for own in here._ancestors if own._block_type == "column"]
    return _Place(
        tuple(here._cursor.delta_path), columns[-1] if columns else (), "expandable" in kinds
    )
