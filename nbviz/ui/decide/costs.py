"""Costs in, decision out."""

import math

import numpy as np
import pandas as pd
import streamlit as st

from nbviz.analysis.decide.rules import decision_rule
from nbviz.analysis.heldout.costs import (
    ratio_of,
    rule_of,
    threshold_of,
    two_class_costs,
)
from nbviz.arrays import Ints
from nbviz.model.settings import Costs
from nbviz.plots.heldout.decisions import (
    confusion_figure,
    confusion_numbers,
    cost_figure,
    threshold_text,
)
from nbviz.project.choices import Decide
from nbviz.project.workspace import Workspace
from nbviz.table.classes import Classes
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.ui.controls.editing import Edits, edit
from nbviz.ui.controls.interest import ask_interest
from nbviz.ui.controls.numbers import Limits, ask_number
from nbviz.ui.decide.acting import HELD_OUT, ask_class, offer_list
from nbviz.ui.decide.priors import priors
from nbviz.ui.state import history, session
from nbviz.ui.tune.layout import footnote, lead
from nbviz.views import deciding
from nbviz.wording import apart, counted, exact, listed, number

LEAST, MOST = 1e-7, 1e7  # False alarms to a miss.


def show(work: Workspace) -> None:
    model, positive = work.model, work.interest
    table = deciding.mistakes(work)
    classes = len(model.names)
    miss = ratio_of(model.settings.costs, positive) if classes == 2 else None
    if miss is not None and LEAST <= miss <= MOST:
        _threshold(work, table, positive, miss)
    else:
        _any_classes(work, table)
    footnote(work.assessment.origin)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if classes > 2:
            ask_class(work)
        offer_list(work, None)
        footnote(HELD_OUT)
    if session.kept(st.toggle, "Priors: how common each class is taken to be", Decide.priors):
        priors(work)


def _priced(work: Workspace) -> str:
    """The headline, once there are costs."""
    return work.assessment.by_cost.headline if work.model.settings.costs else ""


def _threshold(work: Workspace, table: Ints, positive: int, miss: float) -> None:
    names, labels = work.model.names, work.folds.labels
    name = names[positive]
    quoted = listed([name])
    costs, chosen = work.model.settings.costs, work.model.settings.threshold
    rule = miss if chosen is None else rule_of(chosen, positive)
    curve = deciding.costs_by_threshold(work, positive, miss, rule)
    advice = f"Predict {quoted} when its probability is {'at least' if chosen else 'above'} "
    advice += threshold_text(rule)
    outcome = (
        f"Held out, that makes {counted(table[positive, 1 - positive], 'miss', 'misses')} and "
        f"{counted(table[1 - positive, positive], 'false alarm')} in {counted(len(labels), 'row')}."
    )
    lead(work, _priced(work) or advice, f"{advice}. {outcome}" if costs else outcome)

    def set_miss(new: float) -> None:
        alarms = f"{exact(new)} false alarm{'' if new == 1 else 's'}"
        _set_costs(f"One missed {quoted} costs {alarms}", names, two_class_costs(new, positive))

    def set_rule(new: float, optimistic: bool = False) -> None:
        threshold = None if new == miss else {name: threshold_of(new)}
        label = f"Set the threshold to {threshold_text(new)}"
        history.apply(label, optimistic=optimistic, threshold=threshold)

    with st.container(horizontal=True, vertical_alignment="center", key="cost-sentence"):
        st.html("<b>One missed</b>", width="content")
        ask_interest(work, "The class to catch", label_visibility="collapsed", width=190)
        st.html("<b>costs as much as</b>", width="content")
        ask_number(
            "False alarms that a miss costs", "decide miss", miss, set_miss,
            min_value=LEAST, max_value=MOST, width=140, label_visibility="collapsed",
        )  # fmt: skip
        st.html(f"<b>false alarm{'' if miss == 1 else 's'}.</b>", width="content")
    left, right = st.columns([5, 3], gap="large")
    with left:
        ratios = {
            threshold_text(ratio): ratio
            for ratio in [*curve.ratios.tolist(), curve.best, miss, rule]
        }
        session.control(
            st.select_slider, "Or move the threshold yourself", "decide threshold",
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
                    f"Use {title}: {threshold_text(ratio)}", key=f"decide use {title}",
                    on_click=set_rule, args=(ratio, title == "best"),
                    disabled=math.isclose(ratio, rule),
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
    names, costs = work.model.names, work.model.settings.costs
    wrong = table - np.diag(table.diagonal())
    true, called = np.unravel_index(wrong.argmax(), wrong.shape)
    detail = "In these folds, no row is decided wrongly."
    if wrong.any():
        detail = (
            f"The commonest held-out mistake is taking {listed([names[true]])} for "
            f"{listed([names[called]])}, in {counted(wrong.max(), 'row')}."
        )
    usual = "Every mistake costs the same, so the most probable class wins"
    if work.model.settings.threshold:
        detail = f"{decision_rule(work.model)} {detail}"
    elif costs:
        detail = f"Each row gets the class of least expected cost. {detail}"
    lead(work, _priced(work) or usual, detail)
    if work.model.settings.threshold:
        st.button(
            "Clear the threshold",
            on_click=_clear_threshold,
        )
    left, right = st.columns(2, gap="large")
    with left:
        blocks.say("What each outcome costs", "heading")
        _matrix(work)
    with right:
        blocks.say("Held-out rows", "heading")
        _confusion(table, names, 400)


def _matrix(work: Workspace) -> None:
    classes, costs = work.model.names, work.model.settings.costs
    names, in_order = classes.shown, np.ix_(classes.order, classes.order)
    now = np.array(costs)[in_order] if costs else 1 - np.eye(len(names))

    def edited(edits: Edits) -> None:
        new = now.copy()
        label = ""
        for true, cells in edits.items():
            for called, cost in cells.items():
                new[true, int(called)] = cost
                pair = f"{listed([names[true]])} as {listed([names[int(called)]])}"
                label = f"Classing {pair} costs {exact(cost)}"
        _set_costs(label, names, tuple(map(tuple, new.tolist())))

    columns = {str(at): f"as {name}" for at, name in enumerate(apart(names, 16))}
    shown = pd.DataFrame(now, columns=list(columns))
    shown.insert(0, "True class", apart(names, 22))
    limits = dict.fromkeys(columns, Limits(0.0, MOST))
    edit("costs", shown, edited, numbers=limits, disabled=["True class"], column_config=columns)
    blocks.hint(
        "The cost of predicting each true class as each class. Double-click one to change it; "
        "only their ratios matter."
    )
    if costs:
        st.button("Make all mistakes equal", on_click=_clear_costs)


def _clear_threshold() -> None:
    history.apply("Cleared the threshold", threshold=None)


def _clear_costs() -> None:
    history.apply("Cleared the costs", costs=None)


def _confusion(table: Ints, names: Classes, height: int) -> None:
    chart(confusion_figure(table, names, height), "confusion", confusion_numbers(table, names))


def _set_costs(label: str, names: tuple[str, ...], new: Costs) -> None:
    """Only costs other than the usual 0 and 1 are named, which keeps a link short."""
    unusual: dict[str, dict[str, float]] = {}
    for true, row in zip(names, new, strict=True):
        for called, cost in zip(names, row, strict=True):
            usual = 0 if called == true else 1
            if cost != usual:
                unusual.setdefault(true, {})[called] = cost
    history.apply(label, costs=unusual or None)
