"""One run of auto-tune: the search on all rows, the same within each fold, and its record."""

import hashlib

import numpy as np
from msgspec.structs import replace

from nbviz.analysis.heldout.assessment import Assessment, name_of
from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.heldout.metrics import FEW_ROWS
from nbviz.analysis.heldout.sampling import Progress, affordable_rows, unwatched
from nbviz.analysis.heldout.validation import validate
from nbviz.analysis.tune.nesting import chosen_by_fold, searcher_on
from nbviz.analysis.tune.summary import sentences
from nbviz.errors import Note
from nbviz.model.search import Goal, Search
from nbviz.model.settings import Settings
from nbviz.model.spec import RULE
from nbviz.model.training import Training


def tune(
    folds: Folds, start: Settings, goal: Goal, nested: bool = True, progress: Progress = unwatched
) -> Search | None:
    """None if the rows are too few to search."""
    if len(folds.training) < FEW_ROWS:
        return None
    goal = replace(goal.keeping(start.spec.by_column("pools")), unit=folds.training.unit)
    progress(0.0)
    searcher = searcher_on(folds, np.arange(len(folds.training)), start, goal)
    best = searcher.best()
    summary = sentences(start, best, searcher.overlapping(best), goal.scorecard)
    search = Search(goal, start.spec.without(RULE), best.spec.without(RULE), summary)
    search = search.but(rows=folds.digest(search.columns))
    search = search.but(name=hashlib.sha256(ascii(search).encode()).hexdigest()[:16])
    if not nested:
        return search
    first = 1 / (len(folds) + 1)
    by_fold = chosen_by_fold(folds, start, goal, lambda done: progress(first + done * (1 - first)))
    search = search.but(by_fold=by_fold)
    after = Assessment(validate(folds.following(search), best))
    return search.but(
        nested=after.score(),
        before=Assessment(validate(folds, start)).score(),
        headline=f"{name_of(after.measure)} {after.value}, {after.against}",
    )


def notes_on(training: Training, start: Settings) -> tuple[Note, ...]:
    """What is to be said of a search on these rows."""
    rows, most = len(training), affordable_rows(training, start)
    if rows < FEW_ROWS:
        return (Note(None, f"Under {FEW_ROWS} rows any gain could be luck, so none is sought."),)
    message = f"The search saw a stratified random sample of {most:,} of the {rows:,} rows."
    return (Note(None, message),) if rows > most else ()
