"""Share: how does this work reach new rows, and other people?"""

from importlib import import_module

from nbviz.ui.state import session
from nbviz.ui.state.session import current

VIEWS = {
    "Score a file": "decide.scoring",
    "Report": "share.report",
    "Present": "share.present",
    "Save and code": "share.export",
}

work = current()
view = session.view("share", VIEWS)
# Only the view on screen is imported: the report brings in every analysis there is.
import_module(f"nbviz.ui.{VIEWS[view]}").show(work)
