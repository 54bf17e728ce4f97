"""What stands beside a project's score: each step's, the last step's effect, and any doubts."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from nbviz.analysis.check.findings import Finding, Outcome
from nbviz.analysis.check.leaks import leaks_in, plain_kinds, with_the_score_without
from nbviz.analysis.heldout.classes import mostly_missed
from nbviz.analysis.heldout.found import both_scores
from nbviz.analysis.heldout.observed import ObservedRates
from nbviz.analysis.heldout.validation import Effect, Validation, effect_of
from nbviz.errors import InputError, Note
from nbviz.model.search import Score, Search
from nbviz.model.spec import Spec
from nbviz.project.history import Step
from nbviz.project.project import Project
from nbviz.project.recipe import Recipe
from nbviz.project.workspace import Workspace, build, of_model, of_rows


def score_of(project: Project, step: Step, *measures: str) -> Score | None:
    """It stays with the step, since the cache holds fewer models than a history has steps."""
    if step.score is None or not step.score.figures.keys() >= set(measures):
        try:
            step.score = build(project, step.recipe).assessment.score(*measures)
        except InputError:
            return None
    return step.score


def doubts(work: Workspace) -> Sequence[Finding]:
    """Why the score may be too good to be true, worst first."""
    return leaking(work, work.assessment.measure).findings


@of_model()
def leaking(work: Workspace, measure: str) -> Outcome:
    settings = work.model.settings
    found = _leaks(work, plain_kinds(settings))
    return with_the_score_without(found, work.held_out, settings, measure)


@of_rows()
def _leaks(work: Workspace, kinds: dict[str, str]) -> Outcome:
    return leaks_in(work.plain_folds, kinds)


def other_folds(work: Workspace) -> Recipe:
    """Shuffled in place of those that keep together what was found, or the other way round."""
    return work.recipe.but(shuffle=not work.recipe.shuffle)


def found_together(work: Workspace) -> Note | None:
    """If rows were found to belong together: what was done, with the score both ways."""
    if work.training.found is None:
        return None
    return both_scores(work.assessment, build(work.project, other_folds(work)).held_out)


@of_model()
def observed_rates(work: Workspace, at: int) -> ObservedRates | None:
    """For one class. None without enough held-out rows, or if they are not the model's own."""
    if work.rows is None or work.other_table_caveat:
        return None
    if work.rows.for_unseen(work.model.settings) != work.model.settings:
        return None  # The model knows a row's unit, and the folds' models did not.
    return ObservedRates.of(work.held_out, at)


@of_model()
def missed_class(work: Workspace) -> str:
    return mostly_missed(work.held_out, work.model.names)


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
    recipe = (earlier or work).recipe
    return LastStep(label, before, _effect(work, recipe.spec, recipe.tuned, measure), repriced)


@of_model()
def _effect(work: Workspace, spec: Spec, search: Search | None, measure: str) -> Effect:
    """Of the change from an earlier spec and its search, on the same rows."""
    earlier = build(work.project, work.recipe.but(spec=spec, tuned=search))
    return effect_of(earlier.held_out, work.held_out, measure)


def _a_step_back(work: Workspace) -> Workspace | None:
    """If it scores the same rows in the same folds. The parts of a date change neither."""
    step, now = work.project.history.previous, work.recipe
    if (
        step
        and step.recipe.on_the_table_of(now) == step.recipe
        and step.recipe.question == now.question
    ):
        with suppress(InputError):
            return build(work.project, step.recipe)
    return None
