"""Decide: what should be done with the model's answers?"""

from importlib import import_module

from nbviz.ui.state import session
from nbviz.ui.state.session import current

VIEWS = {
    "Budget": "budget",
    "Costs and priors": "costs",
    "Score a file": "scoring",
    "What if": "shift",
}

work = current()
# A model without rows has no held-out scores, but it can score a file.
offered = ["Score a file"] if work.rows is None else list(VIEWS)
view = session.view("decide", offered, "What to decide")
import_module(f"nbviz.ui.decide.{VIEWS[view]}").show(work)
