"""What a browser needs to redraw a posterior as values move: every term, worked out beforehand.

The payload is plain JSON, in which a log of −∞ is null. It needs no training rows.

    classes, prior (K logs), temperature, costs (K × K or null), pair (two positions)
    rest:  {label, logs (K)}, all that has no row of its own
    rows:  [{column, phrase, label, values, labels, logs (a K-list for each value), at}]

`at` is the position of the row's value among `values`, or null where it is unknown. A row with a
`phrase` is one phrase of a text, and its values say how often that occurs.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nbviz.analysis.explain.inputs import Choice, Dial, Scale, Writing, cells_of, dials
from nbviz.analysis.explain.odds import Pair, default_pair, log_ratio, strongest_first
from nbviz.analysis.explain.texts import phrases
from nbviz.arrays import Floats
from nbviz.model.explanation import Explanation, explain
from nbviz.model.fitted import Fitted
from nbviz.wording import counted, number

MAX_ROWS = 12
MAX_STOPS = 200
_TERMS_A_ROW = 4000  # With many classes a handle has fewer stops, to keep the payload small.

Handle = tuple[str, str]  # A column, and one phrase of it or "".


@dataclass(frozen=True)
class _Part:
    dial: Dial
    phrase: str
    value: Any
    logs: Floats


def nomogram(
    fitted: Fitted,
    row: Any,
    pair: Pair | None = None,
    *,
    handles: Sequence[Handle] | None = None,
    english: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """The payload for a row. `handles` fixes the rows; by default they are the strongest."""
    why = replace(explain(fitted, row), english=english or {})
    pair = pair or default_pair(why)
    parts = _parts(why, dials(fitted), cells_of(fitted, row), handles or ())
    if handles is None:
        logs = np.reshape([part.logs for part in parts.values()], (-1, len(why.names)))
        every = list(parts)
        handles = [every[at] for at in strongest_first(log_ratio(logs.T, pair))[:MAX_ROWS]]
    shown = [parts.pop(handle) for handle in handles if handle in parts]
    rest = sum((part.logs for part in parts.values()), np.zeros(len(why.names)))
    return {
        "classes": list(why.names),
        "prior": _json(fitted.log_prior),
        "temperature": fitted.settings.temperature,
        "costs": fitted.settings.costs and [list(costs) for costs in fitted.settings.costs],
        "pair": list(pair),
        "rest": {"label": counted(len(parts), "other") if parts else "", "logs": _json(rest)},
        "rows": [_row(why, part) for part in shown],
    }


def _parts(
    why: Explanation, every: Mapping[str, Dial], cells: Mapping[str, Any], kept: Sequence[Handle]
) -> dict[Handle, _Part]:
    """Whatever could have a handle, with what it adds now."""
    logs = {factor.column: factor.log for factor in why.factors}
    parts, nothing = {}, np.zeros(len(why.names))
    for name, dial in every.items():
        if dial.likelihood.constant:
            continue
        if not isinstance(dial, Writing):
            parts[name, ""] = _Part(dial, "", cells[name], logs.get(name, nothing))
            continue
        times = {phrase: 0 for column, phrase in kept if column == name and phrase}
        times |= phrases(dial.read(cells[name]) or "")
        if times:
            terms = dial.terms([f"{phrase} " * count for phrase, count in times.items()])
            for (phrase, count), term in zip(times.items(), terms.T, strict=True):
                parts[name, phrase] = _Part(dial, phrase, count, term)
    return parts


def _row(why: Explanation, part: _Part) -> dict[str, Any]:
    dial, most = part.dial, min(MAX_STOPS, _TERMS_A_ROW // len(why.names))
    value = part.value if part.phrase else dial.read(part.value)
    now = [] if value is None else [value]
    values: list[Any]
    if isinstance(dial, Scale):
        values = np.union1d(dial.stops(most), now).tolist()
        labels = [number(each, 6) + " (out of range)" * dial.outside(each) for each in values]
    elif isinstance(dial, Choice):
        values = list(dict.fromkeys([*dial.options(most), *now]))
        labels = [why.called(each) for each in values]
    else:
        values = list(range(max(value, 3) + 1))
        labels = [counted(times, "time") for times in values]
    terms = dial.terms([f"{part.phrase} " * times for times in values] if part.phrase else values)
    return {
        "column": dial.column,
        "phrase": part.phrase,
        "label": f"“{part.phrase}”" if part.phrase else why.called(dial.column),
        "values": values,
        "labels": labels,
        "logs": _json(terms.T),
        "at": None if value is None else values.index(value),
    }


def _json(logs: Floats) -> Any:
    return np.where(np.isfinite(logs), logs.astype(object), np.array(None)).tolist()
