"""Levers: the features that can be changed, and the values that each may take."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nbviz.analysis.explain.inputs import CategoryInput, Input, NumberInput, inputs_of
from nbviz.errors import InputError, Note
from nbviz.model.kinds import column_named
from nbviz.model.scorer import Model
from nbviz.model.units import one_each
from nbviz.table.date_parts import with_parts
from nbviz.table.features import Features
from nbviz.table.names import Vocabulary, spell
from nbviz.wording import listed, suggestion


@dataclass(frozen=True)
class Step:
    """A change of an amount: by so much, or by so many percent of it."""

    size: float
    in_percent: bool = False
    least: float = -np.inf  # An amount that would fall below this stays as it is.

    def __call__(self, amounts: pd.Series) -> pd.Series:
        new = amounts + (amounts.abs() * (self.size / 100) if self.in_percent else self.size)
        # Without the noise of floats, which could put 0.3 less 0.1 below an edge at 0.2.
        new = new.mask((new - new.round(10)).abs() <= 1e-14 * new.abs(), new.round(10))
        return new.mask(new < self.least, amounts)


@dataclass(frozen=True)
class Range:
    low: float
    high: float


# By feature: some values and functions of the column, or a range, or None for any value at all.
Levers = Mapping[str, Sequence[Any] | Range | None]


def changeable(model: Model) -> list[str]:
    """The features in use. A date cannot move while its weekday, month and hour stay."""
    dates = {model.source(name) for name in model.used if name != model.source(name)}
    return [name for name in model.used if name not in dates]


def given_levers(model: Model, levers: Any) -> tuple[dict[str, list[Any]], list[Note]]:
    """A user's levers under the model's names, and a note on each that it does not use."""
    if not isinstance(levers, Mapping):
        raise InputError('levers must map columns to values, such as {"contract": ["yearly"]}.')
    columns, inputs = Vocabulary(model.kinds), inputs_of(model)
    named = {}
    for key, allowed in levers.items():
        name = column_named(columns, key, "lever")
        named[name] = list(allowed) if pd.api.types.is_list_like(allowed) else [allowed]
        for value in named[name]:
            if name in inputs and not callable(value):
                require_known(inputs[name], value)
    return named, unused(model, list(named))


def require_known(feature: Input, value: Any) -> None:
    """A mistyped value would count as missing, which can look like a good move."""
    if np.ndim(value):
        raise InputError(f"Give {listed([feature.column])} a flat list of values or functions.")
    if pd.isna(value):
        return
    known = feature.read(value)
    if isinstance(feature, NumberInput) and known is None:
        raise InputError(f"{listed([feature.column])} holds numbers, and not {listed([value])}.")
    if isinstance(feature, CategoryInput) and known not in feature.known.position:
        raise InputError(
            f"Training never saw {listed([value])} in {listed([feature.column])}. "
            + suggestion(spell(value), feature.options())
        )


def unused(model: Model, names: Sequence[str]) -> list[Note]:
    used = {*model.used, *model.inputs}
    message = "not used by the model, so changing it does nothing."
    return [Note(name, message) for name in names if name not in used]


def repeated(value: Any, rows: int) -> pd.Series:
    if isinstance(value, str):  # As one category, it is quick to encode.
        return pd.Series(pd.Categorical.from_codes(np.zeros(rows, np.int8), pd.Index([value])))
    return pd.Series(value, pd.RangeIndex(rows), object if value is None else None)


def changed(model: Model, features: Features, name: str, change: Any) -> pd.Series:
    """A column after a change. A function changes its amounts, and leaves its codes."""
    if not callable(change):
        if np.ndim(change):
            raise InputError(f"Give {listed([name])} one value, or a function of its values.")
        return repeated(change, len(features))
    column = features[name]
    amounts = column.type == "number" or isinstance(change, Step)
    current = pd.Series(column.numbers if amounts else column.values)
    new = one_each(change(current), len(features), f"The change of {listed([name])}")
    for code in model.settings.codes.get(name, ()):
        new = new.mask(column.holds(code), code)
    return new


def with_values(model: Model, features: Features, new: Mapping[str, Any]) -> Features:
    """Aligned features with these columns in place of their own. A new date gets new parts."""
    parts = model.settings.date_parts
    outdated = [name for name, part in parts.items() if part.column in new]
    typed = features.replacing(new, outdated).typed(model.statistics.schema)
    return with_parts(typed, parts.values())
