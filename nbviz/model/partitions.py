"""Counting a Dask DataFrame: each partition where it lives, and then a tree of merges."""

from functools import partial, reduce
from typing import Any

from nbviz.errors import InputError, Note
from nbviz.model.estimators import Estimator
from nbviz.model.keywords import columns_listed
from nbviz.model.spec import RULE
from nbviz.model.statistics import Statistics
from nbviz.model.streaming import Counted, Plan, as_the_whole, first_plan
from nbviz.model.survey import Survey
from nbviz.model.training import Training, require_classes

_MERGED_AT_ONCE = 8


def is_partitioned(table: Any) -> bool:
    """Whether it is a Dask DataFrame or Series. Dask is optional, so it is not imported to tell."""
    return hasattr(table, "to_delayed") and hasattr(table, "divisions")


def count_partitions(X: Any, y: Any, estimator: Estimator) -> tuple[Statistics, tuple[Note, ...]]:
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
    dates = columns_listed(estimator.dates, first.features.names, "dates")

    def plan_for(survey: Survey) -> Plan:
        classes = survey.training.names
        return Plan.of(survey, dates, lambda names: estimator.spec_for(names, classes, *RULE))

    count = partial(_count_all, pairs)
    tried = first_plan(first, plan_for)
    return as_the_whole(count(tried), tried, plan_for, count)[1:]


def _count_all(pairs: list[tuple[Any, Any]], plan: Plan | None) -> Counted:
    from dask.delayed import delayed

    shared = delayed(plan, traverse=False)
    parts = [delayed(_count)(*pair, number, shared) for number, pair in enumerate(pairs)]
    while len(parts) > 1:
        starts = range(0, len(parts), _MERGED_AT_ONCE)
        parts = [delayed(_merge)(*parts[start : start + _MERGED_AT_ONCE]) for start in starts]
    counted: Counted = parts[0].compute()
    return counted


def _count(X: Any, y: Any, number: int, plan: Plan | None) -> Counted:
    return Counted.of(Training.of(X, y), number, plan)


def _merge(*parts: Counted) -> Counted:
    return reduce(Counted.merge, parts)
