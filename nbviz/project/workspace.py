"""The model that a project gives, with its rows. Every page and command starts from one."""

from collections.abc import Callable, Hashable, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd

from nbviz.analysis.heldout.assessment import Assessment
from nbviz.analysis.heldout.folds import Folds, split
from nbviz.analysis.heldout.sampling import Progress, affordable_rows, unwatched
from nbviz.analysis.heldout.validation import Validation, validate
from nbviz.arrays import Ints
from nbviz.errors import InputError, Note
from nbviz.model.saved import Reading, Saved
from nbviz.model.scorer import Model
from nbviz.model.search import Search
from nbviz.model.training import Training
from nbviz.model.trimming import in_used_columns, notes_needed
from nbviz.project import caches, picks, searches
from nbviz.project.caches import Parsed, key_of
from nbviz.project.choices import Pages
from nbviz.project.estimating import (
    cut_edges,
    is_another_table,
    labelled_rows,
    long_ids_as_amounts,
    model_of,
    question_of,
    with_new_codes,
)
from nbviz.project.project import Project
from nbviz.project.recipe import Question, Recipe
from nbviz.table.examples import Example, examples
from nbviz.table.features import Features
from nbviz.table.reader import Table
from nbviz.table.reading.dates import without_midnights
from nbviz.wording import counted, in_english, whole

Function = TypeVar("Function", bound=Callable[..., Any])

_LISTED_COLUMNS = 30


class NotApplicable(InputError):
    """The page has nothing to show for this work. The message says why, and what to do instead."""


def of_rows(waiting: str = "") -> Callable[[Function], Function]:
    """Caches a function of a workspace's rows, under the function's other arguments.

    So all else that it depends on must be an argument. Results are shared: never change one.
    `waiting` shows while it works, and the keyword `progress` is no part of the key.
    """
    return _caching(lambda work: work.rows_key, waiting)


def of_model(waiting: str = "") -> Callable[[Function], Function]:
    """Like `of_rows`, for a function that also depends on the workspace's model."""
    return _caching(lambda work: (work.rows_key, work.model_key), waiting)


def _caching(
    scope: Callable[["Workspace"], Hashable], waiting: str
) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        @wraps(function)
        def keeping(work: "Workspace", *given: Any, **named: Any) -> Any:
            arguments = {name: value for name, value in named.items() if name != "progress"}
            results, key = work.parsed.results, (function, scope(work), key_of([given, arguments]))
            with work.waiting(waiting) if waiting and key not in results.cache else nullcontext():
                return results.get(key, lambda: function(work, *given, **named))

        return cast(Function, keeping)

    return decorate


@dataclass(frozen=True)
class Workspace:
    project: Project
    recipe: Recipe
    parsed: Parsed
    model: Model
    question: Question  # With the target as the table spells it.
    rows: Training | None
    waiting: Callable[[str], AbstractContextManager[object]] = nullcontext  # Shows slow work.

    @property
    def target(self) -> str | None:
        return self.question.target

    @property
    def title(self) -> str:
        return self.project.title

    @property
    def example(self) -> Example | None:
        return examples().get(self.project.example or "")

    @property
    def english(self) -> Mapping[str, str]:
        """For an example's names in another language."""
        return self.example.english if self.example else {}

    def called(self, name: str) -> str:
        return in_english(name, self.english)

    @property
    def pages(self) -> Pages:
        return self.project.pages

    @property
    def interest(self) -> int:
        """The class of interest: as chosen, or else the threshold's class, or the rarest."""
        model, chosen = self.model, self.pages.overall.interest
        if chosen in model.names:
            return model.names.index(chosen)
        return model.settings.flagged(model.names, model.statistics.class_counts)

    @property
    def table(self) -> Table | None:
        return self.parsed.table

    @property
    def training(self) -> Training:
        """The labelled rows."""
        if self.rows is None:
            advice = "Add its table in the sidebar."
            if self.model.statistics.stated:
                advice = "Its parameters are stated. Pick an example with a table, or upload one."
            raise NotApplicable(f"This needs rows, and the model has none. {advice}")
        return self.rows

    @property
    @of_rows()
    def X(self) -> pd.DataFrame:
        """The labelled rows' features, in the order of `training`. The index is the table's."""
        training = self.training
        assert self.table is not None
        frame = self.table.frame.drop(columns=self.target)
        names = self.model.names_for(Features.of(frame))
        frame = frame.set_axis(names, axis=1).reindex(columns=list(self.model.kinds))
        if len(frame) != len(training) or self.recipe.count:
            frame = frame.loc[training.features.index]
        parts = (name for name in self.model.settings.date_parts if name not in names)
        return frame.assign(**{name: training.features[name].values.array for name in parts})

    def listing(self, rows: Ints, classes: Mapping[str, Ints], *first: str) -> pd.DataFrame:
        """Some rows under their numbers: each of these `classes` by name, then the features."""
        columns = list(dict.fromkeys([*first, *self.model.used]))[:_LISTED_COLUMNS]
        names = np.array([*self.model.names, None], dtype=object)  # A class of -1 is left blank.
        cells = self.X.iloc[rows][columns].rename(
            columns={side: f"{side} (feature)" for side in classes}
        )
        shown = pd.DataFrame(
            {side: names[labels[rows]] for side, labels in classes.items()}, cells.index
        )
        shown = pd.concat([shown, without_midnights(cells)], axis=1)
        return shown.set_axis(shown.index + 1).rename_axis("Row")

    @property
    @of_rows()
    def plain_folds(self) -> Folds:
        """They take settings as they stand. For a score of the model, use `folds`."""
        return split(self.training)

    @property
    def search(self) -> Search | None:
        """Auto-tune's, if there are rows on which to repeat it."""
        return None if self.rows is None else self.model.tuned

    @property
    def folds(self) -> Folds:
        """For a tuned model they follow its search, so that every score on them is nested."""
        return self.following(self.search)

    def following(self, search: Search | None) -> Folds:
        if search is None:
            return self.plain_folds
        folds = self._followed(search)
        assert folds.search is not None
        searches.keep_choices(self.project, folds.search)
        return folds

    @of_rows("Repeating auto-tune's search inside each fold")
    def _followed(self, search: Search) -> Folds:
        return searches.followed(self.project, self.plain_folds, search, self.model.settings)

    @property
    def affordable(self) -> int:
        return affordable_rows(self.training, self.model.settings)

    @property
    def held_out(self) -> Validation:
        return self.scored()

    def scored(self, progress: Progress = unwatched) -> Validation:
        """`held_out`. If it is not known yet, `progress` is told before the work starts."""
        self.following(self.search)  # The project gets the choices, even if another had the scores.
        return self._validated(progress=progress)

    @of_model()
    def _validated(self, *, progress: Progress) -> Validation:
        progress(0.0)
        return validate(self.folds, self.model.settings)

    @property
    def assessment(self) -> Assessment:
        """The model's one score, with all that is to be said of it."""
        return Assessment(
            self.held_out,
            wanted=self.pages.tune.measure,
            interest=self.interest,
            picked=picks.phrases(self.recipe),
            other_table=self.other_table_caveat,
            counted_cases=bool(self.recipe.count),
        )

    @property
    def keeps_saved_statistics(self) -> bool:
        """Whether the model is a saved one that has not been counted anew from the open table."""
        saved = self.parsed.saved
        return saved is not None and self.model.statistics.terms is saved.model.statistics.terms

    @property
    def other_table_caveat(self) -> str:
        """Empty, unless a saved model is kept as it was beside another table."""
        if not (self.keeps_saved_statistics and self.has_another_table):
            return ""
        return (
            f"The saved model was fitted on other rows "
            f"({whole(self.model.statistics.class_counts.sum())}) "
            f"than this table's ({len(self.training):,}). "
            "Held-out scores are of its settings refitted here, and any change refits it too. "
            "To test the saved model itself, score the file under Decide."
        )

    def rows_added(self, place: int) -> int:
        """How many of the labelled rows came with the file at this place among those added."""
        assert self.table is not None
        sizes = [np.count_nonzero(~later.repeated) for later in self.parsed.later[place:]]
        numbers = self.training.features.index - (len(self.table.frame) - sum(sizes))
        return int(np.count_nonzero((numbers >= 0) & (numbers < sizes[0])))

    @property
    def has_another_table(self) -> bool:
        """Whether these are other rows than those of a saved model."""
        return is_another_table(self.parsed, self.question)

    @property
    def notes(self) -> tuple[Note, ...]:
        notes = (*(self.table.notes if self.table else ()), *self.model.notes)
        return (Note(None, self.refitted), *notes) if self.refitted else notes

    @property
    def refitted(self) -> str:
        """Empty, unless a saved model has been refitted on other rows."""
        saved = self.parsed.saved
        if saved is None or self.keeps_saved_statistics or not self.has_another_table:
            return ""
        then = counted(saved.model.statistics.class_counts.sum(), "row")
        return (
            f"The saved model was fitted on another table, of {then}. It is refitted here on "
            f"{counted(len(self.training), 'row')}, with the same settings."
        )

    @property
    def reading(self) -> Reading:
        """How cells became values and classes, so that other files can be read the same way."""
        if self.table is None:
            return self.parsed.saved.reading if self.parsed.saved else Reading()
        missing = caches.read_options(self.recipe.read).missing
        used = self.table.options
        reading = Reading(
            missing,
            used.keep_case,
            missing_in=used.missing_in,
            framing=self.recipe.framing,
            roles=self.recipe.roles,
            # A saved model's table has been put in the model's notation.
            notation=(self.parsed.saved.reading if self.parsed.saved else self.table).notation,
        )
        if not self.recipe.cut:
            return reading
        return replace(
            reading, cut=self.recipe.cut, cut_edges=cut_edges(self.parsed, self.question)
        )

    @property
    def saved(self) -> Saved:
        pinned = in_used_columns(self.pages.explain.scenarios, self.model)
        model, search = self.model, self.search
        if search and not self._has_the_rows_of(search):
            model = replace(model, tuned=search.without_scores())
        reading = self.reading
        if self.table and not self.parsed.saved:
            notation = reading.notation.with_notes(notes_needed(self.table.notes, model))
            reading = replace(reading, notation=notation)
        return Saved(model, pinned, reading)

    def _has_the_rows_of(self, search: Search) -> bool:
        if search.rows:
            return search.rows == self.plain_folds.digest(search.columns)
        return not (self.refitted or self.recipe.added)  # A saved model's search has no digest.

    @property
    def rows_key(self) -> Hashable:
        """Tells these rows from others of the same table."""
        return self.question, self.recipe.dates

    @property
    def model_key(self) -> Hashable:
        model = self.model
        stated = key_of(self.recipe.stated) if model.statistics.stated else None
        return (model.settings, model.tuned, stated, self.keeps_saved_statistics)


def build(project: Project, recipe: Recipe | None = None) -> Workspace:
    """By default, of the step in use. The parts are cached, so this is cheap the second time."""
    recipe = recipe or project.recipe
    parsed = caches.parsed(project, recipe)
    question, spec = question_of(parsed, recipe), recipe.roles.switching_off(recipe.spec)
    rows = labelled_rows(parsed, question, spec.dates)
    if not recipe.long_ids:
        spec = long_ids_as_amounts(parsed, question, spec)
    refit = not recipe.as_saved and is_another_table(parsed, question)
    model = model_of(parsed, question, spec, recipe.stated, recipe.tuned, refit)
    return Workspace(project, recipe, parsed, model, question, rows)


def settle(project: Project) -> Workspace:
    """Check a project that is being opened, and write down its target as the table spells it."""
    if (target := build(project).target) != project.recipe.target:
        project.start_with(project.recipe.but(target=target))
    _number_rows(project)
    return build(project)


def _number_rows(project: Project) -> None:
    """A row that Explain knows by its position gets its number, before any step can move it.

    Each target's position is among the rows of the step that was last used with that target.
    """
    for step in [*project.history.trail(), *reversed(project.history.steps)]:
        choices = project.targets.get(step.recipe.target or "", Pages()).explain
        if choices.position is None and (choices.row is not None or not choices.edits):
            continue
        with suppress(InputError):  # A step that is not in use must not keep the project shut.
            if (rows := build(project, step.recipe).rows) is not None:
                position = choices.position or 0
                choices.row = rows.row_number(position if 0 <= position < len(rows) else 0)
                choices.position = None


def take_step(project: Project, label: str, recipe: Recipe) -> None:
    """A recipe that gives no model raises, and leaves the project as it was."""
    earlier = (step.recipe.but(orders=recipe.orders) for step in project.history.steps)
    if recipe.as_saved and recipe not in earlier:
        recipe = recipe.but(as_saved=None)  # A change that is made on a table is fitted on it.
    project.history.take(
        label, recipe.but(target=build(project, recipe).target, picked=picks.standing(recipe))
    )


def meet_table(project: Project) -> Workspace:
    """`settle` a saved model that was just given rows. If they are others, a step refits it."""
    work = settle(project)
    if work.has_another_table:
        for step in project.history.steps:
            step.recipe = step.recipe.but(as_saved=not step.recipe.added)
        spec = with_new_codes(work.recipe.spec, work.model, work.training, None)
        take_step(project, f"Refitted on {project.row_files[-1].name}", work.recipe.but(spec=spec))
    return build(project)
