"""The class to find, the budget, and a threshold under which the probabilities have moved."""

from dataclasses import dataclass
from itertools import takewhile

import numpy as np
import pandas as pd

from nbviz.analysis.decide.gains import Gains, ranked
from nbviz.analysis.decide.priors import reweighted
from nbviz.analysis.decide.rules import threshold_for
from nbviz.analysis.heldout.costs import CostCurve, cost_curve
from nbviz.analysis.heldout.metrics import confusion, measure
from nbviz.arrays import Floats, Ints
from nbviz.errors import InputError
from nbviz.project.typed import decimal_mark
from nbviz.project.workspace import Workspace, build
from nbviz.table.conditions import rows_where, typed_condition
from nbviz.wording import counted, number

USUAL_SHARE = 0.1  # Of the rows, until a budget is typed.


def positive(work: Workspace) -> int:
    """As chosen; or else the threshold's class, or the rarest."""
    model, chosen = work.model, work.pages.decide.positive
    if chosen in model.names:
        return model.names.index(chosen)
    return model.settings.flagged(model.statistics.class_counts)


def gains_of(work: Workspace) -> Gains:
    held_out, at = work.held_out, positive(work)
    return work.of_model(("gains", at), lambda: ranked(held_out.verdict, held_out.folds.labels, at))


def budget(work: Workspace) -> int:
    """How many of the scored rows to act on."""
    own, rows = work.pages.decide, len(work.folds.rows)
    wanted = USUAL_SHARE * rows if own.budget is None else own.budget
    if own.budget is not None and own.in_percent:
        wanted = own.budget * rows / 100
    return round(min(max(1, wanted), rows))


def profit(work: Workspace) -> Floats | None:
    """By the number of rows acted on, once a hit has a gain."""
    own = work.pages.decide
    return gains_of(work).profit(own.gain, own.price or 0.0) if own.gain else None


def told(work: Workspace) -> tuple[str, str]:
    """What the budget finds, and what it earns."""
    rows, name = budget(work), work.model.names[positive(work)]
    headline, detail = gains_of(work).told(rows, name, work.folds.groups)
    if (earned := profit(work)) is None:
        return headline, detail
    best = f"The most is {number(earned.max())}, at {counted(int(earned.argmax()), 'row')}"
    best += ", picked in hindsight." if earned.argmax() else ": acting does not pay."
    return headline, f"{detail} The profit is {number(earned[rows])}. {best}"


def ranked_list(work: Workspace, acted_on: int) -> pd.DataFrame:
    """The scored rows as they were written, the likeliest first, after their held-out scores."""
    assert work.table is not None
    found, held_out, names = gains_of(work), work.held_out, work.model.names
    index, ranks = held_out.index[found.order], np.arange(1, len(found) + 1)
    ours = pd.DataFrame({
        "rank": ranks, "row": index + 1, "act": np.where(ranks <= acted_on, "yes", "no"),
        f"P({names[positive(work)]})": found.shares,
        "prediction": np.array(names, dtype=object)[held_out.verdict.decision[found.order]],
    })  # fmt: skip
    cells = work.table.raw.loc[index].reset_index(drop=True)
    if count := work.recipe.roles.columns(cells.columns).get("count"):
        cells[count] = "1"  # Each case has a line.
    return pd.concat([ours, cells.rename(columns={n: f"{n} (input)" for n in ours})], axis=1)


def rows_meeting(work: Workspace, conditions: str) -> Ints:
    """The training rows that meet conditions on any of the table's columns, between semicolons."""
    assert work.table is not None
    frame = work.table.frame
    texts = filter(str.strip, conditions.split(";"))
    where = [typed_condition(text, frame, decimal_mark(work)) for text in texts]
    met = pd.Series(rows_where(where, frame), frame.index)
    return np.flatnonzero(met.loc[work.training.features.index])


@dataclass(frozen=True)
class Drift:
    then: int  # The held-out rows that the threshold flagged when it was chosen,
    now: int  # and those that it flags now.
    again: float  # The threshold that flags as large a share as then.


def drift(work: Workspace) -> Drift | None:
    """None unless later steps have changed how many rows the threshold flags."""
    threshold, given = work.model.settings.threshold, work.recipe.arguments.get("threshold")
    if threshold is None or work.rows is None:
        return None
    trail = work.project.history.trail()
    since = list(takewhile(lambda step: step.recipe.arguments.get("threshold") == given, trail))
    try:
        before = build(work.project, since[-1].recipe).held_out.verdict.decision == threshold[0]
    except InputError:
        return None
    verdict = work.held_out.verdict
    then = round(float(before.mean()) * len(verdict.decision))
    now = int(np.count_nonzero(verdict.decision == threshold[0]))
    if abs(now - then) <= 0.02 * then:
        return None
    again = threshold_for(verdict.posterior[threshold[0]], then)
    flagged = np.count_nonzero(verdict.posterior[threshold[0]] >= again)
    return None if flagged == now else Drift(then, now, again)


def mistakes(work: Workspace) -> Ints:
    """The held-out rows by true class, then by predicted class."""
    held_out, classes = work.held_out, len(work.model.names)
    labels, decision = held_out.folds.labels, held_out.verdict.decision
    return work.of_model("confusion", lambda: confusion(labels, decision, classes))


def costs_by_threshold(work: Workspace, at: int, miss: float, rule: float) -> CostCurve:
    held_out = work.held_out
    verdict, labels, costs = held_out.verdict, held_out.folds.labels, held_out.costs
    worth = held_out.worth if costs else None
    return work.of_model(
        ("cost curve", at), lambda: cost_curve(verdict, labels, at, miss, rule, costs, worth)
    )


def scores_by_mix(work: Workspace, priors: tuple[float, ...]) -> tuple[dict[str, float], ...]:
    """The held-out scores with the classes in the table's shares, and in these."""
    held_out = work.held_out
    return work.of_model(
        ("reweighted", priors),
        lambda: (measure(held_out.verdict, held_out.folds.labels), reweighted(held_out, priors)),
    )
