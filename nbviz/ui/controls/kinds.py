"""The table in which a visitor changes a column's kind or switches it off."""

import pandas as pd
import streamlit as st

from nbviz.analysis.structure.columns import column_facts, kind_to_switch_on
from nbviz.model.kinds import KIND_NAMES
from nbviz.table.kinds import IGNORE
from nbviz.ui.state.workspace import Workspace, change
from nbviz.wording import percent

_ROW_HEIGHT, _MOST_ROWS = 32, 14


def set_kinds(work: Workspace, kinds: dict[str, str]) -> None:
    """Lay these kinds over those that the visitor chose before."""
    change(kinds={**(work.arguments.kinds or {}), **kinds})


def switched(work: Workspace, name: str, on: bool) -> str:
    """The kind that a column takes when it is switched on or off."""
    features = work.rows.features if work.rows else None
    return kind_to_switch_on(work.model, features, name, work.arguments.family) if on else IGNORE


def edit_kinds(work: Workspace) -> None:
    kinds = pd.Series(work.model.kinds)
    shown = pd.DataFrame({"Use": kinds != IGNORE, "Column": kinds.index, "Kind": kinds})
    if rows := work.rows:
        facts = work.of_rows("facts", lambda: column_facts(rows.features), "Reading the columns")
        shown["Missing"] = facts["missing"].map(percent)
        shown["Distinct"], shown["Values"] = facts["distinct"], facts["values"]
    # A new key drops the editor's own record of edits, which the model may have refused.
    key = f"kinds.{st.session_state.get('kinds edited', 0)}"

    def apply() -> None:
        chosen = {}
        for at, edit in st.session_state[key]["edited_rows"].items():
            name = kinds.index[int(at)]
            chosen[name] = edit.get("Kind") or switched(work, name, edit.get("Use", False))
        set_kinds(work, chosen)
        st.session_state["kinds edited"] = st.session_state.get("kinds edited", 0) + 1

    st.data_editor(
        shown.reset_index(drop=True),
        key=key,
        on_change=apply,
        hide_index=True,
        disabled=[name for name in shown if name not in ("Use", "Kind")],
        row_height=_ROW_HEIGHT,
        height=_ROW_HEIGHT * min(len(shown), _MOST_ROWS) + 36,
        column_config={
            "Use": st.column_config.CheckboxColumn(width=64, pinned=True),
            "Kind": st.column_config.SelectboxColumn(options=KIND_NAMES, required=True),
            "Missing": st.column_config.TextColumn(alignment="right"),
            "Distinct": st.column_config.NumberColumn(format="localized"),
        },
    )
