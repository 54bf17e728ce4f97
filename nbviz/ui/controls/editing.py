"""A table whose edits go straight to the model."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from nbviz.errors import InputError
from nbviz.project.typed import decimal_mark
from nbviz.table.typed import as_typed
from nbviz.ui.controls import blocks
from nbviz.ui.controls.numbers import Limits
from nbviz.ui.state import session

ROW_HEIGHT = 32

Edits = dict[int, dict[str, Any]]  # By the row's position, then by column.


def edit(
    name: str,
    shown: pd.DataFrame,
    on_edit: Callable[[Edits], object],
    most_rows: int = 14,
    numbers: Mapping[str, Limits] | None = None,
    **options: Any,
) -> None:
    """The columns in `numbers` are typed as text, and `on_edit` gets them as numbers.

    Their `column_config`, if any, is a title. One that cannot be read stays, and the page says why.
    """
    limits = numbers or {}
    decimal = decimal_mark(session.current())
    # A new key drops the editor's own record of edits, which the model may have refused.
    count = st.session_state.get(f"{name} edited", 0)
    key = f"{name}.{count}"

    def read_edits() -> Edits:
        edited = st.session_state[key]["edited_rows"] if key in st.session_state else {}
        edits = {int(at): dict(cells) for at, cells in edited.items()}
        for cells in edits.values():
            for column in cells.keys() & limits.keys():
                cells[column] = limits[column].read(cells[column] or "", decimal)
        return edits

    def apply() -> None:
        try:
            edits = read_edits()
        except InputError:
            return  # It is told below, for as long as it stands.
        st.session_state[f"{name} edited"] = count + 1
        on_edit(edits)

    try:
        read_edits()
    except InputError as problem:
        session.tell(f"{problem.worded('page')} The table's edits are not used until it is mended.")
    config = dict(options.pop("column_config", {}))
    titles = {column: title for column, title in config.items() if isinstance(title, str)}
    blocks.grid_shown(shown.rename(columns=titles), name)
    shown = shown.copy()
    for column in limits:
        shown[column] = [as_typed(value, decimal) for value in shown[column]]
        config[column] = st.column_config.TextColumn(
            config.get(column), alignment="right", required=True
        )
    height = ROW_HEIGHT * min(len(shown), most_rows) + 36
    st.data_editor(
        shown, key=key, on_change=apply, hide_index=True, row_height=ROW_HEIGHT, height=height,
        column_config=config, **options,
    )  # fmt: skip
