"""Decide: what should be done with the model's answers?"""

from importlib import import_module

from nbviz.ui.state import session
from nbviz.ui.state.session import current

VIEWS = {"Budget": "budget", "Costs and priors": "costs", "What if": "shift"}

work = current()
_ = work.training  # Without rows no view applies, so that is said before any is offered.
view = session.view("decide", VIEWS, "What to decide")
import_module(f"nbviz.ui.decide.{VIEWS[view]}").show(work)
