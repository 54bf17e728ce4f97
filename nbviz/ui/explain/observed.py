"""The observed rate under the posterior. It needs the held-out scores, so it is filled in last."""

import streamlit as st

from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks, recording
from nbviz.ui.explain.scene import Scene
from nbviz.ui.state import history, session
from nbviz.ui.tune.running import begin
from nbviz.views.assessing import observed_rates
from nbviz.wording import exact

_PLACE = "observed rate"


def reserve(scene: Scene) -> None:
    st.session_state[_PLACE] = (st.container(key="observed"), scene)
    if recording.is_to_be_kept():
        fill(scene.work)


def fill(work: Workspace) -> None:
    """Where one of a model's chances misleads, the line stays for every row, so nothing jumps."""
    place, scene = st.session_state.pop(_PLACE, (None, None))
    if scene is None or scene.work.model is not work.model or work.rows is None:
        return
    rates = observed_rates(work, scene.why.decision)
    if rates is None or not rates.ever_differs:
        return
    with place.container(horizontal=True, vertical_alignment="center", wrap=False):
        differs = rates.differs(scene.why.verdict)[0]
        blocks.say(rates.sentence(scene.why.verdict), "notice" if differs else "quiet")
        offer_calibration(work)


def offer_calibration(work: Workspace) -> None:
    if work.search is None:
        busy = work.project.tuning is not None
        st.button("Auto-tune the chances", "observed.tune", on_click=begin, disabled=busy)
    elif work.model.settings.temperature == 1:
        st.button("Fit a temperature", "observed.temper", on_click=_temper)


def _temper() -> None:
    from nbviz.views.trials import best_temperature  # The first page does not wait for it.

    best = best_temperature(session.current())
    history.apply(f"Set the temperature to {exact(best)}", optimistic=True, temperature=best)
