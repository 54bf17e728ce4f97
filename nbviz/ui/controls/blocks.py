"""Text on a page. Streamlit runs Markdown in most places, so users' text goes through here."""

import re
from collections.abc import Iterable, Sequence

import streamlit as st

from nbviz.errors import Note, said_once
from nbviz.markup import fragments

MAX_NOTES = 50

# An underscore inside a word is never emphasis, and a screen reader would read its backslash out.
_PUNCTUATION = re.compile(r"(?!(?<=[^\W_])_[^\W_])[!-/:-@\[-`{-~]")
# Links, arrows, emoji and icons are found after backslashes are read; a word joiner splits them.
_STILL_SPECIAL = re.compile(r"(?<=[<>~-])(?=[=>-])|(?<=[:@])(?=\S)|(?<=www)(?=\.)", re.IGNORECASE)


def literal(text: object) -> str:
    """Users' text for the label of a widget, a button or an expander."""
    split = _STILL_SPECIAL.sub("\u2060", " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", split)


def answer(headline: str, detail: str = "") -> None:
    st.html(fragments.answer(headline, detail))


def say(text: str, style: str = "plain") -> None:
    """`style` is plain, quiet, heading, notice or problem."""
    st.html(fragments.paragraph(text, style))


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    st.html(fragments.table(header, rows))


def notes(all_notes: Sequence[Note]) -> None:
    distinct = said_once(all_notes)
    lines = [note.worded("page") for note in distinct[:MAX_NOTES]]
    if len(distinct) > MAX_NOTES:
        lines.append(f"And {len(distinct) - MAX_NOTES:,} more.")
    if lines:
        st.html(fragments.bullets(lines))
