"""The columns that are not features: a count of cases, a group, a time."""

from functools import partial

import streamlit as st

from nbviz.project.changes import for_role
from nbviz.project.structure import count_column
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.state import history, session
from nbviz.wording import listed

_ROLES = {
    "count": "Each row stands for this many cases, as in a pivot table's summary.",
    "group": "Rows with the same value, such as one customer's, are held out together.",
    "time": "Later rows are predicted from earlier ones only.",
}


def ask_roles(work: Workspace) -> None:
    if work.table is None:
        return
    frame, target = work.table.frame, work.target
    columns = [name for name in frame.columns if name != target]
    named = work.recipe.roles.columns(frame.columns)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for role, meaning in _ROLES.items():
            session.control(
                st.selectbox, f"{role.capitalize()} column", f"role.{role}", named.get(role),
                partial(_give, role), options=columns, index=None, placeholder="None", help=meaning,
            )  # fmt: skip
    note = f"A column picked here is not used to predict. The model is tested in {work.folds}."
    if "count" in named:
        note += (
            " A row's cases fall into different folds. If they are only copies of one "
            "observation, that flatters every score."
        )
    blocks.say(note, "quiet")


def offer_count(work: Workspace) -> None:
    if work.table is None or work.recipe.count:
        return
    if name := count_column(work):
        label = blocks.literal(f"Take {listed([name])} as a count of cases")
        st.button(label, "role.offer", on_click=_give, args=("count", name), type="primary")


def _give(role: str, column: str | None) -> None:
    label = f"Made {listed([column])} the {role}" if column else f"Cleared the {role} column"
    history.take(label, for_role(session.project(), role, column))
