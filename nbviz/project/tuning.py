"""Auto-tune as a step of a project: what it keeps, the run itself, and how it compares."""

from dataclasses import dataclass, replace
from typing import Any

from nbviz.analysis.heldout.assessment import Assessment, name_of
from nbviz.analysis.heldout.sampling import Progress, unwatched
from nbviz.analysis.heldout.validation import validate
from nbviz.analysis.tune.tuning import Outcome, arguments_for, tune
from nbviz.errors import InputError, Note
from nbviz.model.tuned import Goal, Search
from nbviz.project import picks
from nbviz.project.jobs import Job
from nbviz.project.project import Pending, Project
from nbviz.project.recipe import Recipe
from nbviz.project.searches import keep_choices, record_of, search_from
from nbviz.project.untuning import as_changes, untuned
from nbviz.project.workspace import Workspace, build, take_step
from nbviz.table.kinds import IGNORE
from nbviz.wording import counted, listed

_RULE = ("priors", "smooth_prior", "costs", "threshold")  # A search takes no notice of these.


@dataclass(frozen=True)
class ByHand:
    """Something that the user set, which auto-tune keeps unless it is released."""

    setting: str  # "shape", or the name of an argument.
    column: str
    sentence: str

    @property
    def key(self) -> str:
        return f"{self.setting}:{self.column}"


def set_by_hand(work: Workspace) -> list[ByHand]:
    start = untuned(work)
    settings = build(work.project, start).model.settings
    named = start.arguments.get("kinds", {})
    edits = []
    for column, kind in settings.kinds.items():
        name, bins = listed([column]), settings.column_bins.get(column)
        if kind == IGNORE:
            if column in named:
                edits.append(ByHand("shape", column, f"{name} is switched off"))
            continue
        if pools := settings.pools_of(column):
            edits.append(ByHand("pool", column, f"{name} has the {_pools(list(pools))}"))
        elif kind == "binned" and isinstance(bins, tuple):
            steps = counted(len(bins) + 1, "step")
            edits.append(ByHand("shape", column, f"{name} has your {steps}"))
        elif column in named or (kind == "binned" and bins):
            edits.append(ByHand("shape", column, f"{name} is {kind}"))
        if favoured := settings.monotone.get(column):
            sentence = f"A higher {name} never counts against {listed([favoured])}"
            edits.append(ByHand("monotone", column, sentence))
        if column in settings.gaps:
            edits.append(ByHand("gaps", column, f"A missing {name} counts as evidence"))
    for column in settings.dates:
        sentence = f"The parts of the date {listed([column])} are features"
        edits.append(ByHand("dates", column, sentence))
    return edits


def _pools(names: list[str]) -> str:
    return f"{'pool' if len(names) == 1 else 'pools'} {listed(names, 3)}"


def starting_recipe(work: Workspace) -> Recipe:
    """The untuned settings plus the edits, less what the user has released."""
    start = untuned(work)
    by_setting = {"shape": ("kinds", "bins"), "pool": ("kinds", "pool")}
    for edit in set_by_hand(work):
        if edit.key in work.pages.tune.released:
            for setting in by_setting.get(edit.setting, (edit.setting,)):
                start = start.but(**{setting: _without(start.arguments.get(setting), edit.column)})
    return start.but(weights=None, pairs=None) if start != untuned(work) else start


def _without(setting: Any, column: str) -> Any:
    if isinstance(setting, dict):
        return {name: value for name, value in setting.items() if name != column} or None
    if isinstance(setting, list) and all(isinstance(name, str) for name in setting):
        return [name for name in setting if name != column] or None
    return setting


def _goal(start: Workspace, scorecard: bool) -> Goal:
    kinds = start.model.kinds
    shapes = (edit.column for edit in set_by_hand(start) if edit.setting == "shape")
    return Goal(scorecard=scorecard, keep=tuple(name for name in shapes if kinds[name] != IGNORE))


@dataclass(frozen=True)
class Run:
    outcome: Outcome
    best: Outcome | None  # Beside a scorecard: the search for the best score, to compare it with.


def run(
    start: Workspace, scorecard: bool, progress: Progress = unwatched, nested: bool = True
) -> Run:
    folds, settings, goal = start.folds, start.model.settings, _goal(start, scorecard)
    if not (scorecard and nested):
        return Run(tune(folds, settings, goal, nested, progress), None)
    card = tune(folds, settings, goal, progress=lambda done: progress(done / 2))
    best = tune(
        folds, settings, _goal(start, False), progress=lambda done: progress(0.5 + done / 2)
    )
    return Run(card, best)


def take(start: Workspace, done: Run) -> tuple[Note, ...]:
    """Make a finished run the project's next step. It gives the run's notes."""
    project, tuned = start.project, done.outcome.tuned
    if tuned is None or (search := tuned.search) is None:
        return done.outcome.notes
    best = done.best.tuned.search if done.best and done.best.tuned else None
    keep_choices(project, search)
    if best:
        keep_choices(project, best)
    arguments = start.arguments.but(kinds=start.recipe.arguments.get("kinds"))
    kinds = arguments_for(search.result, arguments, start.model.settings).kinds
    recipe = start.recipe.but(
        **as_changes(search.result) | {"kinds": kinds},
        tuned=record_of(tuned, best),
        picked=picks.after_a_search(start.recipe, search.goal.keep),
        optimistic=None,
    )
    now = build(project)
    if (now.target, now.model.names) == (start.target, start.model.names):
        recipe = _with_the_rule_of(now.recipe, recipe)
    take_step(project, "Tuned as a scorecard" if search.goal.scorecard else "Auto-tuned", recipe)
    return done.outcome.notes


def _with_the_rule_of(now: Recipe, tuned: Recipe) -> Recipe:
    """The rule may have been set, or picked by its score, while the search ran."""
    picked = [pick for pick in tuned.picked if pick not in _RULE]
    picked += [pick for pick in now.picked if pick in _RULE]
    return tuned.but(**{name: now.arguments.get(name) for name in _RULE}, picked=picked)


def tune_now(
    work: Workspace, scorecard: bool, progress: Progress = unwatched, nested: bool = True
) -> tuple[Note, ...]:
    start = build(work.project, starting_recipe(work))
    return take(start, run(start, scorecard, progress, nested))


def begin(work: Workspace, scorecard: bool) -> None:
    """Ask for a run. It goes on beside the pages, so that no click and no refresh ends it."""
    work.project.tuning = Pending(starting_recipe(work), work.project.history.at, scorecard)


def job_of(project: Project) -> Job[Run]:
    """The run that was asked for. It is started if it is not under way."""
    assert project.tuning is not None
    start, scorecard = build(project, project.tuning.start), project.tuning.scorecard
    key = ("auto-tune", _goal(start, scorecard))
    job: Job[Run] = start.of_model(key, Job)
    job.resume(lambda progress: run(start, scorecard, progress))
    return job


def cancel(project: Project) -> None:
    if project.tuning:
        job_of(project).cancel()
    project.tuning = None


def finish(project: Project, job: Job[Run]) -> None:
    """Raises what the run raised, or a notice if it replaces changes that were made meanwhile."""
    pending, project.tuning = project.tuning, None
    assert pending is not None
    asked_at = next(
        (step.recipe for step in project.history.steps if step.number == pending.at), None
    )
    meanwhile = asked_at is None or _but_the_rule(asked_at) != _but_the_rule(project.recipe)
    take(build(project, pending.start), job.result())
    project.pages.tune.released = []
    if meanwhile:
        raise InputError(
            "Auto-tune has finished, from the settings that it started with. Undo brings back "
            "what you changed while it ran."
        )


def _but_the_rule(recipe: Recipe) -> Recipe:
    return recipe.but(**dict.fromkeys(_RULE), picked=None)


def before_tuning(work: Workspace) -> Assessment:
    """The model that the search started from, on the same folds and at the same costs."""
    assert work.search is not None
    settings = work.search.starting_point(work.model.settings)
    held_out = work.of_model("untuned", lambda: validate(work.folds.following(None), settings))
    return replace(work.assessment, held_out=held_out)


def best_beside(work: Workspace) -> Assessment | None:
    """For a scorecard: what tuning for the best score gave, on the same folds and costs."""
    record = (work.recipe.tuned or {}).get("best")
    if record is None or work.search is None:
        return None
    best: Search = search_from(record)
    settings = best.result.within(best.starting_point(work.model.settings))
    held_out = work.of_model("best beside", lambda: validate(work.following(best), settings))
    return replace(work.assessment, held_out=held_out)


def price_of_a_scorecard(work: Workspace) -> str:
    if (best := best_beside(work)) is None:
        return ""
    now = work.assessment
    return (
        f"Tuned for the best score, with no limits on its shape, the model's "
        f"{name_of(now.measure)} is {best.value}. As a scorecard it is {now.value}."
    )
