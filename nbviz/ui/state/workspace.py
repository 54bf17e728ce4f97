"""The model that a visitor's choices give, with its rows. Every page starts from `current()`."""

import json
import time
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from nbviz.analysis.heldout.folds import Folds, split
from nbviz.analysis.heldout.sampling import affordable_rows
from nbviz.analysis.heldout.validation import Validation, validate
from nbviz.arrays import Ints
from nbviz.errors import InputError, Note
from nbviz.model.scorer import Model
from nbviz.model.settings import Arguments
from nbviz.model.training import Training
from nbviz.model.tuned import Tuned
from nbviz.table.examples import Example
from nbviz.table.features import Features
from nbviz.table.reader import ReadOptions, Table
from nbviz.ui.state import caches, session
from nbviz.ui.state.caches import Parsed, Result
from nbviz.ui.state.estimating import estimated, labelled_rows

DEFAULTS: Mapping[str, Any] = Arguments().given()
_LISTED_COLUMNS = 30


class NotApplicable(InputError):
    """The page has nothing to show for this work. The message says why, and what to do instead."""


@dataclass(frozen=True)
class Workspace:
    title: str
    example: Example | None
    parsed: Parsed
    model: Model
    arguments: Arguments
    target: str | None
    rows: Training | None
    rows_key: Hashable  # Tells this choice of target from others on the same table.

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
            names = self.model.align(Features.of(frame))[0].names.names
            renamed = frame.set_axis(names, axis=1).reindex(columns=list(self.model.kinds))
            return renamed if training.kept is None else renamed[training.kept]

        return self.of_rows("X", labelled)

    def listing(self, rows: Ints, classes: Mapping[str, Ints], *first: str) -> pd.DataFrame:
        """Some rows under their numbers: each of these `classes` by name, then the features."""
        columns = list(dict.fromkeys([*first, *self.model.used]))[:_LISTED_COLUMNS]
        names, cells = np.array(self.model.names, dtype=object), self.X.iloc[rows][columns]
        shown = pd.DataFrame({side: names[own[rows]] for side, own in classes.items()}, cells.index)
        shown = shown.join(cells.rename(columns={side: f"{side} (feature)" for side in classes}))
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
    def notes(self) -> tuple[Note, ...]:
        return (*(self.table.notes if self.table else ()), *self.model.notes)

    @property
    def model_key(self) -> Hashable:
        model = self.model
        stated = json.dumps(session.recall("stated")) if model.statistics.stated else None
        return (model.settings, model.tuned, stated)

    def of_rows(self, key: Hashable, compute: Callable[[], Result], waiting: str = "") -> Result:
        """A result that depends on the rows and on `key` alone. It is shared: never change it."""
        results, full_key = self.parsed.results, (self.rows_key, key)
        if not waiting or full_key in results.cache:
            return results.get(full_key, compute)
        with st.spinner(waiting, show_time=True):
            return results.get(full_key, compute)

    def of_model(self, key: Hashable, compute: Callable[[], Result], waiting: str = "") -> Result:
        """A result that depends on the model's kinds and settings too."""
        return self.of_rows((key, self.model_key), compute, waiting)


def current() -> Workspace:
    """The work that the visitor's choices give now. Its parts are cached, so this is cheap."""
    return build(session.visit())


def change(**choices: Any) -> bool:
    """Change the target or the model's arguments, unless that fails: then say why, and stay.

    Values are plain JSON; None restores a default. A new target starts the pages afresh.
    """
    visit = session.visit()
    values = dict(visit.values)
    if "read" in choices and not _keeps_target(visit.with_values(values | choices)):
        choices = {"target": None} | choices
    if choices.keys() & {"target", "cut"}:
        by_class = ("priors", "costs", "temperature", "cut", "weights", "pairs", "cap", "tuned")
        values = {k: v for k, v in values.items() if "." not in k and k not in by_class}
    values = {name: value for name, value in (values | choices).items() if value is not None}
    return attempt(visit.with_values(values))


def _keeps_target(reread: session.Visit) -> bool:
    """Another header or sheet may bring other names."""
    try:
        table = parse(reread).table
    except InputError:
        return True  # The change is about to be refused.
    return table is None or current().target in table.frame


def attempt(visit: session.Visit) -> bool:
    """Go over to a visit if it gives a model. If not, say why, and keep what is open."""
    try:
        build(visit)
    except InputError as problem:
        session.tell(str(problem))
        return False
    session.begin(visit)
    return True


def parse(visit: session.Visit) -> Parsed:
    path = visit.example and visit.example.path
    table = caches.shipped(path) if path else visit.upload.table
    given = visit.values.get("read", {})
    try:
        fields: Any = {k: tuple(v) if k == "missing" else v for k, v in given.items()}
        options = ReadOptions(**fields)
        hash(options)
    except (AttributeError, TypeError) as problem:
        raise InputError("The options for reading the file are not valid.") from problem
    return caches.parsed(table, visit.upload.model, options)


def build(visit: session.Visit) -> Workspace:
    parsed, values = parse(visit), visit.values
    files = [file.name for file in (visit.upload.model, visit.upload.table) if file]
    title = visit.example.title if visit.example else " with ".join(files)
    arguments = {name: values.get(name, default) for name, default in DEFAULTS.items()}
    target, rows = labelled_rows(parsed, values)
    rows_key = (target, json.dumps(values.get("cut")))
    key = (rows_key, "model", json.dumps([arguments, values.get("stated")]))
    model, used = parsed.results.get(
        key, lambda: estimated(parsed, rows_key, rows, Arguments(**arguments), values.get("stated"))
    )
    if values.get("tuned"):
        model = parsed.results.get(
            (key, json.dumps(values["tuned"])), lambda: _tuned(model, values)
        )
    return Workspace(title, visit.example, parsed, model, used, target, rows, rows_key)


def _tuned(model: Model, values: Mapping[str, Any]) -> Model:
    try:
        return replace(model, tuned=Tuned.from_json(values["tuned"]))
    except (KeyError, TypeError, ValueError) as problem:
        raise InputError("The record of auto-tune is not valid.") from problem
