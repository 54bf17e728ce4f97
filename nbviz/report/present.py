"""The steps of one prediction, as the data that present.js shows."""

from typing import Any

import numpy as np

from nbviz.analysis.explain.steps import Step, tell
from nbviz.model.explanation import Explanation
from nbviz.plots.colours import class_colour
from nbviz.plots.theme import MUTED
from nbviz.wording import chance, chances, counted, shortened

MAX_BARS = 6


def slides(why: Explanation) -> dict[str, Any]:
    """Beyond a few classes, those that never lead share one bar."""
    steps, order = tell(why), list(range(len(why.names)))
    shown, rest = order, []
    if len(order) > MAX_BARS:
        ranked = np.argsort(-np.max([step.log_belief for step in steps], axis=0), kind="stable")
        order = list(dict.fromkeys([why.decision, *ranked.tolist()]))
        shown, rest = order[: MAX_BARS - 1], order[MAX_BARS - 1 :]
    bars = [
        {"name": shortened(why.names[at], 26), "colour": class_colour(why.names, at)}
        for at in shown
    ]
    if rest:
        bars.append({"name": counted(len(rest), "other class", "other classes"), "colour": MUTED})
    odds = "Odds of {} to {}".format(*(shortened(why.names[at], 16) for at in why.contrast))
    return {"bars": bars, "odds": odds, "steps": [_slide(step, shown, rest) for step in steps]}


def _slide(step: Step, shown: list[int], rest: list[int]) -> dict[str, Any]:
    logs, every = step.log_belief[shown].tolist(), chances(step.log_belief)
    texts = [every[at] for at in shown]
    if rest:
        logs.append(np.logaddexp.reduce(step.log_belief[rest]))
        texts.append(chance(logs[-1]))
    return {
        "title": shortened(step.title, 80),
        "sentence": step.sentence,
        "effect": shortened(step.effect, 24),
        "shares": np.exp(logs).tolist(),
        "chances": texts,
    }
