"""What every file other than the training table gets: matching its columns, and how it is read."""

from functools import partial
from typing import Any

import streamlit as st

from nbviz.errors import InputError
from nbviz.project.choices import Compare, NewRows
from nbviz.ui.controls import blocks
from nbviz.ui.controls.read_options import ask_read_options
from nbviz.ui.state import session
from nbviz.views.new_rows import OtherFile
from nbviz.wording import counted, shortened

MOST_MATCHES = 24


def lacks_features(other: OtherFile) -> bool:
    """Whether a feature is absent or matched by hand. A file to score need not have the target."""
    return bool(_unmatched(other).keys() & set(other.work.model.inputs))


def ask_columns(key: str, other: OtherFile, choices: NewRows | Compare) -> None:
    """A choice beside each absent column, among those of the file that the model does not know."""

    def match(name: str, column: str | None) -> None:
        others = {meant: matched for meant, matched in choices.columns.items() if meant != name}
        choices.columns = others if column is None else others | {name: column}

    unmatched = _unmatched(other)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name, options in list(unmatched.items())[:MOST_MATCHES]:
            chosen = choices.columns.get(name)
            session.control(
                st.selectbox, blocks.literal(f"Column for {shortened(name, 30)}"),
                f"{key}.column.{name}", chosen if chosen in options else None, partial(match, name),
                options=options, index=None, placeholder="absent: choose a column", width=230,
            )  # fmt: skip
    if len(unmatched) > MOST_MATCHES:
        more = counted(len(unmatched) - MOST_MATCHES, "more column is", "more columns are")
        blocks.say(f"{more} absent. Rename those in the file.", "quiet")


def ask_reading(key: str, other: OtherFile, choices: NewRows | Compare) -> None:
    def reread(read: dict[str, Any]) -> None:
        choices.read = read

    try:
        table = other.table()
    except InputError:
        table = None
    ask_read_options(f"{key}.read", table, choices.read, reread)


def _unmatched(other: OtherFile) -> dict[str, list[str]]:
    try:
        return other.unmatched()
    except InputError:  # The page says why the file cannot be read.
        return {}
