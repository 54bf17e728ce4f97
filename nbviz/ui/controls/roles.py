"""The columns that are not features: a count of cases, a group, a time."""

from functools import partial

import streamlit as st

from nbviz.project.changes import for_role
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.state import history, session
from nbviz.views.structure import count_column
from nbviz.wording import listed

_FOUND, _COPIES, _SHUFFLED = "Automatic", "Keep copies together", "Shuffled"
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
        if not named.keys() & {"group", "time"}:
            _ask_folds(work)
    note = (
        f"A column picked here is not used to predict. The model is tested in {work.plain_folds}."
    )
    if "count" in named:
        note += (
            " A row's cases fall into different folds. If they are only copies of one "
            "observation, that flatters every score."
        )
    blocks.say(note, "quiet")


def _ask_folds(work: Workspace) -> None:
    def choose(folds: str) -> None:
        copies = work.model.used if folds == _COPIES else None
        history.apply(f"Folds: {folds.lower()}", copies=copies, shuffle=folds == _SHUFFLED)

    now = _COPIES if work.recipe.copies else _SHUFFLED if work.recipe.shuffle else _FOUND
    about = "Copies, and the rows of one patient or shop, are found and held out together."
    session.control(
        st.selectbox, "Folds", "role.folds", now, choose, options=[_FOUND, _COPIES, _SHUFFLED],
        help=about,
    )  # fmt: skip


def offer_count(work: Workspace) -> None:
    if work.table is None or work.recipe.count:
        return
    if name := count_column(work):
        label = blocks.literal(f"Take {listed([name])} as a count of cases")
        st.button(label, "role.offer", on_click=_give, args=("count", name), type="primary")


def _give(role: str, column: str | None) -> None:
    label = f"Made {listed([column])} the {role}" if column else f"Cleared the {role} column"
    history.take(label, for_role(session.project(), role, column))
