"""Share: how does this work reach other people?"""

from importlib import import_module

from nbviz.ui.controls import recording
from nbviz.ui.state import session
from nbviz.ui.state.session import current

VIEWS = {
    "Report": "report",
    "Talk": "talk",
    "Save and code": "export",
}

work = current()
view = session.view("share", VIEWS)
# Only the view on screen is imported: the report brings in every analysis there is.
with recording.left_out():  # These hand views over, and are none themselves.
    import_module(f"nbviz.ui.share.{VIEWS[view]}").show(work)
