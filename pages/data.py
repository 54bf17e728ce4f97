"""Data: what is in the table, and how is each column used?"""

from typing import Any

import pandas as pd
import streamlit as st

from nbviz.errors import READING
from nbviz.plots.structure.balance import class_balance
from nbviz.project.changes import for_reading
from nbviz.project.workspace import NotApplicable
from nbviz.table.reading.dates import without_midnights
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.ui.controls.kinds import edit_kinds
from nbviz.ui.controls.offers import offer_better_uses
from nbviz.ui.controls.read_options import ask_read_options
from nbviz.ui.controls.roles import ask_roles, offer_count
from nbviz.ui.state import history, session
from nbviz.ui.state.session import current
from nbviz.ui.structure import question
from nbviz.wording import counted, listed

PREVIEW_ROWS, PREVIEW_COLUMNS, UNSCROLLED_ROWS = 200, 100, 20


def reread(read: dict[str, Any]) -> None:
    history.take("Read the file another way", for_reading(session.project(), read))


work = current()
model, table = work.model, work.table
counts = model.statistics.class_counts
if model.statistics.stated:
    raise NotApplicable("This model has no table: its parameters are stated. See the Model page.")

target = listed([work.target]) if work.target else "the class"
features = counted(len(model.kinds), "feature")
if len(model.used) < len(model.kinds):
    features = f"{len(model.used):,} of {features}"
blocks.answer(
    f"{counted(counts.sum(), 'row')} in {len(model.names)} classes, "
    f"to predict {target} from {features}",
    work.example.story if work.example else work.title,
)

if table is not None and work.parsed.saved is None:
    question.ask(work)
offer_count(work)
offer_better_uses(work)
columns, balance = st.columns([2, 1], gap="large")
with columns:
    blocks.say("Columns", "heading")
    edit_kinds(work)
    blocks.hint(
        "Double-click a kind to change it. Numbers can be a bell curve (gaussian), one on a log "
        "scale (lognormal), a curve of any shape (parzen), ranges (binned), a number of events "
        "(poisson) or shares of a total (counts)."
    )
    ask_roles(work)
with balance:
    blocks.say("Rows in each class", "heading")
    numbers = pd.DataFrame({"class": model.names, "rows": counts})
    chart(class_balance(model.names, counts), "class-balance", numbers)
    if work.notes:
        blocks.say("Notes on this table", "heading")
        blocks.notes(work.notes)

if table is not None:
    if work.example is None:
        with st.expander(READING):
            ask_read_options("read", table, work.recipe.read, reread)
    preview = table.frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    wide = f" and {PREVIEW_COLUMNS} columns" if table.frame.shape[1] > PREVIEW_COLUMNS else ""
    whole = preview.shape == table.frame.shape
    part = "The table" if whole else f"The first {counted(len(preview), 'row')}{wide}"
    blocks.hint(f"{part}, as read", "heading")
    st.dataframe(
        without_midnights(preview).set_axis(preview.index + 1),
        height="content" if len(preview) <= UNSCROLLED_ROWS else 300,
        placeholder="",
    )

if work.example:
    blocks.say(f"Data: {work.example.credit}. Licence: {work.example.licence}.", "quiet")
