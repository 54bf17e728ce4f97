"""The model that a project gives, with its rows. Every page and command starts from one."""

import json
import time
from collections.abc import Callable, Hashable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from nbviz.analysis.heldout.folds import Folds, split
from nbviz.analysis.heldout.sampling import affordable_rows
from nbviz.analysis.heldout.validation import Validation, validate
from nbviz.arrays import Ints
from nbviz.errors import InputError, Note
from nbviz.model import saving
from nbviz.model.scorer import Model
from nbviz.model.settings import Arguments
from nbviz.model.training import Training
from nbviz.model.tuned import Tuned
from nbviz.project import caches
from nbviz.project.caches import Parsed, Result
from nbviz.project.choices import Pages
from nbviz.project.estimating import estimated, fitted_on, labelled_rows
from nbviz.project.project import Project
from nbviz.project.recipe import Recipe
from nbviz.table.examples import Example, examples
from nbviz.table.features import Features
from nbviz.table.reader import Table
from nbviz.table.reading.dates import without_midnights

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
    def table(self) -> Table | None:
        return self.parsed.table

    @property
    def training(self) -> Training:
        """The labelled rows. Any function that takes `X, y` also takes `training, None`."""
        if self.rows is None:
            raise NotApplicable(
                "This needs rows, and the model has none. "
                + (
                    "Its parameters are stated. Pick an example with a table, or upload one."
                    if self.model.statistics.stated
                    else "Add its table in the sidebar."
                )
            )
        return self.rows

    @cached_property
    def X(self) -> pd.DataFrame:
        """The labelled rows' features, in the order of `training`. The index is the table's."""
        training = self.training
        assert self.table is not None
        whole = self.table.frame

        def labelled() -> pd.DataFrame:
            frame = whole.drop(columns=self.target)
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
        cells = self.X.iloc[rows][columns].rename(columns={s: f"{s} (feature)" for s in classes})
        shown = pd.DataFrame({side: names[own[rows]] for side, own in classes.items()}, cells.index)
        shown = pd.concat([shown, without_midnights(cells)], axis=1)
        return shown.set_axis(shown.index + 1).rename_axis("Row")

    @property
    def folds(self) -> Folds:
        training = self.training
        return self.of_rows("folds", lambda: split(training))

    @property
    def affordable(self) -> int:
        return affordable_rows(self.training, self.model.settings)

    @property
    def held_out(self) -> Validation:
        return self.held_out_after(0)

    def held_out_after(self, pause: float) -> Validation:
        """If the scores are not known yet, the work starts after so many seconds."""

        def score() -> Validation:
            time.sleep(pause)
            return validate(self.folds, self.model.settings)

        return self.of_model("held out", score)

    @property
    def foreign(self) -> str:
        """A caveat, if the open table is not the one that a saved model was fitted on."""
        saved, rows = self.parsed.saved, self.rows
        if saved is None or rows is None or self.model.statistics is not saved.model.statistics:
            return ""
        if self.of_rows("own table", lambda: fitted_on(saved.model, rows)):
            return ""
        return (
            f"The saved model was fitted on other rows "
            f"({self.model.statistics.class_counts.sum():,.0f}) than this table's ({len(rows):,}). "
            "Held-out scores are of its settings refitted here. To test the saved model itself, "
            "score the file under Share."
        )

    @property
    def optimistic(self) -> bool:
        """Whether some setting was picked on the rows that `held_out` scores."""
        return self.model.tuned is not None or self.recipe.optimistic

    @property
    def origin(self) -> str:
        """Where the scores of `held_out` come from, and what flatters them."""
        said = [f"Held out in {self.folds}.", self.foreign]
        if self.recipe.count:
            said.append("A row's cases are taken to be independent, and fall into different folds.")
        if self.optimistic:
            said.append("Optimistic: some settings were picked on these rows.")
        return " ".join(filter(None, said))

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
        pinned = self.pages.explain.scenarios
        return saving.Saved.of(self.model, self.arguments, pinned, self.reading)

    @property
    def model_key(self) -> Hashable:
        model = self.model
        stated = json.dumps(self.recipe.stated) if model.statistics.stated else None
        return (model.settings, model.tuned, stated)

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
    rows_key = (target, recipe.cut, recipe.framing, recipe.roles, recipe.dates)
    arguments = recipe.roles.switching_off(Arguments(**recipe.arguments))
    key = (rows_key, "model", json.dumps([arguments.given(), recipe.stated]))
    model, used = parsed.results.get(
        key, lambda: estimated(parsed, rows_key, rows, arguments, recipe.stated)
    )
    if record := recipe.tuned:
        model = parsed.results.get((key, json.dumps(record)), lambda: _tuned(model, record))
    return Workspace(project, recipe, parsed, model, used, target, rows, rows_key)


def _tuned(model: Model, record: Mapping[str, Any]) -> Model:
    try:
        return replace(model, tuned=Tuned.from_json(record))
    except (KeyError, TypeError, ValueError) as problem:
        raise InputError("The record of auto-tune is not valid.") from problem


def settle(project: Project) -> Workspace:
    """Check a project that is being opened, and write down its target as the table spells it."""
    if (target := build(project).target) != project.recipe.target:
        project.start_with(project.recipe.but(target=target))
    return build(project)


def take_step(project: Project, label: str, recipe: Recipe) -> None:
    """A recipe that gives no model raises, and leaves the project as it was."""
    project.history.take(label, recipe.but(target=build(project, recipe).target))
