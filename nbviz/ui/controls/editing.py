"""A table whose edits go straight to the model."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

ROW_HEIGHT = 32

Edits = dict[int, dict[str, Any]]  # By the row's position, then by column.


def edit(
    name: str,
    shown: pd.DataFrame,
    on_edit: Callable[[Edits], object],
    most_rows: int = 14,
    **options: Any,
) -> None:
    # A new key drops the editor's own record of edits, which the model may have refused.
    count = st.session_state.get(f"{name} edited", 0)
    key = f"{name}.{count}"

    def apply() -> None:
        st.session_state[f"{name} edited"] = count + 1
        on_edit({int(at): cells for at, cells in st.session_state[key]["edited_rows"].items()})

    height = ROW_HEIGHT * min(len(shown), most_rows) + 36
    st.data_editor(
        shown, key=key, on_change=apply, hide_index=True, row_height=ROW_HEIGHT, height=height,
        **options,
    )  # fmt: skip
