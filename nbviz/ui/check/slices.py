"""The slices where held-out rows do worse, or every slice of one column, and a slice's rows."""

from typing import Any

import pandas as pd
import streamlit as st

from nbviz.analysis.check.slices import clear, name_of, sentence
from nbviz.project.choices import Check
from nbviz.project.slicing import sliced, slicer
from nbviz.project.workspace import Workspace
from nbviz.table.names import spell
from nbviz.ui.controls import blocks
from nbviz.ui.controls.interest import ask_interest
from nbviz.ui.controls.listing import list_rows
from nbviz.ui.state import session
from nbviz.wording import counted, listed, number, percent, shortened

MAX_SLICES = 200


def show_slices(work: Workspace, top: Any) -> None:
    own, names = slicer(work), work.model.names
    with st.container(horizontal=True, vertical_alignment="bottom"):
        by = session.kept(
            st.selectbox, "Slice by", Check.by, options=own.features.names.names, index=None,
            placeholder="Search every column", width=260,
        )  # fmt: skip
        if len(names) == 2:
            ask_interest(work, "Class that is flagged", width=200)
    every = sliced(work, by)
    named = clear(every)
    with top:
        blocks.answer(*_told(every, named, own.skilled))
    shown = (every if by else named).head(MAX_SLICES)
    slices = list(shown.itertuples())
    if slices:
        _table(work, slices, by)
    else:
        blocks.say(work.assessment.origin, "quiet")
        return
    said = ["A slice is the rows that share a value or a range. Click one to see them."]
    if len(names) == 2:
        name = listed([names[own.positive]])
        said.append(
            f"A row is flagged if it is predicted {name}. It is missed if it is {name} and not "
            "flagged, and falsely flagged the other way round."
        )
    large = "a quarter of the mean cost" if own.costs else "5 points"
    unit = "" if work.folds.groups is None else " Each group counts once."
    said.append(
        f"Brackets hold 95% intervals. A difference is clear if it is {large} or more, and too "
        f"large to turn up by chance among {counted(len(every), 'slice')}.{unit}"
    )
    blocks.say(" ".join([*said, work.assessment.origin]), "quiet")
    if chosen := next((s for s in slices if _key(s) == work.pages.check.slice), None):
        sides = {"True class": work.training.labels, "Predicted, held out": work.held_out.decided}
        rows = own.rows_in(chosen.feature, chosen.value)
        title = f"{name_of(chosen)}, the worst predicted of {counted(len(rows), 'row')}"
        list_rows(work, title, rows, sides, chosen.feature)


def _key(own: Any) -> str:
    return f"{own.feature}\n{own.value}"


def _told(every: pd.DataFrame, named: pd.DataFrame, skilled: bool) -> tuple[str, str]:
    if not skilled:
        why = "The model does not clearly beat chance on these rows, so it is weak everywhere."
        return "No slice is singled out", why
    if every.empty:
        return "There is nothing to slice by", "That takes a column of categories or numbers."
    slices, none_worse = counted(len(every), "slice"), "No slice is predicted clearly worse"
    if named.empty:
        return none_worse, f"That is out of {slices}. A small one could still hide a fault."
    worse, off = int(named["worse"].sum()), int(named["off"].sum())
    detail = sentence(next(named.itertuples()))
    if off:
        detail += f" In {counted(off, 'slice')} the model expects too many or too few of a class."
    if not worse:
        return none_worse, detail
    return f"The model does clearly worse in {worse:,} of {slices}", detail


def _table(work: Workspace, slices: list[Any], by: str | None) -> None:
    def pick() -> None:
        for at, _ in st.session_state[key]["selection"]["cells"]:
            work.pages.check.slice = _key(slices[min(at, len(slices) - 1)])

    key = f"slices.{by}"
    st.dataframe(
        pd.DataFrame([_line(own, by) for own in slices]), hide_index=True, key=key, on_select=pick,
        selection_mode="single-cell", row_height=32, height=32 * min(len(slices), 7) + 38,
    )  # fmt: skip


def _line(own: Any, by: str | None) -> dict[str, Any]:
    two = hasattr(own, "flagged")
    line = {
        "Slice": shortened(own.value, 50) if by else name_of(own),
        "Clearly": ", ".join(["worse"] * own.worse + ["off"] * own.off),
        "Rows": f"{own.rows:,}",
        **({"Cost": number(own.cost)} if hasattr(own, "cost") else {}),
        "Right": f"{percent(own.accuracy)} ({100 * own.low:.0f}–{100 * own.high:.0f})",
    }
    if two:
        negatives = own.rows - own.positives
        line["Flagged"] = percent(own.flagged)
        line["Missed"] = f"{percent(own.missed)} of {own.positives:,}"
        line["Falsely flagged"] = f"{percent(own.falsely_flagged)} of {negatives:,}"
    else:
        line["Class most off"] = shortened(spell(own.label), 24)
    interval = f"({100 * own.observed_low:.0f}–{100 * own.observed_high:.0f})"
    shares = f"{percent(own.predicted)} → {percent(own.observed)} {interval}"
    return line | {"Expected → seen": shares}
