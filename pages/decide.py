"""Decide: what should be done with the model's answers?"""

from importlib import import_module

from nbviz.ui.state import session
from nbviz.ui.state.session import current

VIEWS = {
    "Budget": "budget",
    "Costs and priors": "costs",
    "Score a file": "scoring",
    "What if": "moves",
}

work = current()
# A model without rows has no held-out scores, but it can score a file.
offered = list(VIEWS)
if work.rows is None:
    offered = ["Score a file", "What if"] if work.project.new else ["Score a file"]
view = session.view("decide", offered, "What to decide")
import_module(f"nbviz.ui.decide.{VIEWS[view]}").show(work)
