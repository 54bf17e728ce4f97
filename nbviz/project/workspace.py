"""The model that a project gives, with its rows. Every page and command starts from one."""

import json
import time
from collections.abc import Callable, Hashable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property

import msgspec
import numpy as np
import pandas as pd

from nbviz.analysis.heldout import assessment
from nbviz.analysis.heldout.assessment import Assessment
from nbviz.analysis.heldout.folds import Folds, split
from nbviz.analysis.heldout.sampling import affordable_rows
from nbviz.analysis.heldout.validation import Validation, validate
from nbviz.arrays import Ints
from nbviz.errors import InputError, Note
from nbviz.model import saving
from nbviz.model.scorer import Model
from nbviz.model.settings import Arguments
from nbviz.model.training import Training
from nbviz.model.tuned import Search
from nbviz.project import caches, picks, searches
from nbviz.project.caches import Parsed, Result
from nbviz.project.choices import Pages
from nbviz.project.estimating import estimated, fitted_on, labelled_rows
from nbviz.project.project import Project
from nbviz.project.recipe import Recipe
from nbviz.table.examples import Example, examples
from nbviz.table.features import Features
from nbviz.table.reader import Table
from nbviz.table.reading.dates import without_midnights
from nbviz.wording import whole

_LISTED_COLUMNS = 30


class NotApplicable(InputError):
    """The page has nothing to show for this work. The message says why, and what to do instead."""


@dataclass(frozen=True)
class Workspace:
    project: Project
    recipe: Recipe
    parsed: Parsed
    model: Model
    arguments: Arguments
    target: str | None
    rows: Training | None
    rows_key: Hashable  # Tells this target and framing from others on the same table.
    waiting: Callable[[str], AbstractContextManager[object]] = nullcontext  # Shows slow work.

    @property
    def title(self) -> str:
        return self.project.title

    @property
    def example(self) -> Example | None:
        return examples().get(self.project.example or "")

    @property
    def pages(self) -> Pages:
        return self.project.pages

    @property
    def interest(self) -> int:
        """The class of interest: as chosen, or else the threshold's class, or the rarest."""
        model, chosen = self.model, self.pages.overall.interest
        if chosen in model.names:
            return model.names.index(chosen)
        return model.settings.flagged(model.statistics.class_counts)

    @property
    def table(self) -> Table | None:
        return self.parsed.table

    @property
    def training(self) -> Training:
        """The labelled rows. Any function that takes `X, y` also takes `training, None`."""
        if self.rows is None:
            advice = "Add its table in the sidebar."
            if self.model.statistics.stated:
                advice = "Its parameters are stated. Pick an example with a table, or upload one."
            raise NotApplicable(f"This needs rows, and the model has none. {advice}")
        return self.rows

    @cached_property
    def X(self) -> pd.DataFrame:
        """The labelled rows' features, in the order of `training`. The index is the table's."""
        training = self.training
        assert self.table is not None
        table = self.table.frame

        def labelled() -> pd.DataFrame:
            frame = table.drop(columns=self.target)
            names = self.model.names_for(Features.of(frame))
            frame = frame.set_axis(names, axis=1).reindex(columns=list(self.model.kinds))
            if len(frame) != len(training) or self.recipe.count:
                frame = frame.loc[training.features.index]
            parts = (name for name in self.model.settings.date_parts if name not in names)
            return frame.assign(**{name: training.features[name].values.array for name in parts})

        return self.of_rows("X", labelled)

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
    def plain_folds(self) -> Folds:
        """They take settings as they stand. For a score of the model, use `folds`."""
        training = self.training
        return self.of_rows("folds", lambda: split(training))

    @property
    def search(self) -> Search | None:
        """Auto-tune's, as long as the rows, the classes and the folds are those that it had."""
        search = self.model.tuned.search if self.model.tuned else None
        if not search or not search.rows or self.rows is None:
            return None
        columns = tuple(search.columns)
        digest = self.of_rows(("digest", columns), lambda: self.plain_folds.digest(columns))
        return search if digest == search.rows else None

    @property
    def folds(self) -> Folds:
        """For a tuned model they follow its search, so that every score on them is nested."""
        return self.following(search) if (search := self.search) else self.plain_folds

    def following(self, search: Search) -> Folds:
        folds = self.of_rows(
            ("folds", search),
            lambda: searches.followed(self.project, self.plain_folds, search, self.model.settings),
            "Repeating auto-tune's search inside each fold",
        )
        assert folds.search is not None
        searches.keep_choices(self.project, folds.search)
        return folds

    @property
    def affordable(self) -> int:
        return affordable_rows(self.training, self.model.settings)

    @property
    def held_out(self) -> Validation:
        return self.held_out_after(0)

    def held_out_after(self, pause: float) -> Validation:
        """If the scores are not known yet, the work starts after so many seconds."""

        folds = self.folds

        def score() -> Validation:
            time.sleep(pause)
            return validate(folds, self.model.settings)

        return self.of_model("held out", score)

    @property
    def assessment(self) -> Assessment:
        """The model's one score, with all that is to be said of it."""
        return Assessment(
            self.held_out,
            wanted=self.pages.tune.measure,
            interest=self.interest,
            picked=picks.phrases(self.recipe),
            flattery=self._flattery,
            other_table=self.other_table_caveat,
            counted_cases=bool(self.recipe.count),
        )

    @property
    def _flattery(self) -> str:
        tuned = self.model.tuned
        if tuned is None or self.search:
            return assessment.SOME_PICKED if self.recipe.optimistic else ""
        if tuned.search and tuned.search.rows:
            return assessment.OTHER_ROWS
        return assessment.SAVED_TUNED if self.parsed.saved else assessment.EARLIER_EDITS

    @property
    def keeps_saved_statistics(self) -> bool:
        """Whether the model is a saved one that has not been counted anew from the open table."""
        saved = self.parsed.saved
        return saved is not None and self.model.statistics is saved.model.statistics

    @property
    def other_table_caveat(self) -> str:
        """Empty, unless the open table is not the one that a saved model was fitted on."""
        saved, rows = self.parsed.saved, self.rows
        if saved is None or rows is None or not self.keeps_saved_statistics:
            return ""
        if self.of_rows("own table", lambda: fitted_on(saved.model, rows)):
            return ""
        return (
            f"The saved model was fitted on other rows "
            f"({whole(self.model.statistics.class_counts.sum())}) "
            f"than this table's ({len(rows):,}). "
            "Held-out scores are of its settings refitted here. To test the saved model itself, "
            "score the file under Share."
        )

    @property
    def notes(self) -> tuple[Note, ...]:
        return (*(self.table.notes if self.table else ()), *self.model.notes)

    @property
    def reading(self) -> saving.Reading:
        """How cells became values and classes, so that other files can be read the same way."""
        if self.table is None:
            return self.parsed.saved.reading if self.parsed.saved else saving.Reading()
        missing = caches.read_options(self.recipe.read).missing
        used = self.table.options
        reading = saving.Reading(
            missing,
            used.keep_case,
            missing_in=used.missing_in,
            framing=self.recipe.framing,
            roles=self.recipe.roles,
            earlier_rules=self.recipe.earlier_rules,
            # A saved model's table has been put in the model's notation.
            notation=(self.parsed.saved.reading if self.parsed.saved else self.table).notation,
        )
        if not self.recipe.cut:
            return reading
        # A target is cut at its own values, so each class starts at its least one.
        training, values = self.training, self.table.frame[self.target]
        values = values.loc[training.features.index]
        starts = self.of_rows("starts", lambda: np.sort(values.groupby(training.labels).min()))
        return replace(reading, cut=self.recipe.cut, cut_edges=tuple(map(float, starts[1:])))

    @property
    def saved(self) -> saving.Saved:
        # A pinned row's ID or name is not given away with the model.
        used = {*self.model.used, *self.model.inputs}
        pinned = {
            name: {column: value for column, value in row.items() if column in used}
            for name, row in self.pages.explain.scenarios.items()
        }
        model, tuned = self.model, self.model.tuned
        if tuned and tuned.search and tuned.search.rows and not self.search:
            model = replace(model, tuned=tuned.without_scores())
        return saving.Saved.of(model, self.arguments, pinned, self.reading)

    @property
    def model_key(self) -> Hashable:
        model = self.model
        stated = json.dumps(self.recipe.stated) if model.statistics.stated else None
        return (model.settings, model.tuned, stated, self.keeps_saved_statistics)

    def of_rows(self, key: Hashable, compute: Callable[[], Result], waiting: str = "") -> Result:
        """A result that depends on the rows and on `key` alone. It is shared: never change it."""
        results, full_key = self.parsed.results, (self.rows_key, key)
        if not waiting or full_key in results.cache:
            return results.get(full_key, compute)
        with self.waiting(waiting):
            return results.get(full_key, compute)

    def of_model(self, key: Hashable, compute: Callable[[], Result], waiting: str = "") -> Result:
        """A result that depends on the model's kinds and settings too."""
        return self.of_rows((key, self.model_key), compute, waiting)


def build(project: Project, recipe: Recipe | None = None) -> Workspace:
    """By default, of the step in use. The parts are cached, so this is cheap the second time."""
    recipe = recipe or project.recipe
    parsed = caches.parsed(project, recipe.read)
    target, rows = labelled_rows(parsed, recipe)
    rows_key = (msgspec.structs.replace(recipe, target=target).question, recipe.dates)
    arguments = recipe.roles.switching_off(Arguments(**recipe.arguments))
    key = (rows_key, "model", json.dumps([arguments.given(), recipe.stated]))
    model, used = parsed.results.get(
        key, lambda: estimated(parsed, rows_key, rows, arguments, recipe.stated)
    )
    if record := recipe.tuned:
        tuned = parsed.results.get(
            ("tuned", json.dumps(record)), lambda: searches.tuned_from(record)
        )
        model = parsed.results.get(
            (key, tuned, tuned.headline), lambda: replace(model, tuned=tuned)
        )
    return Workspace(
        project=project,
        recipe=recipe,
        parsed=parsed,
        model=model,
        arguments=used,
        target=target,
        rows=rows,
        rows_key=rows_key,
    )


def settle(project: Project) -> Workspace:
    """Check a project that is being opened, and write down its target as the table spells it."""
    if (target := build(project).target) != project.recipe.target:
        project.start_with(project.recipe.but(target=target))
    return build(project)


def take_step(project: Project, label: str, recipe: Recipe) -> None:
    """A recipe that gives no model raises, and leaves the project as it was."""
    project.history.take(
        label, recipe.but(target=build(project, recipe).target, picked=picks.standing(recipe))
    )
