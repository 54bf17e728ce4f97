"""Counting a Dask DataFrame: each partition where it lives, and then a tree of merges."""

from dataclasses import replace
from functools import reduce
from typing import Any

from nbviz.errors import InputError, Note
from nbviz.model.estimators import Estimator
from nbviz.model.fitting import codes_missed, settle
from nbviz.model.settings import Settings
from nbviz.model.spec import RULE, Spec
from nbviz.model.statistics import Statistics
from nbviz.model.training import Training, require_classes
from nbviz.table.date_parts import with_parts
from nbviz.table.schema import Schema

_MERGED_AT_ONCE = 8

Counted = tuple[Statistics, tuple[Note, ...]]


def is_partitioned(table: Any) -> bool:
    """Whether it is a Dask DataFrame or Series. Dask is optional, so it is not imported to tell."""
    return hasattr(table, "to_delayed") and hasattr(table, "divisions")


def count_partitions(X: Any, y: Any, estimator: Estimator) -> Counted:
    """The first partition with labelled rows fixes the kinds and the codes."""
    from dask.delayed import delayed

    if not is_partitioned(y) or y.npartitions != X.npartitions:
        raise InputError(
            "With a Dask DataFrame, the target must be a Dask Series with the same partitions, "
            'such as table["label"].'
        )
    # Unoptimised, both graphs share the task that reads a partition, so it is read once.
    pairs = list(zip(*(part.to_delayed(optimize_graph=False) for part in (X, y)), strict=True))
    for pair in pairs:
        first = Training.of(*delayed(pair).compute())
        if len(first):
            break
    else:
        require_classes(first.classes, first.target)
    first = estimator.with_dates(first)
    # The rule for deciding may name classes that are yet to come.
    spec = estimator.spec_for(first.features.names, first.names, *RULE)
    settings, notes = settle(spec, first)
    fixed = (spec, settings, first.schema)
    parts = [delayed(_count)(*pair, delayed(fixed, traverse=False)) for pair in pairs]
    while len(parts) > 1:
        starts = range(0, len(parts), _MERGED_AT_ONCE)
        parts = [delayed(_merge)(*parts[start : start + _MERGED_AT_ONCE]) for start in starts]
    statistics, more = parts[0].compute()
    return statistics, (*notes, *more)


def _count(X: Any, y: Any, first: tuple[Spec, Settings, Schema]) -> Counted:
    spec, settings, schema = first
    training = Training.of(X, y)
    features = with_parts(training.features.typed(schema), settings.date_parts.values())
    training = replace(training, features=features)
    missed = codes_missed(spec, settings, features)
    return Statistics.count(training, settings), (*training.notes, *missed)


def _merge(*parts: Counted) -> Counted:
    notes = tuple(note for _, part_notes in parts for note in part_notes)
    return reduce(Statistics.merge, (statistics for statistics, _ in parts)), notes
