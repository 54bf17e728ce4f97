"""Long work: a first answer from a sample, and the full one on request, behind a progress bar.

Any click starts a new run of the page, and the old one ends when it next moves the bar.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Protocol

import streamlit as st

from nbviz.analysis.heldout.sampling import Progress
from nbviz.ui.controls import blocks

_PAUSE = 0.2  # Seconds between two moves of the bar.


class Sampling(Protocol):
    """The choices of a page that can answer from a sample."""

    full: bool


@contextmanager
def bar(text: str, cancel: Callable[[], None] | None = None) -> Iterator[Progress]:
    """A bar that shows once there is progress to tell. With `cancel`, it has that button."""
    place = st.empty()
    slot = None
    last_moved = 0.0

    def report(share: float) -> None:
        nonlocal slot, last_moved
        if slot is None:
            row = place.container(horizontal=True, vertical_alignment="bottom")
            slot = row.empty()
            if cancel:
                row.button("Cancel", f"cancel.{text}", on_click=cancel)
        if monotonic() - last_moved > _PAUSE:
            slot.progress(share, text)
            last_moved = monotonic()

    try:
        yield report
    finally:
        place.empty()


def back_to_sample(choices: Sampling) -> Callable[[], None] | None:
    """What cancels the full answer, if it was asked for."""
    return (lambda: setattr(choices, "full", False)) if choices.full else None


def offer_full(choices: Sampling, sampled: str) -> None:
    """Says what was `sampled`, beside the button for the full answer; or else the way back."""
    if not (sampled or choices.full):
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        if choices.full:
            blocks.say("This is the full answer. It is worked out anew after each change.", "quiet")
            st.button("Back to the quick answer", "sampled", on_click=back_to_sample(choices))
        else:
            blocks.say(sampled, "notice")
            st.button("Get the full answer", "full", on_click=setattr, args=(choices, "full", True))
