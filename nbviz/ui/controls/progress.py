"""Long work behind a progress bar. Moving the bar also lets a new click interrupt the work."""

from collections.abc import Callable, Hashable
from time import monotonic

import streamlit as st

from nbviz.analysis.heldout.sampling import Progress
from nbviz.project.caches import Result
from nbviz.project.workspace import Workspace

_PAUSE = 0.2  # Seconds between two moves of the bar.


def watched(
    work: Workspace, key: Hashable, compute: Callable[[Progress], Result], text: str
) -> Result:
    """`work.of_model`, for work that reports how far it has come."""
    place, moved = st.empty(), 0.0

    def report(share: float) -> None:
        nonlocal moved
        if monotonic() - moved > _PAUSE:
            place.progress(share, text)
            moved = monotonic()

    def run() -> Result:
        report(0.0)
        return compute(report)

    try:
        return work.of_model(key, run)
    finally:
        place.empty()
