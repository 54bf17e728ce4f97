"""One prediction as a lecture: the data and the scripts of `mountPresent` in present.js."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nbviz.analysis.explain.steps import Step, tell
from nbviz.analysis.explain.sweep import sweep
from nbviz.markup.charting import script
from nbviz.model.explanation import Explanation
from nbviz.plots.colours import class_colour
from nbviz.plots.theme import MUTED
from nbviz.wording import apart, chance, chances, counted, shortened

MAX_BARS = 6


def present_script() -> str:
    """It builds on the panel's script."""
    parts = (
        "fractions",
        "present_steps",
        "present_sweep",
        "present_grid",
        "present_keys",
        "present",
    )
    return "\n".join(map(script, parts))


def slides(why: Explanation, row_name: str) -> dict[str, Any]:
    """The chapters that need no training rows. The caller adds the `panel`, and the `grid`."""
    names = apart(why.names, 16)
    swept = sweep(why)
    odds = "Odds of {} to {}".format(*(names[at] for at in why.contrast))
    steps = _chapter(why, tell(why)) | {"odds": odds, "smoothing": why.model.settings.smoothing}
    if swept is None:
        return {"row": row_name, "steps": steps}
    stops = {"smoothings": swept.smoothings, "tour": swept.notable}
    return {"row": row_name, "steps": steps, "sweep": _chapter(why, swept.steps) | stops}


def _chapter(why: Explanation, steps: Sequence[Step]) -> dict[str, Any]:
    """Beyond a few classes, those that never lead share one bar."""
    names = apart(why.names, 26)
    order = list(why.names.order)
    shown, rest = order, []
    if len(order) > MAX_BARS:
        ranked = why.names.largest_first(np.max([step.log_belief for step in steps], axis=0))
        order = list(dict.fromkeys([*why.contrast, *ranked]))
        shown, rest = order[: MAX_BARS - 1], order[MAX_BARS - 1 :]
    bars = [{"name": names[at], "colour": class_colour(why.model.names, at)} for at in shown]
    if rest:
        bars.append({"name": counted(len(rest), "other"), "colour": MUTED})
    return {"bars": bars, "slides": [_slide(step, shown, rest) for step in steps]}


def _slide(step: Step, shown: list[int], rest: list[int]) -> dict[str, Any]:
    logs = step.log_belief[shown].tolist()
    all_texts = chances(step.log_belief)
    texts = [all_texts[at] for at in shown]
    if rest:
        logs.append(np.logaddexp.reduce(step.log_belief[rest]))
        texts.append(chance(logs[-1]))
    return {
        "title": shortened(step.title, 80),
        "sentence": step.sentence,
        "effect": shortened(step.effect, 24),
        "shares": np.exp(logs).tolist(),
        "chances": texts,
        "caption": shortened(step.caption, 60),
        "working": [step.working[at]._asdict() for at in shown if step.working],
    }
