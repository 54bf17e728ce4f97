"""One run of auto-tune: the search on all rows, the same within each fold, and its record."""

from dataclasses import dataclass, replace

import numpy as np

from nbviz.analysis.heldout.assessment import Assessment, name_of
from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.heldout.metrics import FEW_ROWS
from nbviz.analysis.heldout.sampling import Progress, affordable_rows, unwatched
from nbviz.analysis.heldout.validation import Validation, validate
from nbviz.analysis.tune.nesting import chosen_by_fold, search_rows
from nbviz.analysis.tune.summary import sentences
from nbviz.errors import Note
from nbviz.model.chosen import Chosen
from nbviz.model.kinds import named_kinds
from nbviz.model.settings import Arguments, Settings
from nbviz.model.tuned import Goal, Search, Tuned
from nbviz.table.names import Vocabulary


@dataclass(frozen=True)
class Outcome:
    tuned: Tuned | None  # None if the rows were too few to search.
    nested: Validation | None  # These two are None if nesting was not asked for.
    untuned: Validation | None
    notes: tuple[Note, ...]


def tune(
    folds: Folds, start: Settings, goal: Goal, nested: bool = True, progress: Progress = unwatched
) -> Outcome:
    rows = len(folds.training)
    untuned = validate(folds, start) if nested else None
    if rows < FEW_ROWS:
        message = f"Under {FEW_ROWS} rows any gain could be luck, so none is sought."
        return Outcome(None, untuned, untuned, (Note(None, message),))
    notes: tuple[Note, ...] = ()
    if rows > (most := affordable_rows(folds.training, start)):
        message = f"The search saw a stratified random sample of {most:,} of the {rows:,} rows."
        notes = (Note(None, message),)
    goal = goal.keeping(start.pool)
    progress(0.0)
    best = search_rows(folds, np.arange(rows), start, goal)
    search = Search(goal, start=Chosen.of(start), result=Chosen.of(best.settings))
    search = replace(search, rows=folds.digest(search.columns))
    tuned = Tuned.of(best.settings, sentences(start, best, goal.scorecard), search)
    if untuned is None:
        return Outcome(tuned, None, None, notes)
    first = 1 / (len(folds) + 1)
    by_fold = chosen_by_fold(folds, start, goal, lambda done: progress(first + done * (1 - first)))
    search = replace(search, by_fold=by_fold)
    after = Assessment(validate(folds.following(search), best.settings, notes))
    tuned = replace(
        tuned,
        search=search,
        nested=after.score(),
        before=Assessment(untuned).score(),
        headline=f"{name_of(after.measure)} {after.value}, {after.against}",
    )
    return Outcome(tuned, after.held_out, untuned, notes)


def arguments_for(chosen: Chosen, given: Arguments, settings: Settings) -> Arguments:
    """The `given` arguments, which come to `settings`, changed so as to give these choices."""
    named = named_kinds(Vocabulary(settings.kinds), given.kinds)
    kinds = {
        name: kind
        for name, kind in chosen.kinds.items()
        if name in named or kind != settings.kinds[name]
    }
    return given.but(**chosen.arguments() | {"kinds": kinds or None})
