"""What a browser needs to redraw a posterior as values move: every term, worked out beforehand.

The payload is plain JSON, in which a log of −∞ is null. It needs no training rows.

    classes, prior (K logs), temperature, costs (K × K or null), contrast (two positions)
    rest:  {label, logs (K)}, all that has no row of its own
    rows:  [{column, phrase, label, values, labels, logs (a K-list for each value), at}]
    pairs: [{label, sides: two of {row, cells}, logs (A × B × K)}]

`at` is the position of the row's value among `values`, or null where it is unknown. A row with a
`phrase` is one phrase of a text, and its values say how often that occurs. A pair's side
follows the line at `row`, and `cells` gives the cell of each of its values; with no such line, it
stays in cell 0. A pair with no label counts in the rest.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from nbviz.analysis.explain.inputs import CategoryInput, Input, NumberInput, TextInput, inputs_of
from nbviz.analysis.explain.odds import Contrast, between
from nbviz.arrays import Floats
from nbviz.likelihoods.pair import side
from nbviz.model.explanation import Explanation, explain
from nbviz.model.scorer import Model
from nbviz.model.terms import Encoded, Term
from nbviz.table.features import Features
from nbviz.wording import counted

MAX_ROWS = 12
MAX_PAIRS = 4  # With a line of their own.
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
    contrast = contrast or why.contrast
    parts = _parts(why, inputs_of(model), why.cells, handles or ())
    if handles is None:
        strength = {handle: _strength(part.logs, contrast) for handle, part in parts.items()}
        for factor in why.factors:  # A feature may count through its pairs alone.
            for handle in strength.keys() & {(name, "") for name in factor.pair}:
                strength[handle] += _strength(factor.log, contrast)
        handles = sorted(strength, key=lambda handle: -strength[handle])[:MAX_ROWS]
    rows = [_row(why, parts.pop(handle)) for handle in handles if handle in parts]
    rest = sum((part.logs for part in parts.values()), np.zeros(len(why.names)))
    rest = sum(
        (
            f.log
            for f in why.factors
            if f.suffix and why.model.touching[f.column][0].likelihood.text
        ),
        rest,
    )
    pairs = [_pair(why, term, rows, at < MAX_PAIRS) for at, term in enumerate(model.pairs)]
    others = len(parts) + len(pairs[MAX_PAIRS:])
    return {
        "classes": list(why.names),
        "prior": _json(model.log_prior),
        "temperature": model.settings.temperature,
        "costs": model.settings.costs and [list(costs) for costs in model.settings.costs],
        "contrast": list(contrast),
        "rest": {"label": counted(others, "other") if others else "", "logs": _json(rest)},
        "rows": rows,
        "pairs": pairs,
    }


def _strength(logs: Floats, contrast: Contrast) -> float:
    """What rules out both classes is the strongest of all."""
    return float(np.nan_to_num(np.abs(between(logs, contrast)), nan=np.inf, posinf=np.inf))


def _pair(why: Explanation, term: Term, rows: list[dict[str, Any]], named: bool) -> dict[str, Any]:
    """Its two-way table, from one value in each cell that the lines can reach."""
    lines, sides, reached = {row["column"]: at for at, row in enumerate(rows)}, [], {}
    for name, edges in zip(term.columns, term.edges, strict=True):
        values = rows[lines[name]]["values"] if name in lines else [why.cells[name]]
        column = pd.DataFrame({name: pd.Series(values, dtype=object)})
        codes = side(Features.of(column), name, edges).codes
        _, first, cells = np.unique(codes, return_index=True, return_inverse=True)
        sides.append({"row": lines.get(name), "cells": cells.tolist()})
        reached[name] = column.iloc[first]
    across, up = reached.values()
    logs = why.model.log_likelihood(Encoded(Features.of(across.merge(up, how="cross"))), [term])
    label = " × ".join(map(why.called, term.columns)) * named
    table = logs.T.reshape(len(across), len(up), len(logs))
    return {"label": label, "sides": sides, "logs": _json(table)}


def _parts(
    why: Explanation, every: Mapping[str, Input], cells: Mapping[str, Any], kept: Sequence[Handle]
) -> dict[Handle, _Part]:
    """Whatever could have a handle, with what it adds now."""
    parts, nothing = {}, np.zeros(len(why.names))
    logs: dict[str, Floats] = {}
    for factor in (factor for factor in why.factors if not factor.pair and not factor.is_word):
        logs[factor.column] = logs.get(factor.column, nothing) + factor.log
    for name, feature in every.items():
        if feature.likelihood.constant and name not in why.model.settings.gaps:
            continue
        if not isinstance(feature, TextInput):
            parts[name, ""] = _Part(feature, "", cells[name], logs.get(name, nothing))
            continue
        times = {phrase: 0 for column, phrase in kept if column == name and phrase}
        times |= feature.phrases(feature.read(cells[name]))
        if times:
            terms = feature.terms([feature.with_count("", dict([item])) for item in times.items()])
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
        labels = [
            feature.written(each, 6) + " (out of range)" * feature.outside(each) for each in values
        ]
    elif isinstance(feature, CategoryInput):
        values = list(dict.fromkeys([*feature.options(most), *now]))
        labels = [why.called(each) for each in values]
    else:
        values = list(range(max(value, 3) + 1))
        labels = [counted(times, "time") for times in values]
    text = isinstance(feature, TextInput) and feature
    terms = feature.terms(
        [text.with_count("", {part.phrase: n}) for n in values] if text else values
    )
    return {
        "column": feature.column,
        "phrase": part.phrase,
        "label": f"“{part.phrase}”" if part.phrase else why.called(feature.column),
        "values": values,
        "labels": labels,
        "logs": _json(terms.T),
        "unknown": _json(feature.terms([None])[:, 0]),
        "at": None if value is None else values.index(value),
    }


def _json(logs: Floats) -> Any:
    return np.where(np.isfinite(logs), logs.astype(object), np.array(None)).tolist()
