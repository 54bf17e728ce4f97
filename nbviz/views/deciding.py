"""The class to find, the budget, and a threshold under which the probabilities have moved."""

from dataclasses import dataclass
from functools import partial
from itertools import count, takewhile

import numpy as np
import pandas as pd

from nbviz.analysis.decide.action_list import ActionList, held_out_scorers
from nbviz.analysis.decide.gains import Gains, ranked
from nbviz.analysis.decide.priors import reweighted
from nbviz.analysis.decide.rules import threshold_for
from nbviz.analysis.heldout.costs import CostCurve, cost_curve
from nbviz.analysis.heldout.metrics import confusion, measure
from nbviz.arrays import Floats, Ints
from nbviz.errors import InputError
from nbviz.project.choices import Decide, NewRows
from nbviz.project.workspace import Workspace, build, of_model
from nbviz.views.assessing import observed_rates
from nbviz.views.levers import best_moves
from nbviz.wording import counted, number

USUAL_SHARE = 0.1  # Of the rows, until a budget is typed.


def gains_of(work: Workspace) -> Gains:
    return _gains(work, work.interest)


@of_model()
def _gains(work: Workspace, at: int) -> Gains:
    return ranked(work.held_out.verdict, work.held_out.folds.labels, at)


def typed_budget(choices: Decide | NewRows, rows: int) -> int | None:
    """How many of so many rows to act on, if a budget was typed."""
    if choices.budget is None:
        return None
    wanted = choices.budget * rows / 100 if choices.in_percent else choices.budget
    return round(min(max(1, wanted), rows)) if wanted > 0 else 0


def typed_share(choices: Decide | NewRows, rows: int) -> float | None:
    """The same budget in percent, with the fewest digits that give as many rows."""
    top = typed_budget(choices, rows)
    if top is None or choices.in_percent:
        return choices.budget
    shares = (float(f"{100 * top / rows:.{digits}g}") for digits in count(2))
    return next(share for share in shares if round(share * rows / 100) == top)


def budget(work: Workspace) -> int:
    """How many of the table's scored rows to act on."""
    rows = len(work.folds.rows)
    typed = typed_budget(work.pages.decide, rows)
    return max(1, round(USUAL_SHARE * rows)) if typed is None else typed


def best_budget(work: Workspace) -> int:
    """The most profitable in hindsight."""
    choices = work.pages.decide
    return gains_of(work).best(choices.gain or 0.0, choices.price or 0.0)


def profit(work: Workspace) -> Floats | None:
    """By the number of rows acted on, once a hit has a gain."""
    choices = work.pages.decide
    return gains_of(work).profit(choices.gain, choices.price or 0.0) if choices.gain else None


def answer(work: Workspace) -> tuple[str, str]:
    """What the budget finds, and what it earns."""
    rows, name = budget(work), work.model.names[work.interest]
    headline, detail = gains_of(work).told(rows, name, work.folds.groups)
    if (earned := profit(work)) is None:
        return headline, detail
    best = best_budget(work)
    most = f"The most is {number(earned[best], 6)}, at {counted(best, 'row')}"
    most += ", picked in hindsight." if best else ": acting does not pay."
    return headline, f"{detail} The profit is {number(earned[rows], 6)}. {most}"


def action_list(work: Workspace, wanted: int, top: int | None) -> ActionList:
    """Of the table's scored rows, held out."""
    held_out, model = work.held_out, work.model
    return ActionList(
        model.names, held_out.verdict, wanted, top, held_out.index.to_numpy() + 1,
        partial(held_out_scorers, held_out.folds, model.settings),
        observed_rates(work, wanted), best_moves(work, wanted),
    )  # fmt: skip


def scored_cells(work: Workspace) -> pd.DataFrame:
    assert work.table is not None
    cells = work.table.raw.loc[work.held_out.index]
    if cases := work.recipe.roles.columns(cells.columns).get("count"):
        cells[cases] = "1"  # Each case has a line.
    return cells


def ranked_list(work: Workspace, wanted: int, top: int | None) -> pd.DataFrame:
    return action_list(work, wanted, top).with_cells(scored_cells(work))[0]


@dataclass(frozen=True)
class Drift:
    then: int  # The held-out rows that the threshold flagged when it was chosen,
    now: int  # and those that it flags now.
    again: float  # The threshold that flags as large a share as then.


def drift(work: Workspace) -> Drift | None:
    """None unless later steps have changed how many rows the threshold flags."""
    threshold, argument = work.model.settings.threshold, work.recipe.spec.threshold
    if threshold is None or work.rows is None:
        return None
    trail = work.project.history.trail()
    since = list(takewhile(lambda step: step.recipe.spec.threshold == argument, trail))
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


@of_model()
def mistakes(work: Workspace) -> Ints:
    """The held-out rows by true class, then by predicted class."""
    held_out = work.held_out
    return confusion(held_out.folds.labels, held_out.verdict.decision, len(work.model.names))


@of_model()
def costs_by_threshold(work: Workspace, at: int, miss: float, rule: float) -> CostCurve:
    held_out = work.held_out
    verdict, labels, costs = held_out.verdict, held_out.folds.labels, held_out.costs
    return cost_curve(verdict, labels, at, miss, rule, costs, held_out.worth if costs else None)


@of_model()
def scores_by_mix(work: Workspace, priors: tuple[float, ...]) -> tuple[dict[str, float], ...]:
    """The held-out scores with the classes in the table's shares, and in these."""
    held_out = work.held_out
    return measure(held_out.verdict, held_out.folds.labels), reweighted(held_out, priors)
