"""Buttons that put a column to a better use."""

import streamlit as st

from nbviz.project.offers import Offer, offer_for, offers
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.state import history
from nbviz.ui.state.session import current

MAX_OFFERS = 6  # The next ones show as these are taken.


def offer_better_uses(work: Workspace) -> None:
    if shown := offers(work)[:MAX_OFFERS]:
        with st.container(horizontal=True):
            for offer in shown:
                _button(offer)


def offer_better_use(work: Workspace, feature: str) -> None:
    if offer := offer_for(work, feature):
        _button(offer)


def _button(offer: Offer) -> None:
    st.button(
        blocks.literal(offer.action), f"offer.{offer.label}", on_click=take_offer, args=(offer,)
    )


def take_offer(shown: Offer) -> None:
    """The offer is made anew, since another edit may have come between drawing and clicking."""
    offer = offer_for(current(), shown.column)
    if offer and offer.label == shown.label:
        history.take(offer.label, offer.recipe)
