"""Model: what has it learnt, and from which features?"""

import streamlit as st

from nbviz.analysis.structure.information import entropy, information
from nbviz.ui.controls import blocks
from nbviz.ui.state import session
from nbviz.ui.state.session import current
from nbviz.ui.structure import coefficients, feature, overview, stated
from nbviz.ui.structure.naming import naming
from nbviz.wording import shortened

VIEWS = ("Every feature", overview.ONE_FEATURE, "Coefficients", "State parameters")

work = current()
model, called = work.model, naming(work)
target = called(work.target or "class")
bits = work.of_model("information", lambda: information(model), "Weighing the features")

heading = st.container()
view = session.view("model", VIEWS, Weights="Coefficients", Graph=VIEWS[0])
(best, most), how = (
    next((term.name, own) for term, own in bits.items()),
    "By the model's own account",
)
if view == VIEWS[0] and work.rows is not None:
    first = overview.found(work)[0]
    best, most, how = first.column, first.bits, "Counted in the rows"

with heading:
    if view == "State parameters" and not model.statistics.stated:
        blocks.answer(
            "Write down a model of your own, with no data",
            "State how common each class is, and what its features look like.",
        )
    elif most < 0.005:
        blocks.answer(f"No feature tells much about {shortened(target, 40)} on its own")
    else:
        blocks.answer(
            f"{shortened(called(best), 40)} tells most about {shortened(target, 40)}",
            f"{how}, it removes {most:.2f} of the {entropy(model):.2f} bits of doubt about "
            "the class. A bit is the doubt in one toss of a coin.",
        )

if view == VIEWS[0]:
    overview.show(work, bits)
elif view == overview.ONE_FEATURE:
    feature.show(work, bits)
elif view == "Coefficients":
    coefficients.show(work)
else:
    stated.show(work)
