"""Some of the table's rows, any of which opens in Explain."""

from collections.abc import Mapping

import streamlit as st

from nbviz.arrays import Ints
from nbviz.markup.fragments import paragraph
from nbviz.project import whatif
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.state.opening import open_in_explain

MAX_ROWS = 200


def list_rows(
    work: Workspace, title: str, all_rows: Ints, sides: Mapping[str, Ints], *first: str
) -> None:
    """`sides` are classes to show, for all the training rows. The `first` columns lead."""
    rows = all_rows[:MAX_ROWS]
    heading = f"{title} (the first {MAX_ROWS})" if len(all_rows) > MAX_ROWS else title
    shown = work.listing(rows, sides, *(name for name in first if name in work.model.kinds))
    top = st.container(horizontal=True, vertical_alignment="center")
    event = st.dataframe(
        shown, key=f"rows.{len(all_rows)}.{hash(rows.tobytes())}", on_select="rerun",
        placeholder="", selection_mode=["single-row", "single-cell"],
        height=min(35 * len(rows) + 38, 320),
    )  # fmt: skip
    chosen = event["selection"]
    at = next(iter([*(row for row, _ in chosen["cells"]), *chosen["rows"]]), 0)
    with top:
        st.html(paragraph(heading, "heading"), width="content")
        number = int(shown.index[at])
        called = blocks.literal(whatif.row_called(work, number))
        if st.button(f"Explain row {called}", help="Click another row to explain that."):
            open_in_explain(work, number)
