"""Model: what has it learnt, and from which features?"""

import pandas as pd
import streamlit as st

from nbviz.analysis.structure.information import entropy, information, size
from nbviz.plots.structure.model import graph
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.ui.state import session
from nbviz.ui.state.session import current
from nbviz.ui.structure import coefficients, feature, stated
from nbviz.ui.structure.naming import naming
from nbviz.wording import from_log, shortened

VIEWS = ("Graph", "One feature", "Coefficients", "State parameters")

work = current()
model, called = work.model, naming(work)
target = called(work.target or "class")
bits = work.of_model("information", lambda: information(model), "Weighing the features")
best, most = next(iter(bits.items()))

heading = st.container()
view = session.view("model", VIEWS, Weights="Coefficients")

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
            f"{shortened(called(best.name), 40)} tells most about {shortened(target, 40)}",
            f"By the model's own account, it removes {most:.2f} of the {entropy(model):.2f} bits "
            "of doubt about the class. A bit is the doubt in one toss of a coin.",
        )

if view == "Graph":
    picture, sizes = st.columns([5, 2], gap="large")
    with picture:
        ranking = pd.DataFrame({"feature": [term.name for term in bits], "bits": bits.values()})
        ranking["weight"] = list(map(model.settings.weight, bits))
        chart(graph(target, bits, model.settings, called), "graph", ranking)
    with sizes:
        counts = size(model)
        st.metric("Numbers that this model learns", f"{counts.parameters:,}")
        st.metric("Numbers in a full joint table", from_log(counts.log_joint_parameters))
        joined = (
            "A dotted link joins each pair, which has a factor of its own. No other"
            if model.pairs
            else "No"
        )
        blocks.say(
            f"{joined} arrow joins two features: once the class is known, they are taken to be "
            "independent. That is the naive part, and what keeps the model small."
        )
        blocks.say(
            "The joint table has a cell for every combination of values, with six bins for a "
            "curve, and each word present or absent. Features overlap, so their bits do not add "
            "up. Words overlap too, so a text's bits are overstated.",
            "quiet",
        )
elif view == "One feature":
    feature.show(work, bits)
elif view == "Coefficients":
    coefficients.show(work)
else:
    stated.show(work)
