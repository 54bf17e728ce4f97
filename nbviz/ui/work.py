"""The model that a visitor's choices give, with its rows. Every page starts from `current()`."""

import json
import time
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd
import streamlit as st

from nbviz.analysis.folds import Folds
from nbviz.analysis.validation import Validation
from nbviz.errors import InputError, Note
from nbviz.model.core import Model, adopt, arguments_of, fit_quietly, fitted_of, restore
from nbviz.model.fitted import Fitted
from nbviz.model.saving import Saved
from nbviz.model.stated import stated_statistics
from nbviz.model.statistics import Statistics
from nbviz.model.training import Training, named_kinds
from nbviz.table.examples import Example
from nbviz.table.features import Features
from nbviz.table.names import Vocabulary, spell
from nbviz.table.reader import ReadOptions, Table
from nbviz.table.target import cut_into_classes, find_column, guess_target
from nbviz.ui import caches, state
from nbviz.ui.caches import Parsed, Result
from nbviz.wording import listed

DEFAULTS: Mapping[str, Any] = arguments_of(Model())


class NotApplicable(InputError):
    """The page has nothing to show for this work. The message says why, and what to do instead."""


@dataclass(frozen=True)
class Work:
    title: str
    example: Example | None
    parsed: Parsed
    model: Model
    target: str | None
    rows: Training | None
    rows_key: Hashable  # Tells this choice of target from others on the same table.

    @property
    def fitted(self) -> Fitted:
        return fitted_of(self.model)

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
                    if self.fitted.statistics.stated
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
            names = self.fitted.align(Features.of(frame))[0].names.names
            renamed = frame.set_axis(names, axis=1).reindex(columns=list(self.fitted.kinds))
            return renamed if training.kept is None else renamed[training.kept]

        return self.of_rows("X", labelled)

    @property
    def folds(self) -> Folds:
        training = self.training
        return self.of_rows("folds", lambda: Folds.of(training))

    @property
    def held_out(self) -> Validation:
        return self.held_out_after(0)

    def held_out_after(self, pause: float) -> Validation:
        """If the scores are not known yet, the work starts after so many seconds."""

        def score() -> Validation:
            time.sleep(pause)
            folds, fitted = self.folds, self.fitted
            return Validation(folds, folds.verdict(fitted.kinds, fitted.settings))

        return self.of_model("held out", score)

    @property
    def notes(self) -> tuple[Note, ...]:
        return (*(self.table.notes if self.table else ()), *self.model.notes_)

    @property
    def model_key(self) -> Hashable:
        fitted = self.fitted
        stated = json.dumps(state.recall("stated")) if fitted.statistics.stated else None
        return (tuple(fitted.kinds.items()), fitted.settings, stated)

    def of_rows(self, key: Hashable, compute: Callable[[], Result], waiting: str = "") -> Result:
        """A result that depends on the rows and on `key` alone. It is shared: never change it."""
        results, full_key = self.parsed.results, (self.rows_key, key)
        if not waiting or results.has(full_key):
            return results.get(full_key, compute)
        with st.spinner(waiting, show_time=True):
            return results.get(full_key, compute)

    def of_model(self, key: Hashable, compute: Callable[[], Result], waiting: str = "") -> Result:
        """A result that depends on the model's kinds and settings too."""
        return self.of_rows((key, self.model_key), compute, waiting)


def current() -> Work:
    """The work that the visitor's choices give now. Its parts are cached, so this is cheap."""
    return build(state.visit())


def change(**choices: Any) -> bool:
    """Change the target or the model's arguments, unless that fails: then say why, and stay.

    Values are plain JSON; None restores a default. A new target starts the pages afresh.
    """
    visit = state.visit()
    values = dict(visit.values)
    if "read" in choices and not _keeps_target(visit.with_values(values | choices)):
        choices = {"target": None} | choices
    if choices.keys() & {"target", "cut"}:
        by_class = ("priors", "costs", "temperature", "cut")
        values = {k: v for k, v in values.items() if "." not in k and k not in by_class}
    values = {name: value for name, value in (values | choices).items() if value is not None}
    return attempt(visit.with_values(values))


def _keeps_target(reread: state.Visit) -> bool:
    """Another header or sheet may bring other names."""
    try:
        table = parse(reread).table
    except InputError:
        return True  # The change is about to be refused.
    return table is None or current().target in table.frame


def attempt(visit: state.Visit) -> bool:
    """Go over to a visit if it gives a model. If not, say why, and keep what is open."""
    try:
        build(visit)
    except InputError as problem:
        state.tell(str(problem))
        return False
    state.begin(visit)
    return True


def parse(visit: state.Visit) -> Parsed:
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


def build(visit: state.Visit) -> Work:
    parsed, values = parse(visit), visit.values
    files = [file.name for file in (visit.upload.model, visit.upload.table) if file]
    title = visit.example.title if visit.example else " with ".join(files)
    arguments = {name: values.get(name, default) for name, default in DEFAULTS.items()}
    target, rows = _rows(parsed, values)
    rows_key = (target, json.dumps(values.get("cut")))
    key = (rows_key, "model", json.dumps([arguments, values.get("stated")]))

    def estimate() -> Model:
        if parsed.saved is None and rows is None:
            return adopt(Model(**arguments), _stated(values.get("stated")))
        if parsed.saved is not None:
            try:
                return _reopened(parsed.saved, arguments)
            except InputError:
                if rows is None:
                    raise
        assert rows is not None
        return _fitted(parsed, rows_key, rows, arguments)

    model = parsed.results.get(key, estimate)
    return Work(title, visit.example, parsed, model, target, rows, rows_key)


def _rows(parsed: Parsed, values: Mapping[str, Any]) -> tuple[str | None, Training | None]:
    saved = parsed.saved
    if parsed.table is None:
        return saved.statistics.target if saved else None, None
    frame, cut = parsed.table.frame, values.get("cut")
    named = values.get("target") or (saved and saved.statistics.target)
    guessed = named or parsed.results.get("target", lambda: guess_target(frame))
    target = find_column(frame, str(guessed))
    if cut is not None and cut not in range(2, 21):
        raise InputError("A target can be cut into 2 to 20 classes.")

    def encode() -> Training:
        y = cut_into_classes(frame[target], int(cut)) if cut else frame[target]
        training = Training.of(frame.drop(columns=target), y)
        return _for_saved(training, saved) if saved else training

    return target, parsed.results.get((target, cut, "rows"), encode)


def _for_saved(training: Training, saved: Saved) -> Training:
    """The rows under a saved model's own columns, so that its settings apply to them."""
    fitted = fitted_of(restore(saved, Model))
    if (found := tuple(map(spell, training.classes))) != fitted.names:
        raise InputError(
            f"The table's classes are {listed(found)}, but the model's are {listed(fitted.names)}. "
            "Add the table that the model was fitted on."
        )
    features, _ = fitted.align(training.features)
    if absent := [name for name in fitted.used if name not in features]:
        raise InputError(f"The table lacks the model's columns {listed(absent)}.")
    names = list(fitted.kinds)
    own = Features(names, features.index, lambda at: features[names[at]].values)
    return replace(training, features=own)


def _fitted(parsed: Parsed, rows_key: Hashable, rows: Training, arguments: dict[str, Any]) -> Model:
    """Rows are counted once for each choice of kinds. Every other setting is arithmetic."""
    for name in ("kinds", "bins"):  # A column that became the target takes its settings along.
        if isinstance(own := arguments[name], dict):
            arguments = arguments | {name: {k: v for k, v in own.items() if k in rows.features}}
    family, kinds = arguments["family"], arguments["kinds"]
    if parsed.saved is not None and family == parsed.saved.arguments["family"]:
        kinds = {**parsed.saved.statistics.kinds, **(kinds or {})}
        arguments = arguments | {"kinds": kinds}
    counted = parsed.results.get(
        (rows_key, "counted", json.dumps([family, kinds])),
        lambda: fit_quietly(Model(family, kinds), rows),
    )
    return adopt(Model(**arguments), fitted_of(counted).statistics, counted.notes_)


def _reopened(saved: Saved, arguments: dict[str, Any]) -> Model:
    if arguments["family"] != saved.arguments["family"]:
        raise InputError("Another family needs the rows. Add the model's table in the sidebar.")
    counted = saved.statistics.kinds
    kinds = {**counted, **named_kinds(Vocabulary(counted), arguments["kinds"])}
    return adopt(Model(**arguments), saved.statistics, kinds=kinds)


def _stated(parameters: Any) -> Statistics:
    given = parameters if isinstance(parameters, dict) else {}
    parts = [given.get(name, {}) for name in ("priors", "categorical", "gaussian")]
    if not all(isinstance(part, dict) for part in parts):
        raise InputError("The stated parameters are not valid.")
    return stated_statistics(*parts)
