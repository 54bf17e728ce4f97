"""Auto-tune, behind one button, and what it did."""

import streamlit as st

from nbviz.analysis.heldout.metrics import FEW_ROWS, describe_rate
from nbviz.analysis.tune.search import MOST_PAIRS
from nbviz.markup.fragments import bullets
from nbviz.project.tuning import LABEL, searched
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.controls.effect import offer_threshold
from nbviz.ui.controls.progress import watched
from nbviz.ui.state import history
from nbviz.ui.tune.layout import footnote
from nbviz.wording import counted, number


def automatic(work: Workspace) -> None:
    model, rows = work.model, len(work.training)
    if model.nested:
        _outcome(work)
        return
    if rows < FEW_ROWS:
        blocks.answer(
            f"With {counted(rows, 'row')} any gain could be luck, so auto-tune seeks none",
            f"It needs {FEW_ROWS} rows. The other views change λ, priors and weights by hand.",
        )
        return
    blocks.answer(
        "The model has changed since auto-tune, so its nested score no longer holds"
        if model.tuned
        else "Let a search weight the features, and pair those that tell more together",
        "Naive Bayes counts shared evidence twice, and misses what two features say only together. "
        "Auto-tune mends both, and the model can still be multiplied out by hand.",
    )
    if st.button("Run auto-tune", type="primary"):
        run(work)
    footnote(
        f"It picks a kind for each number, a weight for each feature, and up to {MOST_PAIRS} "
        "pairs. Your priors and costs stay, and so do features that are off. The whole search is "
        "repeated inside each of 10 folds, so that its score comes from rows that it never saw."
    )


def run(work: Workspace) -> None:
    """Tune the model, make that a step of the history, and show the page again."""
    waiting = "Searching, then searching again inside each fold"
    found = watched(
        work, "auto-tune", lambda progress: searched(work, progress), waiting, lambda: None
    )
    history.apply(LABEL, optimistic=True, **found)
    st.rerun()


def _outcome(work: Workspace) -> None:
    tuned = work.model.tuned
    assert tuned is not None
    assert tuned.nested is not None
    sides = {"Before, held out": tuned.before or tuned.nested, "Auto-tune, nested": tuned.nested}
    (before, _), (after, backing) = (describe_rate(own.right) for own in sides.values())
    sample = " on a sample of the rows" * (len(work.training) > work.affordable)
    costs = [number(own.cost) for own in sides.values() if own.cost is not None]
    blocks.answer(
        f"Tuned: expect a new row to cost {costs[1]}, against {costs[0]} before"
        if costs
        else f"Tuned: expect {after} on new rows, against {before} before",
        f"This nested score is the honest one ({backing}{sample}): each row was scored by a model "
        "that was tuned and fitted without it"
        + (f", in {work.folds}." if work.training.units else "."),
    )
    offer_threshold(work)
    words, scores = st.columns([3, 2], gap="large")
    with words:
        blocks.say("What it did", "heading")
        st.html(bullets(tuned.summary))
        footnote("Weights lists every feature and pair, and lets you change them.")
    with scores:
        blocks.table(
            ["Score", "Accuracy", "Log loss"],
            ([name, describe_rate(s.right)[0], number(s.log_loss)] for name, s in sides.items()),
        )
        footnote("Log loss is the penalty for wrong probabilities. Lower is better.")
