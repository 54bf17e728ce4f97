"""Scoring a tuned model fairly: its search is repeated for each fold, without its rows."""

from dataclasses import replace
from typing import Any

from nbviz.analysis.heldout.assessment import EARLIER_EDITS
from nbviz.analysis.heldout.folds import Folds, split
from nbviz.analysis.heldout.metrics import FEW_ROWS
from nbviz.analysis.heldout.sampling import Progress, affordable_rows, sample_rows, unwatched
from nbviz.analysis.heldout.validation import Validation, validate
from nbviz.analysis.tune.search import Best, search
from nbviz.arrays import Ints
from nbviz.errors import Note, warn
from nbviz.model.chosen import Chosen
from nbviz.model.fitting import prepare
from nbviz.model.settings import Arguments, Settings
from nbviz.model.tuned import Goal, Search, Tuned

INNER_FOLDS = 5


def search_rows(folds: Folds, rows: Ints, start: Settings, goal: Goal) -> Best:
    """What the search finds when it sees only these rows, or a sample of them."""
    sampled = sample_rows(folds.training.labels[rows], affordable_rows(folds.training, start))
    return search(folds.resplit(rows[sampled], INNER_FOLDS), start, folds.training, goal)


def chosen_by_fold(
    folds: Folds, start: Settings, goal: Goal, progress: Progress = unwatched
) -> tuple[Chosen, ...]:
    if len(folds.training) < FEW_ROWS:  # Any gain could be luck, so none is sought.
        return (Chosen.of(start),) * len(folds)
    chosen = []
    for at in range(len(folds)):
        progress(at / len(folds))
        chosen.append(Chosen.of(search_rows(folds, folds.train(at), start, goal).settings))
    return tuple(chosen)


def searched_anew(
    folds: Folds, search: Search, settings: Settings, progress: Progress = unwatched
) -> Folds:
    """These folds, following the search as it goes within each. `settings` may have edits."""
    by_fold = chosen_by_fold(folds, search.starting_point(settings), search.goal, progress)
    return folds.following(replace(search, by_fold=by_fold))


def record_of(model: Any) -> Tuned | None:
    """What an estimator remembers of auto-tune."""
    fitted = model.fitted_model() if hasattr(model, "classes_") else None
    return fitted.tuned.before_edits_to(fitted.settings) if fitted and fitted.tuned else None


def folds_for(
    model: Arguments, X: Any, y: Any, folds: Any, seed: int, groups: Any, time: Any
) -> tuple[Folds, Settings, tuple[Note, ...]]:
    """The folds, the settings and the notes with which every public function scores a model."""
    training, settings, notes = prepare(model, X, y, groups, time)
    plain, tuned = split(training, folds, seed), record_of(model)
    if tuned is None:
        return plain, settings, notes
    if (search := tuned.search) is None:
        return plain, settings, (*notes, Note(None, EARLIER_EDITS))
    if search.by_fold and search.rows == plain.digest(search.columns):
        return plain.following(search), settings, notes
    return searched_anew(plain, search, settings), settings, notes


def cross_validate(
    model: Arguments,
    X: Any,
    y: Any,
    folds: Any = 10,
    seed: int = 0,
    *,
    groups: Any = None,
    time: Any = None,
) -> Validation:
    """Score each row with a model fitted on the other folds. The kinds are fixed on all rows.

    `folds` is a number of stratified folds, or an array that gives each row's fold. With
    `groups`, a value for each row, a group's rows share a fold. With `time`, each fold is scored
    from earlier rows only, and the earliest rows are not scored. A model from `auto_tune` is tuned
    anew within each fold, and any later edits are laid over it there.
    """
    held_out = validate(*folds_for(model, X, y, folds, seed, groups, time))
    warn(held_out.notes)
    return held_out
