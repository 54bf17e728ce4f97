"""Costs in, decision out."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from nbviz.analysis.heldout.costs import cost_curve, ratio_of, threshold_of, two_class_costs
from nbviz.analysis.heldout.metrics import confusion
from nbviz.arrays import Ints
from nbviz.model.settings import Costs
from nbviz.plots.heldout.decisions import confusion_figure, cost_figure, threshold_text
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.ui.controls.editing import Edits, edit
from nbviz.ui.state import history, session
from nbviz.ui.tune.layout import footnote, lead
from nbviz.wording import counted, exact, listed, number, shortened

LEAST, MOST = 1e-7, 1e7  # False alarms to a miss.


def costs(work: Workspace) -> None:
    model, labels = work.model, work.training.labels
    decision, classes = work.held_out.verdict.decision, len(model.names)
    table = work.of_model("confusion", lambda: confusion(labels, decision, classes))
    if classes == 2:
        chosen = work.pages.tune.positive
        rarer = int(model.statistics.class_counts[1] <= model.statistics.class_counts[0])
        positive = model.names.index(chosen) if chosen in model.names else rarer
        rule = ratio_of(model.settings.costs, positive)
        if rule is not None and LEAST <= rule <= MOST:
            _threshold(work, table, positive, rule)
            return
    _any_classes(work, table)


def _threshold(work: Workspace, table: Ints, positive: int, rule: float) -> None:
    names, verdict, labels = work.model.names, work.held_out.verdict, work.training.labels
    name, quoted = names[positive], listed([names[positive]])
    real = ratio_of(work.recipe.stakes, positive) if work.recipe.stakes else None
    miss = real if real and LEAST <= real <= MOST else rule
    curve = work.of_model(
        ("cost curve", positive, miss), lambda: cost_curve(verdict, labels, positive, miss, rule)
    )
    lead(
        work,
        f"Predict {quoted} when its probability is above {threshold_text(rule)}",
        f"Held out, that makes {counted(table[positive, 1 - positive], 'miss', 'misses')} and "
        f"{counted(table[1 - positive, positive], 'false alarm')} in "
        f"{counted(len(labels), 'row')}. Explain and all predictions follow this rule.",
        two_class_costs(miss, positive),
    )

    def set_miss(new: float) -> None:
        alarms = f"{exact(new)} false alarm{'s' * (new != 1)}"
        _set_costs(f"One missed {quoted} costs {alarms}", names, two_class_costs(new, positive))

    def set_rule(new: float, optimistic: bool = False) -> None:
        said = f"Set the threshold to {threshold_text(new)}"
        stakes = None if new == miss else two_class_costs(miss, positive)
        _set_costs(said, names, two_class_costs(new, positive), optimistic, stakes)

    def set_positive(new: str) -> None:
        work.pages.tune.positive = new

    with st.container(horizontal=True, vertical_alignment="center", key="cost-sentence"):
        st.html("<b>One missed</b>", width="content")
        session.control(
            st.selectbox, "The class to catch", "tune positive", name, set_positive,
            options=names, label_visibility="collapsed", width=190,
        )  # fmt: skip
        st.html("<b>costs as much as</b>", width="content")
        session.control(
            st.number_input, "False alarms that a miss costs", "tune miss", miss, set_miss,
            min_value=LEAST, max_value=MOST, step=1.0, format="%g", width=140,
            label_visibility="collapsed",
        )  # fmt: skip
        st.html(f"<b>false alarm{'s' * (miss != 1)}.</b>", width="content")
    left, right = st.columns([5, 3], gap="large")
    with left:
        ratios = {
            threshold_text(each): each for each in [*curve.ratios.tolist(), curve.best, miss, rule]
        }
        session.control(
            st.select_slider, "Or move the threshold yourself", "tune threshold",
            threshold_text(rule), lambda new: set_rule(ratios[new]), options=list(ratios),
        )  # fmt: skip
        numbers = pd.DataFrame({
            "threshold": [threshold_of(ratio) for ratio in curve.ratios],
            "misses": curve.misses, "false_alarms": curve.alarms, "cost_per_row": curve.costs,
        })  # fmt: skip
        chart(cost_figure(curve, rule, name), "cost-curve", numbers)
    with right:
        with st.container(horizontal=True):
            for title, ratio in (("theory", miss), ("best", curve.best)):
                st.button(
                    f"Use {title}: {threshold_text(ratio)}", key=f"tune use {title}",
                    on_click=set_rule, args=(ratio, title == "best"), disabled=ratio == rule,
                )  # fmt: skip
        footnote(
            f"Theory trusts the probabilities, and costs {number(curve.cost(miss))} a row. Naive "
            f"Bayes is often overconfident: the best threshold on these rows costs "
            f"{number(curve.cost(curve.best))}, which is optimistic."
        )
        _confusion(table, names, 300)
    with st.expander("A cost for each outcome"):
        _matrix(work)


def _any_classes(work: Workspace, table: Ints) -> None:
    names, given = work.model.names, work.model.settings.costs
    wrong = table - np.diag(table.diagonal())
    true, called = np.unravel_index(wrong.argmax(), wrong.shape)
    detail = "No held-out row is decided wrongly."
    if wrong.any():
        detail = (
            f"The commonest held-out mistake is taking {listed([names[true]])} for "
            f"{listed([names[called]])}, in {counted(wrong.max(), 'row')}."
        )
    usual = "Every mistake costs the same, so the most probable class wins"
    lead(work, "Each row gets the class of least expected cost" if given else usual, detail)
    left, right = st.columns(2, gap="large")
    with left:
        blocks.say("What each outcome costs", "heading")
        _matrix(work)
    with right:
        blocks.say("Held-out rows", "heading")
        _confusion(table, names, 400)


def _matrix(work: Workspace) -> None:
    names, given = work.model.names, work.model.settings.costs
    now = np.array(given) if given else 1 - np.eye(len(names))

    def edited(edits: Edits) -> None:
        new, said = now.copy(), ""
        for true, cells in edits.items():
            for called, cost in cells.items():
                new[true, int(called)] = cost or 0.0
                pair = f"{listed([names[true]])} as {listed([names[int(called)]])}"
                said = f"Classing {pair} costs {exact(cost or 0.0)}"
        _set_costs(said, names, tuple(map(tuple, new.tolist())))

    columns: dict[str, Any] = {
        str(at): st.column_config.NumberColumn(
            f"as {shortened(name, 16)}", min_value=0.0, max_value=MOST, required=True
        )
        for at, name in enumerate(names)
    }
    shown = pd.DataFrame(now, columns=list(columns))
    shown.insert(0, "True class", [shortened(name, 22) for name in names])
    edit("costs", shown, edited, disabled=["True class"], column_config=columns)
    footnote(
        "The cost of predicting each true class as each class. Double-click one to change it; "
        "only their ratios matter."
    )
    if given:
        st.button("Make all mistakes equal", on_click=_clear)


def _clear() -> None:
    history.apply("Cleared the costs", costs=None, stakes=None)


def _confusion(table: Ints, names: tuple[str, ...], height: int) -> None:
    numbers = pd.DataFrame(table, columns=names)
    numbers.insert(0, "true class", names, allow_duplicates=True)
    chart(confusion_figure(table, names, height), "confusion", numbers)


def _set_costs(
    label: str,
    names: tuple[str, ...],
    new: Costs,
    optimistic: bool = False,
    stakes: Costs | None = None,
) -> None:
    """Only costs other than the usual 0 and 1 are named, which keeps a link short."""
    unusual = {
        true: {
            called: cost
            for called, cost in zip(names, row, strict=True)
            if cost != (called != true)
        }
        for true, row in zip(names, new, strict=True)
    }
    given = {true: row for true, row in unusual.items() if row}
    history.apply(label, optimistic=optimistic, costs=given or None, stakes=stakes)
