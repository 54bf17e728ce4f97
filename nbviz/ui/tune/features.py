"""Which features to use."""

import pandas as pd
import streamlit as st

from nbviz.analysis.tune.importance import Worth, worths
from nbviz.model.kinds import named_kinds
from nbviz.plots.tune.importance import worth_figure
from nbviz.project.workspace import Workspace
from nbviz.table.kinds import IGNORE
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.ui.controls.editing import Edits, edit
from nbviz.ui.controls.kinds import switched
from nbviz.ui.state import history
from nbviz.ui.tune.layout import affordable_folds, footnote, lead
from nbviz.wording import listed, number, points


def features(work: Workspace) -> None:
    chosen = named_kinds(work.training.features.names, work.arguments.kinds)
    spare = {name: switched(work, name, True) for name, kind in chosen.items() if kind == IGNORE}
    folds, notes = affordable_folds(work)
    found = work.of_model(
        ("worth", tuple(spare.items())),
        lambda: worths(folds, work.model.settings, spare),
        "Leaving out each feature",
    )
    position = work.training.features.names.position
    found = sorted(found, key=lambda each: position[each.term.columns[0]])
    lead(work, *_answer([each for each in found if each.on]))

    def switch(terms: list[Worth], on: bool, optimistic: bool = False) -> None:
        own = {name: each.term.kind for each in terms for name in each.term.columns}
        said = f"Switched {'on' if on else 'off'} {listed(each.term.name for each in terms)}"
        new = own if on else dict.fromkeys(own, IGNORE)
        history.apply(said, optimistic=optimistic, kinds=chosen | new)

    def edited(edits: Edits) -> None:
        for at, cells in edits.items():
            switch([found[at]], bool(cells.get("Use")))

    numbers = pd.DataFrame({
        "Use": [each.on for each in found],
        "Feature": [each.term.name for each in found],
        "Log loss saved": [each.log_loss for each in found],
        "Accuracy gained": [100 * each.accuracy for each in found],
    })  # fmt: skip
    table, picture = st.columns(2, gap="large")
    with table:
        config = {
            "Use": st.column_config.CheckboxColumn(width=64),
            "Log loss saved": st.column_config.NumberColumn(format="%+.4f"),
            "Accuracy gained": st.column_config.NumberColumn(format="%+.1f points"),
        }
        edit("worth", numbers, edited, disabled=list(numbers)[1:], column_config=config)
        if worst := _harmful([each for each in found if each.on]):
            label = blocks.literal(f"Switch off {listed([worst.term.name])}")
            st.button(label, on_click=switch, args=([worst], False, True))
    with picture:
        chart(worth_figure(found), "feature-worth", numbers)
    footnote(
        "Worth is the held-out score with a feature minus the score without it. Of two features "
        "that say the same thing, each looks worthless until the other is off.",
        notes,
    )


def _harmful(used: list[Worth]) -> Worth | None:
    clear = [each for each in used if each.log_loss < -each.log_loss_se]
    return min(clear, key=lambda each: each.log_loss) if clear and len(used) > 1 else None


def _answer(used: list[Worth]) -> tuple[str, str]:
    best, worst = max(used, key=lambda each: each.log_loss), _harmful(used)
    headline = f"Of the features in use, {listed([best.term.name])} is worth the most"
    if best.log_loss <= 0:
        headline = "No feature lowers the log loss, given the others"
    if worst is None:
        return headline, "Switching off any one feature would not clearly lower the log loss."
    return headline, (
        f"{listed([worst.term.name])} does the most harm: without it, log loss falls by "
        f"{number(-worst.log_loss)} and accuracy moves by {points(-worst.accuracy)}."
    )
