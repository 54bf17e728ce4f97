"""Scoring a tuned model fairly: its search is repeated for each fold, without its rows."""

from dataclasses import replace
from numbers import Integral
from typing import Any

from nbviz.analysis.heldout.assessment import Assessment
from nbviz.analysis.heldout.folds import Folds, split
from nbviz.analysis.heldout.found import both_scores
from nbviz.analysis.heldout.metrics import FEW_ROWS
from nbviz.analysis.heldout.sampling import Progress, affordable_rows, sample_rows, unwatched
from nbviz.analysis.heldout.validation import Validation, validate
from nbviz.analysis.tune.search import Searcher
from nbviz.arrays import Ints
from nbviz.errors import Note, warn
from nbviz.model.estimators import Estimator, prepare
from nbviz.model.search import Goal, Search
from nbviz.model.settings import Settings
from nbviz.model.spec import RULE, Spec
from nbviz.model.together import what_was_done
from nbviz.threads import each

INNER_FOLDS = 5
_EFFORT = 2  # A search goes over its rows many times, so threads start sooner.


def searcher_on(folds: Folds, rows: Ints, start: Settings, goal: Goal) -> Searcher:
    """One that sees only these rows, or a sample of them."""
    sampled = sample_rows(folds.training.labels[rows], affordable_rows(folds.training, start))
    return Searcher(folds.resplit(rows[sampled], INNER_FOLDS), start, folds.training, goal)


def chosen_by_fold(
    folds: Folds, start: Settings, goal: Goal, progress: Progress = unwatched
) -> tuple[Spec, ...]:
    if len(folds.training) < FEW_ROWS:  # Any gain could be luck, so none is sought.
        return (start.spec.without(RULE),) * len(folds)

    def choose(at: int) -> Spec:
        return searcher_on(folds, folds.train(at), start, goal).best().spec.without(RULE)

    searched = min(len(folds.training), affordable_rows(folds.training, start))
    return tuple(each(choose, range(len(folds)), _EFFORT * searched, progress))


def nested(
    folds: Folds, search: Search, settings: Settings, progress: Progress = unwatched
) -> Folds:
    """These folds, following the search as it goes within each. `settings` may have edits.

    It searches again, unless the search has its choices for just these rows and folds.
    """
    rows = folds.digest(search.columns)
    if search.rows != rows or len(search.by_fold) != len(folds):
        start = settings.with_spec(search.starting_point(settings.spec))
        search = search.but(rows=rows, by_fold=chosen_by_fold(folds, start, search.goal, progress))
    return folds.following(search)


def folds_for(
    model: Estimator, X: Any, y: Any, folds: Any, seed: int, groups: Any, time: Any
) -> tuple[Folds, Settings, tuple[Note, ...]]:
    """The folds, the settings and the notes with which every public function scores a model."""
    if groups is None and not isinstance(folds, Integral):
        groups = False  # Each row has its fold.
    training, settings, notes = prepare(model, X, y, groups, time)
    plain = split(training, folds, seed)
    search = model.search_for(training.features.names, training.names)
    return nested(plain, search, settings) if search else plain, settings, notes


def cross_validate(
    model: Estimator,
    X: Any,
    y: Any,
    folds: Any = 10,
    seed: int = 0,
    *,
    groups: Any = None,
    time: Any = None,
) -> Validation:
    """Score each row with a model fitted on the other folds. The kinds are fixed on all rows.

    `folds` is a number of stratified folds, or an array that gives each row's fold. Copies of a
    row, and the rows of one unit, are found and share a fold, unless `groups` is False. `groups`
    can also give each row its group. With `time`, each fold is scored from earlier rows only, and
    the earliest rows are not scored. A model from `auto_tune` is tuned anew within each fold, and
    any later edits are laid over it there.
    """
    held_out = validate(*folds_for(model, X, y, folds, seed, groups, time))
    if found := held_out.folds.training.found:
        shuffled = validate(*folds_for(model, X, y, folds, seed, False, None))
        line = both_scores(Assessment(held_out), shuffled)
        notes = (line if note == what_was_done(found) else note for note in held_out.notes)
        held_out = replace(held_out, notes=tuple(notes))
    warn(held_out.notes)
    return held_out
