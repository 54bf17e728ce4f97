"""Share: how does this work reach new rows, and other people?"""

from importlib import import_module

import streamlit as st

from nbviz.ui.state import session
from nbviz.ui.state.workspace import current

VIEWS = {
    "Score a file": "decide.scoring",
    "Report": "share.report",
    "Present": "share.present",
    "Save and code": "share.export",
}

work = current()
view = session.kept(
    st.segmented_control,
    "View",
    "share.view",
    next(iter(VIEWS)),
    options=list(VIEWS),
    required=True,
    label_visibility="collapsed",
)
# Only the view on screen is imported: the report brings in every analysis there is.
import_module(f"nbviz.ui.{VIEWS[view]}").show(work)
