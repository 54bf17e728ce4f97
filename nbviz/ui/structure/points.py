"""The model as a scorecard, on a scale that the visitor sets."""

import streamlit as st

from nbviz.analysis.structure.points import why_no_points
from nbviz.markup import points
from nbviz.markup.charting import numbers_csv
from nbviz.project.choices import Structure
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.controls.numbers import kept_number
from nbviz.ui.state import browser, session
from nbviz.ui.tune.running import begin
from nbviz.views import structure

_MOST = 1e6


def show(work: Workspace) -> None:
    card, names = structure.points_table(work), work.model.names
    scale, view = card.scale, structure.points_view(work)

    def turn(high: str) -> None:
        work.pages.model.high_is_interest = high == names[work.interest]

    blocks.answer(view.headline, view.detail)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        session.control(
            st.selectbox, "High scores mean", "model.high", names[scale.positive], turn,
            options=names.shown, width=180,
        )  # fmt: skip
        for label, choice, value, least in (
            ("Base score", Structure.base, scale.base, -_MOST),
            ("Odds at that score", Structure.odds, scale.odds, 1 / _MOST),
            ("Points to double the odds", Structure.double, scale.double, 1 / _MOST),
        ):
            kept_number(label, choice, float(value), min_value=least, max_value=_MOST, width=170)
        st.download_button(
            "Download the points", lambda: numbers_csv(points.as_frame(card)), "points.csv",
            "text/csv", on_click="ignore",
        )  # fmt: skip
    blocks.draw(view.blocks)


def offer_scorecard(work: Workspace) -> None:
    """For a model that has no points table, and could have one."""
    model = work.model
    if work.rows is None or len(model.names) != 2:
        return
    if all(term.likelihood.text for term in model.terms):
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        blocks.say(why_no_points(model), "notice")
        if st.button("Tune as a scorecard"):
            begin(scorecard=True)
            work.project.views.pop("tune", None)
            browser.go_to("tune")
