"""What would flip the decision: other values, another prior, another λ."""

import numpy as np
import streamlit as st

from nbviz.analysis.explain.flips import MAX_COMBINED, Flip
from nbviz.analysis.explain.sensitivity import against_smoothing, break_even
from nbviz.markup.fragments import chip
from nbviz.plots.explain.intervals import MAX_LINES
from nbviz.project import whatif
from nbviz.ui.controls import blocks
from nbviz.ui.controls.levers import ask_levers
from nbviz.ui.explain.scene import Scene
from nbviz.views import levers
from nbviz.views.explaining import smoothing_chart
from nbviz.wording import counted, exact, from_log, percent

MAX_SHOWN = 12
_FLAT = 0.01  # Probabilities that move less than this along λ need no chart.
_BARELY = 0.01  # A new class that leads the old one by less has only just won.


def show(scene: Scene) -> None:
    work, why = scene.work, scene.why
    heading = st.empty()
    ask_levers(work, "Every feature, until you name some")
    flips = levers.flips_of(work, scene.row)
    with heading:
        blocks.say(_summary(flips, bool(levers.named(work))), "heading")
    for flip in flips[:MAX_SHOWN]:
        changes = " and ".join(
            scene.worded(name, scene.row[name], new) for name, new in flip.changes.items()
        )
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.button(
                "Apply", key=f"flip.{flip.changes}", on_click=whatif.edit, args=(work, flip.changes)
            )
            outcome = chip(why.names, flip.decision)
            blocks.say(f"{changes} gives " + outcome + f", {_margin(flip, why.decision)}")
    if len(flips) > MAX_SHOWN:
        more = f"And {len(flips) - MAX_SHOWN:,} more."
        blocks.say(f"{more} Name fewer levers to see them.", "quiet", on_a_slide=more)
    blocks.say(_prior(scene))
    if not work.model.statistics.stated:
        _smoothing(scene)


def _margin(flip: Flip, before: int) -> str:
    """A category may only just win, and "50%" would read as a tie."""
    posterior = flip.verdict.posterior[:, 0]
    if abs(posterior[flip.decision] - posterior[before]) < _BARELY:
        return "but only just"
    return flip.verdict.chances()[flip.decision]


def _summary(flips: list[Flip], has_levers: bool) -> str:
    if not flips and has_levers:
        return "No flip found with these levers, alone or together"
    if not flips:
        return f"No flip found, with up to {MAX_COMBINED} changes within the training range"
    if len(flips[0].changes) > 1:
        return f"No single change flips it, but {len(flips[0].changes)} together do"
    return counted(len(flips), "feature flips it alone", "features flip it, nearest first")


def _prior(scene: Scene) -> str:
    why = scene.why
    name = why.names[why.decision]
    even = break_even(why)
    if even is None:
        return f"No prior would flip it: {name} wins however rare it is."
    log = -np.logaddexp(0, -even[0])
    needed = percent(np.exp(log)) if log > np.log(0.001) else from_log(log)
    now = percent(np.exp(why.model.log_prior[why.decision]))
    rest = ", the others keeping their proportions" if len(why.names) > 2 else ""
    return (
        f"The decision breaks even at a prior of {needed} for {name} (now {now}). "
        f"Below that it is {why.names[even[1]]}{rest}."
    )


def _smoothing(scene: Scene) -> None:
    why, now = scene.why, scene.work.model.settings.smoothing
    smoothings = scene.work.model.settings.smoothings
    verdict = against_smoothing(why, smoothings)
    flipping = np.flatnonzero(verdict.decision != why.decision)
    if len(flipping):
        at = flipping[np.abs(flipping - smoothings.index(now)).argmin()]
        sentence = f"At λ = {exact(smoothings[at])} it would be {why.names[verdict.decision[at]]}."
    else:
        sentence = (
            f"It stays {why.names[why.decision]} at each λ drawn, from 0 to {smoothings[-1]:,g}."
        )
    if np.ptp(verdict.posterior, axis=1).max() < _FLAT:
        blocks.say(sentence)
        return
    if len(why.names) > MAX_LINES:
        sentence += f" The chart has the {MAX_LINES} likeliest classes."
    blocks.say(sentence)
    blocks.draw([smoothing_chart(why, verdict)])
