"""From what was opened, to labelled rows and a model: fitted, reopened or stated."""

import json
from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

from nbviz.errors import InputError
from nbviz.model.core import Model, adopt, fit_quietly, fitted_of, restore
from nbviz.model.saving import Saved
from nbviz.model.stated import stated_statistics
from nbviz.model.statistics import Statistics
from nbviz.model.training import Training, named_kinds
from nbviz.table.features import Features
from nbviz.table.names import Vocabulary, spell
from nbviz.table.target import cut_into_classes, find_column, guess_target
from nbviz.ui.state.caches import Parsed
from nbviz.wording import listed


def labelled_rows(parsed: Parsed, values: Mapping[str, Any]) -> tuple[str | None, Training | None]:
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


def estimated(
    parsed: Parsed,
    rows_key: Hashable,
    rows: Training | None,
    arguments: dict[str, Any],
    parameters: Any,
) -> Model:
    """A saved model keeps its own statistics, unless the arguments need its table counted anew."""
    if parsed.saved is not None:
        try:
            return _reopened(parsed.saved, arguments)
        except InputError:
            if rows is None:
                raise
    if rows is None:
        return adopt(Model(**arguments), _stated(parameters))
    return _fitted(parsed, rows_key, rows, arguments)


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
