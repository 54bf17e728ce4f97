"""Whom to act on: the controls and the list that Decide's views have in common."""

from codecs import BOM_UTF8
from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from nbviz.analysis.decide.action_list import OBSERVED, ActionList
from nbviz.project.choices import Decide, NewRows
from nbviz.project.workspace import Workspace
from nbviz.table.classes import Classes
from nbviz.table.encoded import Selection
from nbviz.table.writer import csv_bytes
from nbviz.ui.controls.interest import ask_interest
from nbviz.ui.controls.numbers import is_refused, kept_number
from nbviz.ui.state import session
from nbviz.ui.state.opening import open_in_explain
from nbviz.views import deciding
from nbviz.wording import chances, percent, unsure_percent

HELD_OUT = (
    "The list is held out: each row is scored by a model that never saw it. So it differs on some "
    "rows from the model that you export, which saw them all."
)
REFUSED = "The budget that you typed was refused. Correct it first."


def ask_class(work: Workspace) -> None:
    ask_interest(work, "Class to find", width=170)


def ask_budget(work: Workspace, choices: Decide | NewRows, rows: int) -> bool:
    """The class, and how many of so many `rows`. False while what was typed is refused.

    The table has a usual budget. Another file's may be left empty.
    """
    optional = isinstance(choices, NewRows)
    page, top = "new", deciding.typed_budget(choices, rows)
    usual = None
    if not optional:
        page, top = "decide", deciding.budget(work)
        usual = 100 * deciding.USUAL_SHARE if choices.in_percent else top

    def switch(unit: str) -> None:
        if choices.budget is not None:
            choices.budget = deciding.typed_share(choices, rows) if unit == "%" else top
        choices.in_percent = unit == "%"

    ask_class(work)
    kept_number(
        "Act on the top", type(choices).budget, usual, min_value=0.0, optional=optional,
        percent=1 if choices.in_percent else None, placeholder="as predicted", width=150,
    )  # fmt: skip
    session.control(
        st.segmented_control, "Unit", f"{page}.unit", "%" if choices.in_percent else "rows", switch,
        options=["rows", "%"], required=True, label_visibility="collapsed",
    )  # fmt: skip
    return not is_refused(f"{page}.budget")


def offer_list(
    work: Workspace, top: int | None, *, stretch: bool = False, accepted: bool = True
) -> None:
    """This table's list. Without `top`, it acts on the rows that the decision rule picks."""
    wanted = work.interest
    st.download_button(
        "Download the ranked list",
        lambda: BOM_UTF8 + csv_bytes(deciding.ranked_list(work, wanted, top)),
        f"{work.project.stem}-ranked.csv", "text/csv", type="primary", on_click="ignore",
        width="stretch" if stretch else "content", disabled=not accepted,
        help="This table's rows with their reasons, the likeliest first." if accepted else REFUSED,
    )  # fmt: skip


def show_list(
    work: Workspace,
    shown: pd.DataFrame,
    listing: ActionList,
    ranks: Selection,
    row: Callable[[int], int | dict[str, Any]],
) -> None:
    """`shown` is the list at these `ranks`. A tick opens `row` of its place in Explain."""
    names, rows = work.model.names, listing.order[ranks]
    by_class = zip(*map(chances, listing.verdict.log_posterior[:, rows].T), strict=True)
    shown = shown.assign(**{f"P({n})": texts for n, texts in zip(names, by_class, strict=True)})
    if listing.observed and listing.observed.ever_differs:
        shown[OBSERVED] = [*map(percent, shown[OBSERVED])]
    if listing.moves:
        after = f"P({names[listing.wanted]}) after"
        shown[after] = [*map(unsure_percent, shown[after])]
    picked = st.dataframe(
        _with_classes_in_order(shown, names, listing.wanted), hide_index=True, placeholder="",
        height=min(35 * len(shown) + 38, 400), on_select="rerun", selection_mode="single-row",
        key=f"listed rows {hash(rows.tobytes())}",
    ).selection.rows  # fmt: skip
    if picked and picked[0] < len(shown):
        open_in_explain(work, row(int(rows[picked[0]])))


def _with_classes_in_order(listing: pd.DataFrame, names: Classes, wanted: int) -> pd.DataFrame:
    """The wanted class's probability stays in front. The others' change places."""
    others = [f"P({names[at]})" for at in names.order if at != wanted]
    in_order = iter(others)
    return listing[[next(in_order) if column in others else column for column in listing]]
