"""Auto-tune as a step of a project: what it keeps, the run itself, and how it compares."""

import secrets
from dataclasses import dataclass, replace
from threading import Lock

from cachetools import LRUCache

from nbviz.analysis.heldout.assessment import Assessment, name_of
from nbviz.analysis.heldout.sampling import Progress, unwatched
from nbviz.analysis.heldout.validation import Validation, validate
from nbviz.analysis.tune.tuning import notes_on, tune
from nbviz.errors import InputError, Note
from nbviz.model.edits import edited
from nbviz.model.search import Goal, Search
from nbviz.model.spec import RULE, UNSET, WEIGHTING, Spec
from nbviz.project import picks
from nbviz.project.jobs import Job
from nbviz.project.project import Pending, Project
from nbviz.project.recipe import Recipe
from nbviz.project.searches import keep_choices
from nbviz.project.untuning import in_place_of, untuned
from nbviz.project.workspace import Workspace, build, of_model, take_step
from nbviz.table.kinds import IGNORE
from nbviz.wording import counted, listed

_JOBS: LRUCache[str, Job[Search | None]] = LRUCache(100)  # By the name of the run.
_JOBS_LOCK = Lock()


@dataclass(frozen=True)
class ByHand:
    """Something that the user set, which auto-tune keeps unless it is released."""

    settings: tuple[str, ...]  # Fields of the column's spec.
    column: str
    sentence: str

    @property
    def key(self) -> str:
        return f"{self.settings[0]}:{self.column}"


def set_by_hand(work: Workspace) -> list[ByHand]:
    start = untuned(work)
    settings, named = build(work.project, start).model.settings, start.spec.kinds
    edits, shape = [], ("kind", "bins")
    for column, chosen in settings.spec.columns.items():
        name, kind, bins = listed([column]), chosen.kind, chosen.bins
        if chosen.date_parts:
            sentence = f"The parts of the date {name} are features"
            edits.append(ByHand(("date_parts",), column, sentence))
        if kind == IGNORE:
            if column in named:
                edits.append(ByHand(shape, column, f"{name} is switched off"))
            continue
        if pools := settings.pools_of(column):
            edits.append(ByHand(("pools", "kind"), column, f"{name} has the {_pools(list(pools))}"))
        elif kind == "binned" and isinstance(bins, tuple):
            edits.append(ByHand(shape, column, f"{name} has your {counted(len(bins) + 1, 'step')}"))
        elif column in named or (kind == "binned" and bins):
            edits.append(ByHand(shape, column, f"{name} is {kind}"))
        if chosen.direction:
            sentence = f"A higher {name} never counts against {listed([chosen.direction])}"
            edits.append(ByHand(("direction",), column, sentence))
        elif chosen.any_shape:
            edits.append(ByHand(("any_shape",), column, f"{name} may take any shape"))
        if chosen.gap:
            edits.append(ByHand(("gap",), column, f"A missing {name} counts as evidence"))
    return edits


def _pools(names: list[str]) -> str:
    return f"{'pool' if len(names) == 1 else 'pools'} {listed(names, 3)}"


def starting_recipe(work: Workspace) -> Recipe:
    """The untuned spec plus the edits, less what the user has released."""
    start = untuned(work).but(as_saved=None)
    spec = start.spec
    for edit in set_by_hand(work):
        if edit.key in work.pages.tune.released:
            defaults = {setting: getattr(UNSET, setting) for setting in edit.settings}
            spec = spec.with_column(edit.column, **defaults).without(WEIGHTING)
    return start.but(spec=spec)


def _goal(start: Workspace, scorecard: bool) -> Goal:
    shaped = (edit.column for edit in set_by_hand(start) if "bins" in edit.settings)
    keep = tuple(name for name in shaped if start.model.kinds[name] != IGNORE)
    return Goal(scorecard=scorecard, keep=keep)


def run(
    start: Workspace, scorecard: bool, progress: Progress = unwatched, nested: bool = True
) -> Search | None:
    """None if the rows are too few. A scorecard has the search for the best score beside it."""
    goal = _goal(start, scorecard)
    if not (scorecard and nested):
        return _searched(start, goal, nested, progress=progress)
    card = _searched(start, goal, True, progress=lambda done: progress(done / 2))
    best = _searched(
        start, _goal(start, False), True, progress=lambda done: progress(0.5 + done / 2)
    )
    return card and card.but(best=best)


@of_model()
def _searched(start: Workspace, goal: Goal, nested: bool, *, progress: Progress) -> Search | None:
    return tune(start.folds, start.model.settings, goal, nested, progress)


def take(
    start: Workspace, search: Search | None, pending: Pending | None = None
) -> tuple[Note, ...]:
    """Make a finished run the project's next step. It gives the run's notes."""
    project, model = start.project, start.model
    notes = notes_on(start.training, model.settings)
    label, edited_from = (pending.label, pending.edited) if pending else ("", None)
    if search is None:
        if label:  # The new rows are too few to search, but they are taken all the same.
            take_step(project, label, start.recipe)
        return notes
    for one in filter(None, (search, search.best)):
        keep_choices(project, one)
    named, result = start.recipe.spec.kinds, search.result
    picked = picks.after_a_search(start.recipe, search.goal.keep)
    if edited_from:
        result = _with_its_edits(build(project, edited_from), result)
        picked = start.recipe.picked
    unchanged = (name for name, kind in result.kinds.items() if kind == model.kinds[name])
    spec = in_place_of(start.recipe.spec, result, [n for n in unchanged if n not in named])
    # The rule may have been set, or picked by its score, while the search ran.
    now = build(project)
    ruling = (now if (now.target, now.model.names) == (start.target, model.names) else start).recipe
    recipe = start.recipe.but(
        spec=spec.taking(RULE, ruling.spec),
        tuned=search.but(by_fold=(), best=search.best and search.best.but(by_fold=())),
        picked=[pick for pick in picked if pick not in RULE]
        + [pick for pick in ruling.picked if pick in RULE],
    )
    usual = "Tuned as a scorecard" if search.goal.scorecard else "Auto-tuned"
    take_step(project, label or usual, recipe)
    return notes


def _with_its_edits(earlier: Workspace, result: Spec) -> Spec:
    """A new search's result, with what was changed by hand since an earlier search."""
    assert earlier.model.tuned is not None
    now = earlier.model.settings.spec.only(result.columns)
    new_columns = {name: one for name, one in result.columns.items() if name not in now.columns}
    return edited(result, earlier.model.tuned.result, now).with_columns(new_columns)


def tune_now(
    work: Workspace, scorecard: bool, progress: Progress = unwatched, nested: bool = True
) -> tuple[Note, ...]:
    start = build(work.project, starting_recipe(work))
    return take(start, run(start, scorecard, progress, nested))


def begin(work: Workspace, scorecard: bool) -> None:
    """Ask for a run. It goes on beside the pages, so that no click and no refresh ends it."""
    project = work.project
    project.tuning = Pending(
        secrets.token_hex(8), starting_recipe(work), project.history.at, scorecard
    )


def begin_again(work: Workspace, start: Recipe, label: str) -> None:
    """Ask for a tuned model's search to be repeated on other rows. The edits since it stay."""
    project, search = work.project, work.model.tuned
    assert search is not None
    project.tuning = Pending(
        secrets.token_hex(8), start, project.history.at, search.goal.scorecard, label, work.recipe
    )


def job_of(project: Project) -> Job[Search | None]:
    """The run that was asked for. It is started if it is not under way."""
    pending = project.tuning
    assert pending is not None
    start = build(project, pending.start)
    with _JOBS_LOCK:
        if pending.name not in _JOBS:
            _JOBS[pending.name] = Job(lambda progress: run(start, pending.scorecard, progress))
        return _JOBS[pending.name]


def cancel(project: Project) -> None:
    """End the run that was asked for, and forget it."""
    with _JOBS_LOCK:
        if project.tuning and (job := _JOBS.pop(project.tuning.name, None)):
            job.cancel()
    project.tuning = None
    project.drop_unused_files()


def finish(project: Project, job: Job[Search | None]) -> None:
    """Raises what the run raised, or a notice if it replaces changes that were made meanwhile."""
    pending = project.tuning
    if pending is None:  # It was cancelled.
        return
    asked_at = next(
        (step.recipe for step in project.history.steps if step.number == pending.at), None
    )
    meanwhile = asked_at is None or _but_the_rule(asked_at) != _but_the_rule(project.recipe)
    try:
        take(build(project, pending.start), job.result.get(), pending)
    finally:
        cancel(project)
    project.pages.tune.released = []
    if meanwhile:
        raise InputError(
            "Auto-tune has finished, from the settings that it started with. Undo brings back "
            "what you changed while it ran."
        )


def _but_the_rule(recipe: Recipe) -> Recipe:
    return recipe.but(spec=recipe.spec.without(RULE), picked=None)


def before_tuning(work: Workspace) -> Assessment:
    """The model that the search started from, on the same folds and at the same costs."""
    return replace(work.assessment, held_out=_untuned_scores(work))


@of_model()
def _untuned_scores(work: Workspace) -> Validation:
    assert work.search is not None
    settings = work.model.settings
    start = settings.with_spec(work.search.starting_point(settings.spec))
    return validate(work.folds.following(None), start)


def best_beside(work: Workspace) -> Assessment | None:
    """For a scorecard: what tuning for the best score gave, on the same folds and costs."""
    if work.search is None or work.search.best is None:
        return None
    return replace(work.assessment, held_out=_best_scores(work, work.search.best))


@of_model()
def _best_scores(work: Workspace, best: Search) -> Validation:
    settings = work.model.settings
    best = best.only(settings.kinds)
    spec = best.result.taking(RULE, settings.spec)
    return validate(work.following(best), settings.with_spec(spec))


def price_of_a_scorecard(work: Workspace) -> str:
    if (best := best_beside(work)) is None:
        return ""
    now = work.assessment
    return (
        f"Tuned for the best score, with no limits on its shape, the model's "
        f"{name_of(now.measure)} is {best.value}. As a scorecard it is {now.value}."
    )
