"""What stands beside a project's score: each step's, the last step's effect, and any doubts."""

from contextlib import suppress
from dataclasses import dataclass

from nbviz.analysis.check.findings import Case, Finding, Suspects
from nbviz.analysis.check.too_good import plain_kinds, suspects_in, too_good
from nbviz.analysis.heldout.classes import mostly_missed
from nbviz.analysis.heldout.validation import Effect, Validation, effect_of
from nbviz.errors import InputError
from nbviz.model.tuned import Score
from nbviz.project.history import Step
from nbviz.project.project import Project
from nbviz.project.workspace import Workspace, build


def score_of(project: Project, step: Step, *measures: str) -> Score | None:
    """It stays with the step, since the cache holds fewer models than a history has steps."""
    if step.score is None or not step.score.figures.keys() >= set(measures):
        try:
            step.score = build(project, step.recipe).assessment.score(*measures)
        except InputError:
            return None
    return step.score


def suspects(work: Workspace) -> Suspects:
    kinds, counted = plain_kinds(work.model.settings), bool(work.recipe.count)
    key = ("suspects", tuple(kinds.items()))
    return work.of_rows(key, lambda: suspects_in(work.plain_folds, kinds, counted))


def doubts(work: Workspace) -> list[Finding]:
    """Why the score may be too good to be true, worst first."""
    case = Case(work.model, work.held_out, suspects(work))
    return work.of_model("too good", lambda: too_good(case))


def missed_class(work: Workspace) -> str:
    return work.of_model("missed", lambda: mostly_missed(work.held_out, work.model.names))


@dataclass(frozen=True)
class LastStep:
    """What it did to the held-out scores. With no `label`, no step on these rows came before."""

    label: str
    before: Validation
    effect: Effect
    repriced: bool  # The step changed the costs or the priors, and both sides pay the new ones.


def last_step(work: Workspace) -> LastStep:
    earlier = _a_step_back(work)
    measure = work.assessment.measure
    label = work.project.history.now.label if earlier else ""
    before, after = (earlier or work).held_out, work.held_out
    repriced = bool(after.costs) and (before.costs, before.priors) != (after.costs, after.priors)
    key = ("effect", (earlier or work).model_key, measure)
    return LastStep(
        label, before, work.of_model(key, lambda: effect_of(before, after, measure)), repriced
    )


def _a_step_back(work: Workspace) -> Workspace | None:
    """If it scores the same rows in the same folds. The parts of a date change neither."""
    step, now = work.project.history.previous, work.recipe
    if step and step.recipe.read == now.read and step.recipe.question == now.question:
        with suppress(InputError):
            return build(work.project, step.recipe)
    return None
