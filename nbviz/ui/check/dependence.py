"""How strongly each two features depend on each other within the classes."""

import streamlit as st

from nbviz.analysis.check.dependence import Dependence
from nbviz.plots.check.findings import MOST_FEATURES, dependence_table
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.wording import counted, shortened

PAIRS = 10


def show_dependence(dependence: Dependence) -> None:
    if not dependence.pairs:
        blocks.say("Dependence needs two features, and the model has one.", "notice")
        return
    pairs = dependence.frame()
    blocks.say(
        "Naive Bayes assumes that once the class is known, one feature says nothing about another. "
        "A strength of 0 means that this holds, and 1 that one feature gives the other away. "
        "What chance alone would give has been subtracted."
    )
    picture, ranking = st.columns([2, 1], gap="large")
    with picture:
        chart(dependence_table(dependence), "dependence", pairs)
    with ranking:
        strongest = pairs.head(PAIRS).itertuples()
        blocks.table(
            ["Strongest pairs", "Strength"],
            (
                (f"{shortened(pair.a, 40)} and {shortened(pair.b, 40)}", f"{pair.strength:.2f}")
                for pair in strongest
            ),
        )
    if len(dependence.features) > MOST_FEATURES:
        blocks.say(
            f"Of {counted(len(dependence.features), 'feature')}, the picture shows the "
            f"{MOST_FEATURES} in the strongest pairs. Its download has every pair.",
            "quiet",
        )
