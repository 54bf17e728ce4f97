"""A table at a glance: each column's kind, gaps and variety."""

import numpy as np
import pandas as pd

from nbviz.model.scorer import Model
from nbviz.table.columns import Column
from nbviz.table.durations import format_duration
from nbviz.table.features import Features
from nbviz.table.kinds import IGNORE, guess_kind
from nbviz.table.names import spell
from nbviz.table.schema import base_type
from nbviz.wording import shortened

_SAMPLES = 3


def column_facts(features: Features) -> pd.DataFrame:
    """By column name: `missing` (a share), `distinct` and a few `values`."""
    names = features.names.names
    facts = [_facts(features[name]) for name in names]
    return pd.DataFrame(facts, index=names, columns=["missing", "distinct", "values"])


def _facts(column: Column) -> tuple[float, int, str]:
    # Measurements are counted by sorting: their codes would be large, and of no further use.
    if column.type == "number":
        present = column.numbers[~np.isnan(column.numbers)]
        missing, distinct = len(column) - len(present), len(np.unique(present))
        first = pd.unique(present[:100])
    else:
        codes, first = column.distinct
        missing, distinct = int(np.count_nonzero(codes < 0)), len(first)
    write = format_duration if column.is_duration else spell
    shown = [shortened(write(value), 14) for value in first[:_SAMPLES]]
    if distinct > len(shown):
        shown.append("…")
    return missing / len(column), distinct, ", ".join(shown)


def kind_to_switch_on(model: Model, features: Features | None, name: str, family: str) -> str:
    """The kind that a column gets back: as it was counted, as guessed, or else by its type."""
    kind = model.statistics.kinds[name]
    for guessing in (family, "auto"):
        if kind == IGNORE and features is not None:
            kind = guess_kind(features, name, guessing).kind
    if kind != IGNORE:
        return kind
    return "categorical" if base_type(model.statistics.schema[name]) == "word" else "gaussian"
