"""The table in which a visitor changes a column's kind or switches it off."""

import pandas as pd
import streamlit as st

from nbviz.analysis.structure.columns import kind_to_switch_on
from nbviz.model.kinds import KIND_NAMES
from nbviz.project.workspace import Workspace
from nbviz.table.kinds import IGNORE
from nbviz.ui.controls.editing import Edits, edit
from nbviz.ui.state import history
from nbviz.ui.state.session import current
from nbviz.views.structure import column_facts
from nbviz.wording import listed


def set_kinds(kinds: dict[str, str]) -> None:
    """Lay these kinds over those that the visitor chose before."""
    if not kinds:
        return
    kind = next(iter(kinds.values()))
    names = listed(kinds)
    label = f"Switched off {names}" if kind == IGNORE else f"Made {names} {kind}"
    if len(set(kinds.values())) > 1:
        label = f"Changed the kinds of {names}"
    curves = [name for name, kind in kinds.items() if kind not in ("binned", IGNORE)]
    # A direction would hold its column in bins.
    spec = current().recipe.spec.with_kinds(kinds).with_each("direction", dict.fromkeys(curves))
    history.apply(label, spec=spec)


def switched(work: Workspace, name: str, on: bool) -> str:
    """The kind that a column takes when it is switched on or off. It comes back as it left."""
    if not on:
        return IGNORE
    now = work.recipe
    recipes = (step.recipe for step in work.project.history.trail())
    alike = (
        recipe for recipe in recipes if (recipe.target, recipe.family) == (now.target, now.family)
    )
    kinds = (recipe.spec.column(name).kind for recipe in alike)
    if earlier := next((kind for kind in kinds if kind != IGNORE), None):
        return str(earlier)
    features = work.rows.features if work.rows else None
    return kind_to_switch_on(work.model, features, name, now.family)


def edit_kinds(work: Workspace) -> None:
    kinds = pd.Series(work.model.kinds)
    shown = pd.DataFrame({"Use": kinds != IGNORE, "Column": kinds.index, "Kind": kinds})
    rows = len(work.rows) if work.rows else 0
    if rows:
        facts = column_facts(work)
        shown["Missing"] = (facts["missing"] * rows).round().astype(int)
        shown["Distinct"], shown["Values"] = facts["distinct"], facts["values"]

    def apply(edits: Edits) -> None:
        new_kinds = {}
        for at, cells in edits.items():
            column = kinds.index[at]
            new_kinds[column] = cells.get("Kind") or switched(work, column, cells.get("Use", False))
        set_kinds(new_kinds)

    edit(
        "kinds",
        shown.reset_index(drop=True),
        apply,
        disabled=[name for name in shown if name not in ("Use", "Kind")],
        column_config={
            "Use": st.column_config.CheckboxColumn(width=64, pinned=True),
            "Kind": st.column_config.SelectboxColumn(options=KIND_NAMES, required=True),
            "Missing": st.column_config.ProgressColumn(
                help="Rows without a value", format="localized", max_value=max(rows, 1), width=100
            ),
            "Distinct": st.column_config.NumberColumn(format="localized"),
        },
    )
