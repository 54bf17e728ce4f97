"""Share: how does this work reach other people?"""

from importlib import import_module

from nbviz.ui.state import session
from nbviz.ui.state.session import current

VIEWS = {
    "Report": "report",
    "Present": "present",
    "Save and code": "export",
}

work = current()
view = session.view("share", VIEWS)
# Only the view on screen is imported: the report brings in every analysis there is.
import_module(f"nbviz.ui.share.{VIEWS[view]}").show(work)
