"""Share: how does this work reach new rows, and other people?"""

from importlib import import_module

import streamlit as st

from nbviz.ui import state
from nbviz.ui.work import current

VIEWS = {
    "Score a file": "scoring",
    "Report": "reporting",
    "Present": "presenting",
    "Save and code": "keeping",
}

work = current()
view = state.kept(
    st.segmented_control,
    "View",
    "share.view",
    next(iter(VIEWS)),
    options=list(VIEWS),
    required=True,
    label_visibility="collapsed",
)
# Only the view on screen is imported: the report brings in every analysis there is.
import_module(f"nbviz.ui.share.{VIEWS[view]}").show(work)
