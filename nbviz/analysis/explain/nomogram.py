"""What a browser needs to redraw a posterior as values move: every term, worked out beforehand.

The payload is plain JSON, in which a log of −∞ is null. It needs no training rows.

    classes, prior (K logs), temperature, costs (K × K or null), contrast (two positions)
    rest:  {label, logs (K)}, all that has no row of its own
    rows:  [{column, phrase, label, values, labels, logs (a K-list for each value), at}]

`at` is the position of the row's value among `values`, or null where it is unknown. A row with a
`phrase` is one phrase of a text, and its values say how often that occurs.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nbviz.analysis.explain.inputs import CategoryInput, Input, NumberInput, TextInput, inputs_of
from nbviz.analysis.explain.odds import Contrast, between, default_contrast, strongest_first
from nbviz.analysis.explain.texts import phrases
from nbviz.arrays import Floats
from nbviz.model.explanation import Explanation, explain
from nbviz.model.scorer import Model
from nbviz.wording import counted, number

MAX_ROWS = 12
MAX_STOPS = 200
_TERMS_A_ROW = 4000  # With many classes a handle has fewer stops, to keep the payload small.

Handle = tuple[str, str]  # A column, and one phrase of it or "".


@dataclass(frozen=True)
class _Part:
    feature: Input
    phrase: str
    value: Any
    logs: Floats


def nomogram(
    model: Model,
    row: Any,
    contrast: Contrast | None = None,
    *,
    handles: Sequence[Handle] | None = None,
    english: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """The payload for a row. `handles` fixes the rows; by default they are the strongest."""
    why = replace(explain(model, row), english=english or {})
    contrast = contrast or default_contrast(why)
    parts = _parts(why, inputs_of(model), why.cells, handles or ())
    if handles is None:
        logs = np.reshape([part.logs for part in parts.values()], (-1, len(why.names)))
        every = list(parts)
        handles = [every[at] for at in strongest_first(between(logs.T, contrast))[:MAX_ROWS]]
    shown = [parts.pop(handle) for handle in handles if handle in parts]
    rest = sum((part.logs for part in parts.values()), np.zeros(len(why.names)))
    return {
        "classes": list(why.names),
        "prior": _json(model.log_prior),
        "temperature": model.settings.temperature,
        "costs": model.settings.costs and [list(costs) for costs in model.settings.costs],
        "contrast": list(contrast),
        "rest": {"label": counted(len(parts), "other") if parts else "", "logs": _json(rest)},
        "rows": [_row(why, part) for part in shown],
    }


def _parts(
    why: Explanation, every: Mapping[str, Input], cells: Mapping[str, Any], kept: Sequence[Handle]
) -> dict[Handle, _Part]:
    """Whatever could have a handle, with what it adds now."""
    logs = {factor.column: factor.log for factor in why.factors}
    parts, nothing = {}, np.zeros(len(why.names))
    for name, feature in every.items():
        if feature.likelihood.constant:
            continue
        if not isinstance(feature, TextInput):
            parts[name, ""] = _Part(feature, "", cells[name], logs.get(name, nothing))
            continue
        times = {phrase: 0 for column, phrase in kept if column == name and phrase}
        times |= phrases(feature.read(cells[name]) or "")
        if times:
            terms = feature.terms([f"{phrase} " * count for phrase, count in times.items()])
            for (phrase, count), term in zip(times.items(), terms.T, strict=True):
                parts[name, phrase] = _Part(feature, phrase, count, term)
    return parts


def _row(why: Explanation, part: _Part) -> dict[str, Any]:
    feature, most = part.feature, min(MAX_STOPS, _TERMS_A_ROW // len(why.names))
    value = part.value if part.phrase else feature.read(part.value)
    now = [] if value is None else [value]
    values: list[Any]
    if isinstance(feature, NumberInput):
        values = np.union1d(feature.stops(most), now).tolist()
        labels = [number(each, 6) + " (out of range)" * feature.outside(each) for each in values]
    elif isinstance(feature, CategoryInput):
        values = list(dict.fromkeys([*feature.options(most), *now]))
        labels = [why.called(each) for each in values]
    else:
        values = list(range(max(value, 3) + 1))
        labels = [counted(times, "time") for times in values]
    terms = feature.terms(
        [f"{part.phrase} " * times for times in values] if part.phrase else values
    )
    return {
        "column": feature.column,
        "phrase": part.phrase,
        "label": f"“{part.phrase}”" if part.phrase else why.called(feature.column),
        "values": values,
        "labels": labels,
        "logs": _json(terms.T),
        "at": None if value is None else values.index(value),
    }


def _json(logs: Floats) -> Any:
    return np.where(np.isfinite(logs), logs.astype(object), np.array(None)).tolist()
