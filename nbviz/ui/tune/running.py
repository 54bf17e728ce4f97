"""A run of auto-tune, followed from whichever page is open."""

from typing import Any

import streamlit as st

from nbviz.errors import InputError
from nbviz.ui.state import session

_TICK = 0.2  # Seconds between two moves of the bar.


def begin(scorecard: bool = False) -> None:
    """For a button's callback."""
    from nbviz.project import tuning  # The first page does not wait for the search's libraries.

    try:
        tuning.begin(session.current(), scorecard)
    except InputError as problem:
        session.tell(problem.worded("page"))


def follow(place: Any) -> None:
    """Comes last on a page. It shows the run's progress in `place`, and then the tuned model."""
    project = session.project()
    if project.tuning is None or place is None:
        return
    from nbviz.project import tuning

    waiting = "Auto-tune is searching, and then searches again inside each fold"
    if project.tuning.label:
        waiting = "Auto-tune is searching again, with the new rows"
    try:
        job = tuning.job_of(project)
        with place.container(horizontal=True, vertical_alignment="bottom", key="tuning"):
            bar = st.progress(job.progress, waiting)
            st.button("Cancel", "cancel auto-tune", on_click=tuning.cancel, args=(project,))
        while not job.result.ready():
            job.result.wait(_TICK)
            bar.progress(job.progress, waiting)
        tuning.finish(project, job)
    except InputError as problem:
        tuning.cancel(project)
        session.tell(problem.worded("page"))
    st.rerun()
