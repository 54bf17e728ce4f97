"""Auto-tune: its two goals, what it will keep, and what it did."""

import streamlit as st

from nbviz.analysis.heldout.assessment import Assessment, name_of, written
from nbviz.analysis.heldout.metrics import FEW_ROWS, LOWER_IS_BETTER, TITLES
from nbviz.markup.fragments import bullets
from nbviz.model.search import MOST_PAIRS
from nbviz.project import tuning
from nbviz.project.untuning import untuned
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.controls.effect import offer_threshold
from nbviz.ui.state import history, session
from nbviz.ui.tune.layout import footnote
from nbviz.ui.tune.running import begin
from nbviz.wording import counted

_UNSCROLLED = 6


def automatic(work: Workspace) -> None:
    if (rows := len(work.training)) < FEW_ROWS:
        blocks.answer(
            f"With {counted(rows, 'row')} any gain could be luck, so auto-tune seeks none",
            f"It needs {FEW_ROWS} rows. The other views change λ, priors and weights by hand.",
        )
    elif work.search:
        _outcome(work)
    else:
        _invitation(work)


def _invitation(work: Workspace) -> None:
    blocks.answer(
        "Let auto-tune find a better model",
        "Naive Bayes counts shared evidence twice, and misses what two features say only "
        "together. Auto-tune mends both, and the model can still be multiplied out by hand.",
    )
    goals, kept = st.columns([3, 2], gap="large")
    with goals:
        _goals(work, first=True)
        footnote(
            f"For the best score, it picks a shape for each number, a weight for each feature, and "
            f"up to {MOST_PAIRS} pairs. A scorecard is easier to defend: every number becomes a "
            "few round steps that only rise or only fall, unless the rows clearly say otherwise."
        )
        footnote(
            "The whole search is repeated inside each of 10 folds, so its score comes from rows "
            "that it never saw."
        )
    with kept:
        _kept(work)


def _goals(work: Workspace, first: bool) -> None:
    busy = work.project.tuning is not None
    with st.container(horizontal=True):
        st.button(
            "Run auto-tune" if first else "Tune again for the best score", "tune.best",
            type="primary" if first else "secondary", on_click=begin, args=(False,), disabled=busy,
        )  # fmt: skip
        if not all(term.likelihood.text for term in work.model.settings.features):
            st.button(
                "Tune as a scorecard", "tune.card", on_click=begin, args=(True,), disabled=busy
            )


def _kept(work: Workspace) -> None:
    by_hand, choices = tuning.set_by_hand(work), work.pages.tune
    if not by_hand:
        footnote(
            "Your priors and costs stay, and so will any steps, pools or directions that you set."
        )
        return
    blocks.say("Auto-tune will keep what you set", "heading")
    with st.container(gap=None, height=220 if len(by_hand) > _UNSCROLLED else "content"):
        for setting in by_hand:

            def keep(kept: bool, key: str = setting.key) -> None:
                others = [name for name in choices.released if name != key]
                choices.released = others if kept else [*others, key]

            label, kept = blocks.literal(setting.sentence), setting.key not in choices.released
            session.control(st.checkbox, label, f"tune.keep.{setting.key}", kept, keep)
    blocks.hint("Untick one to release it. Your priors and costs stay too. Weights are set anew.")


def _outcome(work: Workspace) -> None:
    search, now = work.search, work.assessment
    assert search is not None
    edited = search.is_edited(work.model.settings.spec)
    what = "Tuned as a scorecard" if search.goal.scorecard else "Tuned"
    sides = {
        "Before tuning": tuning.before_tuning(work),
        "With your edits" if edited else what: now,
    }
    if best := tuning.best_beside(work):
        sides["Tuned for the best score"] = best
    before = f"Before tuning, its {name_of(now.measure)} was {sides['Before tuning'].value}."
    worse = now.is_worse_than(sides["Before tuning"])
    if worse and not edited:
        lower = now.measure in LOWER_IS_BETTER
        before += f" So tuning has not {'lowered' if lower else 'raised'} it."
    blocks.answer(
        f"{what}{', then edited' if edited else ''}. {now.headline}",
        " ".join(filter(None, [now.gloss, before, tuning.price_of_a_scorecard(work)])),
    )
    if worse:
        st.button("Go back to the untuned model", "tune.back", on_click=_untune)
    offer_threshold(work)
    words, scores = st.columns([3, 2], gap="large")
    with words:
        blocks.say("What auto-tune did, before your edits" if edited else "What it did", "heading")
        blocks.words(bullets(search.summary))
        _goals(work, first=False)
        footnote(now.origin)
    with scores:
        _scores(sides, now.measure)
        _kept(work)


def _untune() -> None:
    """The costs, and any other edits since, stay."""
    history.take("Went back to the untuned model", untuned(session.current()))


def _scores(sides: dict[str, Assessment], lead: str) -> None:
    measures = list(dict.fromkeys([lead, "accuracy", "log_loss"]))

    def line(name: str, side: Assessment) -> list[str]:
        held_out = side.held_out
        return [
            name,
            *(
                written(measure, held_out.value(measure), len(held_out.right))
                for measure in measures
            ),
        ]

    blocks.table(["Held out", *map(TITLES.get, measures)], (line(*side) for side in sides.items()))
    footnote("Log loss is the penalty for wrong probabilities. Lower is better.")
