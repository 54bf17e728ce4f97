"""Whom to act on: the controls and the list that Decide's views and Share have in common."""

from codecs import BOM_UTF8

import streamlit as st

from nbviz.project.choices import Decide
from nbviz.project.workspace import Workspace
from nbviz.table.writer import csv_bytes
from nbviz.ui.controls.interest import ask_interest
from nbviz.ui.controls.numbers import kept_number
from nbviz.ui.state import browser, session
from nbviz.views import deciding


def ask_class(work: Workspace) -> None:
    ask_interest(work, "Class to find", width=170)


def ask_budget(work: Workspace, rows: int, *, optional: bool = False) -> None:
    """The class, and how many of so many `rows`. An `optional` budget may be left empty."""
    choices = work.pages.decide
    top = deciding.typed_budget(work, rows) if optional else deciding.budget(work)

    def switch(unit: str) -> None:
        choices.in_percent = unit == "%"
        if top is not None:
            choices.budget = float(f"{100 * top / rows:.4g}") if choices.in_percent else top

    ask_class(work)
    usual = 100 * deciding.USUAL_SHARE if choices.in_percent else top
    kept_number(
        "Act on the top", Decide.budget, None if optional else usual, min_value=0.0,
        optional=optional, percent=1 if choices.in_percent else None,
        placeholder="as predicted", width=150,
    )  # fmt: skip
    session.control(
        st.segmented_control, "Unit", "decide.unit", "%" if choices.in_percent else "rows", switch,
        options=["rows", "%"], required=True, label_visibility="collapsed",
    )  # fmt: skip


def offer_list(work: Workspace, top: int | None, *, stretch: bool = False) -> None:
    """This table's list. Without `top`, it acts on the rows that the decision rule picks."""
    wanted = work.interest
    st.download_button(
        "Download the ranked list",
        lambda: BOM_UTF8 + csv_bytes(deciding.ranked_list(work, wanted, top)),
        f"{work.project.stem}-ranked.csv", "text/csv", type="primary", on_click="ignore",
        width="stretch" if stretch else "content",
        help="This table's rows with their held-out scores and reasons, the likeliest first.",
    )  # fmt: skip


def offer_another_file(work: Workspace, *, by_rule: bool, stretch: bool = False) -> None:
    """The other file's list is made as this view makes its own."""
    if st.button("Rank another file", width="stretch" if stretch else "content"):
        choices = work.pages.decide
        if by_rule:
            choices.budget = None
        elif choices.budget is None:
            choices.budget = 100 * deciding.USUAL_SHARE
            choices.in_percent = True
        work.project.views["share"] = "Score a file"
        browser.go_to("share")
