"""Next month's rows, added to a project's table or taken in its place, as one step."""

from collections.abc import Mapping
from typing import Any

from nbviz.analysis.heldout.sampling import Progress, unwatched
from nbviz.errors import InputError, Note
from nbviz.model.conforming import MATCH_BY_HAND
from nbviz.project import tuning, whatif
from nbviz.project.estimating import with_new_codes
from nbviz.project.files import File
from nbviz.project.recipe import Added, Recipe
from nbviz.project.untuning import untuned
from nbviz.project.workspace import Workspace, build, take_step
from nbviz.wording import counted, listed


def begin(
    work: Workspace, file: File, instead: bool, read: Mapping[str, Any], columns: Mapping[str, str]
) -> None:
    """Take the step or, for a tuned model, ask for the search that ends in it.

    `read` and `columns` say how the file is read. A refusal leaves the project as it was.
    """
    project = work.project
    if project.tuning:
        raise InputError("Auto-tune is still running. Wait for it to end, or cancel it.")
    if work.model.statistics.stated:
        raise InputError("This model's parameters are stated. Open the file as a table instead.")
    if work.table is None and not instead:
        raise InputError(
            "The saved model has no table to add these rows to. Add its table first, or use "
            "these rows instead."
        )
    entry = Added(file.digest, instead, dict(read), dict(columns), bool(work.recipe.count))
    if project.added_file(entry) is None:
        project.added = [*project.added, file]
    try:
        project.require_room()
        joined = build(project, work.recipe.but(added=[*work.recipe.added, entry], as_saved=None))
        recipe, label = _checked(work, joined, file.name)
        if joined.search:
            start = untuned(work if work.rows else joined)
            recipe = start.but(added=recipe.added, picked=recipe.picked, as_saved=None)
        spec = with_new_codes(recipe.spec, joined.model, joined.training, work.rows)
        if joined.search:
            tuning.begin_again(work, recipe.but(spec=spec), label)
        else:
            take_step(project, label, recipe.but(spec=spec))
    finally:
        project.drop_unused_files()
    if instead:
        whatif.leave_the_table(work)


def refresh(
    work: Workspace,
    file: File,
    instead: bool,
    read: Mapping[str, Any],
    columns: Mapping[str, str],
    progress: Progress = unwatched,
) -> tuple[Note, ...]:
    """`begin`, and any search with it. It gives the search's notes."""
    begin(work, file, instead, read, columns)
    if (pending := work.project.tuning) is None:
        return ()
    start = build(work.project, pending.start)
    notes = tuning.take(start, tuning.run(start, pending.scorecard, progress), pending)
    work.project.tuning = None
    return notes


def _checked(work: Workspace, joined: Workspace, name: str) -> tuple[Recipe, str]:
    """The recipe of the step and its label, unless the file cannot serve."""
    recipe, later = joined.recipe, joined.parsed.later[-1]
    needed = [str(work.target), *work.model.inputs, *work.recipe.roles.given.values()]
    if lacking := [
        column for column in dict.fromkeys(needed) if column not in later.names.values()
    ]:
        raise InputError(
            f"{name} lacks {listed(lacking)}, which the model learns from.", MATCH_BY_HAND
        )
    repeated = int(later.repeated.sum())
    if recipe.added[-1].instead:
        # What was picked by looking at other rows does not flatter a score on these.
        recipe = recipe if repeated else recipe.but(picked=None)
        return recipe, f"Used the {counted(len(later.repeated), 'row')} of {name} instead"
    if later.repeated.all():
        raise InputError(f"The table has every row of {name} already.")
    if len(joined.training) == len(work.training):
        raise InputError(f"No new row of {name} has an outcome that the model could learn from.")
    return recipe, f"Added {counted(joined.rows_added(-1), 'row')} from {name}"
