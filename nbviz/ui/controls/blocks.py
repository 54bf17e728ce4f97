"""Text on a page. Streamlit runs Markdown in most places, so users' text goes through here.

What is drawn here is part of the view, which can be kept and downloaded. A hint is not.
"""

import re
from collections.abc import Callable, Iterable, Sequence

import pandas as pd
import streamlit as st
from markupsafe import Markup

from nbviz.errors import Note, said_once
from nbviz.markup import fragments
from nbviz.markup.view import Beside, Block, Chart, Drawing, Sheet
from nbviz.ui.controls import recording
from nbviz.ui.controls.charts import chart
from nbviz.wording import number

MAX_NOTES, MAX_GRID_ROWS = 50, 20

# An underscore inside a word is never emphasis, and a screen reader would read its backslash out.
_PUNCTUATION = re.compile(r"(?!(?<=[^\W_])_[^\W_])[!-/:-@\[-`{-~]")
# Links, arrows, emoji and icons are found after backslashes are read; a word joiner splits them.
_STILL_SPECIAL = re.compile(r"(?<=[<>~-])(?=[=>-])|(?<=[:@])(?=\S)|(?<=www)(?=\.)", re.IGNORECASE)


def literal(text: object) -> str:
    """Users' text for the label of a widget, a button or an expander."""
    split = _STILL_SPECIAL.sub("\u2060", " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", split)


def answer(headline: str, detail: str = "") -> None:
    recording.answer(headline, detail)
    st.html(fragments.answer(headline, detail))


def words(html: Markup) -> None:
    recording.add(html)
    st.html(html)


def say(text: str, style: str = "plain", on_a_slide: str | None = None) -> None:
    """`style` is plain, quiet, heading, notice or problem. A slide may get other words, or none."""
    if kept := (text if on_a_slide is None else on_a_slide):
        recording.add(fragments.paragraph(kept, style))
    st.html(fragments.paragraph(text, style))


def hint(text: str, style: str = "quiet") -> None:
    """How to work the page, which would mean nothing on a slide."""
    say(text, style, on_a_slide="")


def sheet(html: Markup, name: str, numbers: Callable[[], pd.DataFrame] | None = None) -> None:
    """A figure in HTML. `name` names its downloads; without `numbers`, its CSV has its cells."""
    named = recording.add_named(Sheet(name, html, numbers))
    st.html(Markup('<div data-figure="{}">{}</div>').format(named.name, html))


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    sheet(fragments.table(header, rows), "table")


def grid_shown(frame: pd.DataFrame, name: str) -> None:
    """Call it beside one of Streamlit's own grids, if that is part of the view."""

    def written(cell: object) -> object:
        if isinstance(cell, bool):
            return "yes" if cell else "no"
        return number(cell) if isinstance(cell, float) else "" if cell is None else cell

    cells = ([*map(written, row)] for row in frame.head(MAX_GRID_ROWS).itertuples(index=False))
    html = fragments.table([*frame.columns], cells)
    if len(frame) > MAX_GRID_ROWS:
        html += fragments.paragraph(f"And {len(frame) - MAX_GRID_ROWS:,} more.", "quiet")
    recording.add_named(Sheet(name, html, lambda: frame))


def draw(blocks: Iterable[Block]) -> None:
    """Those of a `View`. A drawing needs its own component, which the page mounts."""
    for block in blocks:
        if isinstance(block, Beside):
            places = st.columns(len(block.columns), gap="large")
            for place, column in zip(places, block.columns, strict=True):
                with place:
                    draw(column)
        elif isinstance(block, Chart):
            chart(block.figure, block.name, block.numbers)
        elif isinstance(block, Sheet):
            sheet(block.html, block.name, block.numbers)
        elif isinstance(block, Drawing):
            recording.add_named(block)
        else:
            words(block)


def notes(all_notes: Sequence[Note]) -> None:
    distinct = said_once(all_notes)
    lines = [note.worded("page") for note in distinct[:MAX_NOTES]]
    if len(distinct) > MAX_NOTES:
        lines.append(f"And {len(distinct) - MAX_NOTES:,} more.")
    if lines:
        words(fragments.bullets(lines))
