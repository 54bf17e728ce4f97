"""Every feature against the class, with the graph as a small picture of what the model assumes."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import streamlit as st

from nbviz.analysis.regions.informative import features_of
from nbviz.analysis.structure.information import size
from nbviz.markup.charting import script
from nbviz.markup.profiles import BETTER_USE, GAPS, LOGS, cards, counts_of
from nbviz.markup.view import Drawing
from nbviz.model.terms import Term
from nbviz.plots.structure.model import graph
from nbviz.plots.structure.telling import alone_and_added
from nbviz.project.offers import offers
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks, recording
from nbviz.ui.controls.charts import chart
from nbviz.ui.controls.effect import show_effect
from nbviz.ui.controls.interest import ask_interest
from nbviz.ui.state import browser, history
from nbviz.views import structure, telling
from nbviz.wording import from_log, listed

ONE_FEATURE = "One feature"


def show(work: Workspace) -> None:
    bits = structure.ranking(work)
    blocks.answer(*telling.answer(work))
    if work.rows is None:
        _assumption(work, bits)
        return
    features, side = st.columns([9, 4])
    with features:
        _features(work)
    with side:
        _alone_and_added(work)
        _assumption(work, bits)


def _alone_and_added(work: Workspace) -> None:
    blocks.say("What each tells, and what it adds", "heading")
    bits = telling.alone_and_added(work)
    chart(alone_and_added(bits, work.called), "telling", bits)
    bags = any(term.likelihood.bag for term in work.model.terms)
    blocks.say(
        "What a feature adds is held out, with any overconfidence corrected. It is less where "
        "others tell the same, and below 0 where the model is better without it."
        + (" For a text or counts, “alone” is the most telling word or column." if bags else ""),
        "quiet",
    )


def ask_focus(work: Workspace, width: int) -> int:
    """The class of interest, whose rate is written out."""
    called = work.called
    return ask_interest(
        work, "Class whose rate is written", width=width,
        format_func=lambda name: f"Rate of {called(name)}", label_visibility="collapsed",
    )  # fmt: skip


def _features(work: Workspace) -> None:
    model, called, names = work.model, work.called, work.model.names
    totals = np.bincount(work.training.labels, minlength=len(names)).astype(np.float64)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        focus = ask_focus(work, 220)
        blocks.hint("The line marks the split in all rows. Click a feature, or tick two.")
    with st.container():  # Always there, so that an effect does not redraw the cards.
        if work.project.history.now.label.startswith(("Used ", "Made ")):
            show_effect(work)
    draw = st.components.v2.component(
        "profiles",
        html='<div class="nb-profiles"></div>',
        js=script("profiles"),
        isolate_styles=False,
    )
    better = {offer.column: offer for offer in offers(work)}
    buttons = {column: offer.action for column, offer in better.items()}
    profiles = structure.feature_profiles(work)
    data = cards(profiles, totals, model, focus, called, buttons)
    recording.add_named(
        Drawing("features", "profiles", lambda: data, lambda: counts_of(profiles, names))
    )
    asked = draw(data=data, key="profiles", on_asked_change=lambda: None).get("asked") or {}
    columns = asked.get("columns", [])
    if asked.get("action") == BETTER_USE:
        if offer := better.get(columns[0]):
            history.take(offer.label, offer.recipe)
            st.rerun()
    elif columns and all(name in model.used for name in columns):
        act(work, asked["action"], columns)


def act(work: Workspace, action: str, columns: list[str]) -> None:
    """What a click on a card does."""
    name = columns[0]
    if action == LOGS:
        spec = work.recipe.spec.with_column(name, kind="lognormal")
        history.apply(f"Used a log scale for {listed([name])}", spec=spec)
    elif action == GAPS:
        spec = work.recipe.spec.with_gap(name, True)
        history.apply(f"Used the gaps of {listed([name])} as evidence", spec=spec)
    elif action == "open":
        work.pages.model.feature = work.model.touching[name][0].term.name
        work.project.views["model"] = ONE_FEATURE
    else:
        from nbviz.ui.regions.controls import show_pair  # It loads all that a grid needs.

        sides = [
            features_of(work.training, {column: work.model.kinds[column]})[:1] for column in columns
        ]
        if all(sides):
            show_pair(work, (sides[0][0], sides[1][0]))
            browser.go_to("regions")
    st.rerun()


def _assumption(work: Workspace, bits: Mapping[Term, float]) -> None:
    model, called, counts = work.model, work.called, size(work.model)
    blocks.say("What the model assumes", "heading")
    ranking = pd.DataFrame({"feature": [term.name for term in bits], "bits": bits.values()})
    ranking["weight"] = list(map(model.settings.weight, bits))
    chart(graph(called(work.target or "class"), bits, model.settings, called), "graph", ranking)
    joined = "A dotted link is a pair. No other" if model.pairs else "No"
    weights = " The numbers are weights." if model.settings.weights else ""
    blocks.say(
        f"A thicker arrow is a more telling feature. {joined} arrow joins two features, because "
        "the model assumes that within a class they are unrelated. So it learns only "
        f"{counts.parameters:,} numbers, where a table of every combination would need "
        f"{from_log(counts.log_joint_parameters)}.{weights}",
        "quiet",
    )
