"""The verdict and its scores, the confusion matrices, and the curves."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from nbviz.analysis.compare.names import BAYES, LOGISTIC, TREE
from nbviz.analysis.heldout.curves import precision_recall, roc
from nbviz.analysis.heldout.metrics import FEW_ROWS, confusion
from nbviz.analysis.heldout.reliability import reliability
from nbviz.markup.scores import RECALL_AND_PRECISION, class_table, difference_table, share_text
from nbviz.plots.compare.models import curves_figure
from nbviz.plots.heldout.decisions import confusion_figure, confusion_numbers
from nbviz.project.choices import Compare
from nbviz.project.workspace import Workspace
from nbviz.ui.compare.setup import ask_rival, ask_rivals, run_comparison, say_sample
from nbviz.ui.compare.versions import list_versions, offer_versions
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.ui.controls.interest import ask_interest
from nbviz.ui.state import session
from nbviz.ui.tune.running import begin
from nbviz.views.comparing import verdict_of
from nbviz.views.versions import profits
from nbviz.wording import capitalised, counted, joined, listed

_USUAL = (BAYES, LOGISTIC, TREE)  # Among versions, the tree makes way.
# For each curve: what draws it, what sums it up, and how to read it.
_CURVES: dict[str, tuple[Callable[..., tuple[pd.DataFrame, float]], str, str]] = {
    "ROC": (
        roc,
        "AUC",
        "Nearer the top left is better; the diagonal is chance.",
    ),
    "Precision-recall": (
        precision_recall,
        "average precision",
        "Nearer the top right is better; the level line is chance.",
    ),
    "Calibration": (
        reliability,
        "calibration gap",
        "Nearer the diagonal is better; larger points hold more rows.",
    ),
}


def scores(work: Workspace) -> None:
    comparison = run_comparison(work)
    view = verdict_of(comparison, profits=profits(work, comparison))
    blocks.answer(view.headline, view.detail)
    say_sample(work, comparison)
    *table, charts, reading = view.blocks
    blocks.draw(table)
    list_versions(work, comparison)
    with st.container(horizontal=True, vertical_alignment="center"):
        beaten = LOGISTIC in map(comparison.winner, (comparison.measure, "log_loss"))
        if beaten and not work.search and len(work.training) >= FEW_ROWS:
            st.button("Auto-tune naive Bayes", type="primary", on_click=begin)
        offer_versions(work)
        ask_rivals(work)
    blocks.draw([charts, reading])
    with st.expander("Every difference, with its interval"):
        st.html(difference_table(comparison))
        blocks.say(
            "Balanced accuracy, F1 and AUC are averaged over the classes. The verdict uses only "
            "the two scores drawn above, since among so many a few would look clear by chance.",
            "quiet",
        )


def mistakes(work: Workspace) -> None:
    comparison = run_comparison(work)
    names = work.model.names
    labels = comparison.folds.labels
    heading = st.container()
    rival = ask_rival(comparison, comparison.rivals)
    unseen = "" if comparison.seen else " that neither was trained on"
    wrong = {name: comparison.verdicts[name].decision != labels for name in (BAYES, rival)}
    with heading:
        blocks.answer(
            f"{capitalised(comparison.own)} makes {counted(wrong[BAYES].sum(), 'mistake')}, "
            f"against {wrong[rival].sum():,} for {rival}",
            f"That is on {counted(len(labels), 'row')}{unseen}. Both get "
            f"{np.count_nonzero(wrong[BAYES] & wrong[rival]):,} of them wrong.",
        )
        say_sample(work, comparison)
    blocks.sheet(class_table(comparison, names, list(wrong)), "recall-and-precision")
    blocks.say(RECALL_AND_PRECISION, "quiet")
    for at, (column, name) in enumerate(zip(st.columns(2, gap="large"), wrong, strict=True)):
        table = confusion(labels, comparison.verdicts[name].decision, len(names))
        numbers = confusion_numbers(table, names)
        with column:
            blocks.say(capitalised(comparison.title(name)), "heading")
            chart(confusion_figure(table, names, 300), f"confusion-{at + 1}", numbers)
    blocks.notes(comparison.notes)


def curves(work: Workspace) -> None:
    comparison = run_comparison(work)
    names = work.model.names
    heading = st.container()
    labels = comparison.folds.labels
    counts = np.bincount(labels, minlength=len(names))
    if np.count_nonzero(counts) < 2:
        blocks.say("These curves need rows of two classes, and the test file has one.", "notice")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        which = session.kept(
            st.segmented_control, "Curve", Compare.curve, "ROC",
            options=list(_CURVES), required=True,
        )  # fmt: skip
        positive = ask_interest(work, "Class to find", width=240)
    draw, summary, reading = _CURVES[which]
    name = names[positive]
    if not counts[positive]:
        blocks.say(f"No scored row is {listed([name])}. Pick another class.", "notice")
        return
    if draw is roc and (no_auc := comparison.assessment.auc_absence):
        blocks.say(f"{no_auc} Pick another curve.", "notice")
        return
    models = (BAYES, *comparison.versions, LOGISTIC) if comparison.versions else _USUAL
    verdicts = {model: comparison.verdicts[model] for model in models}
    in_folds = partial(roc, folds=comparison.folds.places) if draw is roc else draw
    drawn = {model: in_folds(verdict, labels, positive) for model, verdict in verdicts.items()}
    if drawn[BAYES][0].empty:
        blocks.say(f"No fold holds {listed([name])} beside another class. Pick another.", "notice")
        return
    values = {model: share_text(value) for model, (_, value) in drawn.items()}
    if comparison.versions:
        others = joined([f"{values[model]} for {model}" for model in models[1:]])
        headline = f"The {summary} of {comparison.own} is {values[BAYES]}"
        rest = f"It is {others}."
    else:
        logistic = f"logistic regression's {values[LOGISTIC]}"
        headline = f"Naive Bayes's {summary} is {values[BAYES]}, and {logistic}"
        rest = f"The decision tree's is {values[TREE]}."
    how = ", averaged over the folds" if draw is roc and not comparison.once else ""
    with heading:
        blocks.answer(
            headline,
            f"{rest} That is for finding {listed([name])} among "
            f"{counted(len(labels), 'row')}{how}. {reading}",
        )
        say_sample(work, comparison)
    lines = {model: curve for model, (curve, _) in drawn.items()}
    share = counts[positive] / len(labels)
    figure = curves_figure(
        lines, (share, share) if draw is precision_recall else (0, 1), 450, comparison.title
    )
    chart(figure, "curves", pd.concat(lines, names=["model"]).reset_index(0))
    blocks.notes(comparison.notes)
