"""Check: where can this model not be trusted, and what would mend it?"""

import streamlit as st

from nbviz.analysis.check.checkup import checkup
from nbviz.plots.check.findings import MOST_FEATURES, dependence_table
from nbviz.ui.check.findings import show_finding
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.ui.controls.effect import show_effect
from nbviz.ui.state import session
from nbviz.ui.state.session import current
from nbviz.wording import counted, shortened

PAIRS = 10

work = current()
held_out = work.held_out
found = work.of_model("checkup", lambda: checkup(work.model, held_out), "Running the checks")
blocks.answer(*found.summary)
show_effect(work)

view = session.view("check", ["Findings", "Dependence", "What was checked"])
dependence = found.dependence

if view == "Findings":
    with st.container(key="findings"):
        for rank, finding in enumerate(found.findings, 1):
            show_finding(work, finding, rank)
    if not found.findings:
        blocks.say("Nothing to mend. “What was checked” lists what each check measured.", "quiet")
elif view == "What was checked":
    with st.container(key="checked"):
        rows = (
            (each.check, each.measured, len(each.findings) or "none") for each in found.outcomes
        )
        blocks.table(["Check", "What it measured", "Findings"], rows)
elif not dependence.pairs:
    blocks.say("Dependence needs two features, and the model has one.", "notice")
else:
    pairs = dependence.frame()
    blocks.say(
        "Naive Bayes assumes that once the class is known, one feature says nothing about another. "
        "0 is just that, and 1 is a feature that fixes the other. Chance is taken out."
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
            f"The picture has the {MOST_FEATURES} features of the strongest pairs, of "
            f"{counted(len(dependence.features), 'feature')}. Its download has every pair.",
            "quiet",
        )

for note in found.notes:
    blocks.say(str(note), "quiet")
