"""The sidebar's score: the headline beside its baseline, and every reason to doubt it."""

import time

import streamlit as st
from markupsafe import Markup

from nbviz.analysis.decide.rules import decision_rule
from nbviz.analysis.heldout.assessment import name_of, score_on_the_day
from nbviz.analysis.heldout.metrics import TITLES
from nbviz.project.workspace import Workspace
from nbviz.ui.check.remedies import offer_remedy
from nbviz.ui.controls import blocks
from nbviz.ui.explain import observed
from nbviz.ui.state import history
from nbviz.views import assessing, deciding
from nbviz.wording import capitalised

_PAUSE = 0.12  # Seconds in which the page is sent and drawn, before scoring takes the processor.


def show(work: Workspace) -> None:
    """Comes after the page, so that the posterior never waits for it."""
    if work.rows is None:
        if old_score := score_on_the_day(work.model.tuned):
            blocks.say(old_score, "quiet")
        return
    with st.spinner("Scoring held-out rows"):
        work.scored(lambda _: time.sleep(_PAUSE))
    assessing.score_of(work.project, work.project.history.now)
    assessment = work.assessment
    _headline(work)
    observed.fill(work)
    if assessment.caveat:
        blocks.say(assessment.caveat, "notice")
    _found_together(work)
    for finding in assessing.doubts(work)[:2]:
        blocks.say(finding.sentence, "problem")
        offer_remedy(finding, "score")
    if missed := assessing.missed_class(work):
        blocks.say(missed, "problem")
    if work.model.settings.threshold and deciding.drift(work):
        moved = "The probabilities have changed since: see Decide."
        blocks.say(f"{decision_rule(work.model)} {moved}", "notice")
    elif work.model.settings.threshold:
        blocks.say(decision_rule(work.model), "quiet")
    if assessment.other_table:
        blocks.say(assessment.other_table, "notice")


def _found_together(work: Workspace) -> None:
    if (found := work.training.found) is None:
        return
    with st.spinner("Scoring it both ways"):
        line = assessing.found_together(work)
    assert line is not None
    blocks.say(line.message, "notice" if work.recipe.shuffle else "quiet")
    if found.copies:
        action = "Keep copies together" if work.recipe.shuffle else "Shuffle the folds"
    else:
        action = "Score for a new one" if work.recipe.shuffle else "Score for one it has seen"
    label = (
        "Kept rows that belong together in one fold"
        if work.recipe.shuffle
        else "Shuffled the folds"
    )

    def turn() -> None:
        history.take(label, assessing.other_folds(work))

    st.button(action, "score.folds", on_click=turn)


def _headline(work: Workspace) -> None:
    assessment, measures = work.assessment, work.held_out.measures

    def lead_with() -> None:
        chosen = st.session_state["score.measure"]
        work.pages.tune.measure = None if chosen == measures[0] else chosen

    doubt = ""
    if assessing.doubts(work):
        doubt = "too good?"
    elif assessment.optimistic:
        doubt = "optimistic"
    template = (
        '<div class="nb-score"><span>Held-out {}{}</span><b>{}</b>'
        "<span>{}.</span><small>{} {}</small></div>"
    )
    with st.container(key="score"):
        st.html(
            Markup(template).format(
                name_of(assessment.measure),
                Markup(" <mark>{}</mark>").format(doubt) if doubt else "",
                assessment.value,
                capitalised(assessment.against),
                assessment.gloss,
                assessment.method,
            )
        )
        st.menu_button(
            "Change", measures, key="score.measure", on_click=lead_with, type="tertiary",
            format_func=TITLES.__getitem__, help="Lead with another score, on every page",
        )  # fmt: skip
