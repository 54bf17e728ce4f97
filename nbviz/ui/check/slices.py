"""The slices where held-out rows do worse, or every slice of one column, and a slice's rows."""

from typing import Any

import pandas as pd
import streamlit as st

from nbviz.analysis.check.slices import clear, name_of, sentence
from nbviz.project.choices import Check
from nbviz.project.workspace import Workspace
from nbviz.table.names import spell
from nbviz.ui.controls import blocks
from nbviz.ui.controls.interest import ask_interest
from nbviz.ui.controls.listing import list_rows
from nbviz.ui.state import session
from nbviz.views.slicing import sliced, slicer
from nbviz.wording import counted, listed, number, percent, shortened

MAX_SLICES = 200


def show_slices(work: Workspace, top: Any) -> None:
    slicing = slicer(work)
    names = work.model.names
    with st.container(horizontal=True, vertical_alignment="bottom"):
        by = session.kept(
            st.selectbox, "Slice by", Check.by, options=slicing.features.names.names, index=None,
            placeholder="Search every column", width=260,
        )  # fmt: skip
        if len(names) == 2:
            ask_interest(work, "Class that is flagged", width=200)
    all_slices = sliced(work, by)
    clear_slices = clear(all_slices)
    with top:
        blocks.answer(*_answer(all_slices, clear_slices, slicing.skilled))
    shown = (all_slices if by else clear_slices).head(MAX_SLICES)
    slices = list(shown.itertuples())
    if not slices:
        blocks.say(work.assessment.origin, "quiet")
        return
    _table(work, slices, by)
    blocks.hint("Click a slice to see its rows.")
    sentences = ["A slice is the rows that share a value or a range."]
    if len(names) == 2:
        name = listed([names[slicing.positive]])
        sentences.append(
            f"A row is flagged if it is predicted {name}. It is missed if it is {name} and not "
            "flagged, and falsely flagged the other way round."
        )
    if shown["uneven"].any():
        sentences.append(
            "A slice is uneven if one class's rows are wrong more often than elsewhere."
        )
    large = "a quarter of the mean cost" if slicing.costs else "5 points"
    unit = "" if work.folds.groups is None else " Each group counts once."
    sentences.append(
        f"Brackets hold 95% intervals. A difference is clear if it is {large} or more, and too "
        f"large to turn up by chance among {counted(len(all_slices), 'slice')}.{unit}"
    )
    blocks.say(" ".join([*sentences, work.assessment.origin]), "quiet")
    if chosen := next(
        (candidate for candidate in slices if _key(candidate) == work.pages.check.slice), None
    ):
        sides = {"True class": work.training.labels, "Predicted, held out": work.held_out.decided}
        rows = slicing.rows_in(chosen.feature, chosen.value)
        title = f"{name_of(chosen)}, the worst predicted of {counted(len(rows), 'row')}"
        list_rows(work, title, rows, sides, chosen.feature)


def _key(one_slice: Any) -> str:
    return f"{one_slice.feature}\n{one_slice.value}"


def _answer(all_slices: pd.DataFrame, clear_slices: pd.DataFrame, skilled: bool) -> tuple[str, str]:
    if not skilled:
        why = "The model does not clearly beat chance on these rows, so it is weak everywhere."
        return "No slice is singled out", why
    if all_slices.empty:
        return "There is nothing to slice by", "That takes a column of categories or numbers."
    slices = counted(len(all_slices), "slice")
    none_worse = "No slice is predicted clearly worse"
    if clear_slices.empty:
        return none_worse, f"That is out of {slices}. A small one could still hide a fault."
    worse, off = int(clear_slices["worse"].sum()), int(clear_slices["off"].sum())
    detail = sentence(next(clear_slices.itertuples()))
    if off and (worse or clear_slices["uneven"].any()):
        detail += f" In {counted(off, 'slice')} the model expects too many or too few of a class."
    elif off > 1:
        detail += f" It also misjudges how common a class is in {counted(off - 1, 'other slice')}."
    if worse:
        return f"The model does clearly worse in {worse:,} of {slices}", detail
    if uneven := int(clear_slices["uneven"].sum()):
        return f"One kind of mistake is clearly commoner in {uneven:,} of {slices}", detail
    return none_worse, detail


def _table(work: Workspace, slices: list[Any], by: str | None) -> None:
    def pick() -> None:
        for at, _ in st.session_state[key]["selection"]["cells"]:
            work.pages.check.slice = _key(slices[min(at, len(slices) - 1)])

    key = f"slices.{by}"
    lines = pd.DataFrame([_line(one_slice, by) for one_slice in slices])
    blocks.grid_shown(lines, "slices")
    st.dataframe(
        lines, hide_index=True, key=key,
        on_select=pick, selection_mode="single-cell", row_height=32,
        column_config={"Clearly": st.column_config.Column(width=125)},
        height=32 * min(len(slices), 7) + 38,
    )  # fmt: skip


def _line(one_slice: Any, by: str | None) -> dict[str, Any]:
    has_two_classes = hasattr(one_slice, "flagged")
    faults = {"worse": one_slice.worse, "uneven": one_slice.uneven, "off": one_slice.off}
    line = {
        "Slice": shortened(one_slice.value, 50) if by else name_of(one_slice),
        "Clearly": ", ".join(fault for fault, is_clear in faults.items() if is_clear),
        "Rows": f"{one_slice.rows:,}",
    }
    if hasattr(one_slice, "cost"):
        line["Cost"] = number(one_slice.cost)
    line["Right"] = f"{percent(one_slice.accuracy)} {_interval(one_slice.low, one_slice.high)}"
    if has_two_classes:
        negatives = one_slice.rows - one_slice.positives
        line["Flagged"] = percent(one_slice.flagged)
        line["Missed"] = f"{percent(one_slice.missed)} of {one_slice.positives:,}"
        line["Falsely flagged"] = f"{percent(one_slice.falsely_flagged)} of {negatives:,}"
    else:
        line["Class most off"] = shortened(spell(one_slice.label), 24)
    interval = _interval(one_slice.observed_low, one_slice.observed_high)
    shares = f"{percent(one_slice.predicted)} → {percent(one_slice.observed)} {interval}"
    return line | {"Expected → seen": shares}


def _interval(low: float, high: float) -> str:
    return f"({100 * low:.0f}–{100 * high:.0f})"
