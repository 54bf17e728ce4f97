"""An edit is the difference between two specs. It can be laid over a third, such as a fold's."""

from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from nbviz.likelihoods.base import DEFAULT_BINS
from nbviz.likelihoods.binned import Binned
from nbviz.likelihoods.categorical import Categorical
from nbviz.model.spec import Bins, ColumnSpec, PairSpec, Spec
from nbviz.table.kinds import IGNORE


def differences(before: Struct, after: Struct) -> dict[str, Any]:
    """The fields in which `after` is not as `before`, with their new values."""
    return {name: value for name, value in asdict(after).items() if value != getattr(before, name)}


def edited(spec: Spec, before: Spec, after: Spec) -> Spec:
    """`spec`, with each difference between `before` and `after` laid over it.

    All three name every column's kind. The result has the columns of `after`.
    """
    columns = {name: _column(name, spec, before, after) for name in after.columns}
    changes = differences(before, after) | {
        "columns": columns,
        "pairs": _pairs(spec, before, after),
        "bins": DEFAULT_BINS,  # Each binned column now has its own.
    }
    return spec.but(**changes).only(columns)


def shape_of(spec: Spec, name: str) -> tuple[str | None, Bins | None]:
    """A column's kind, and its bins if that kind has any. They change as one."""
    column = spec.column(name)
    return column.kind, (column.bins or spec.bins) if column.kind == Binned.kind else None


def with_shape(column: ColumnSpec, kind: str | None, bins: Bins | None) -> ColumnSpec:
    return replace(column, kind=kind, bins=None if bins == DEFAULT_BINS else bins)


def _column(name: str, spec: Spec, before: Spec, after: Spec) -> ColumnSpec:
    old, new, shape = before.column(name), after.column(name), shape_of(after, name)
    if name not in spec.columns or name not in before.columns:
        return with_shape(new, *shape)
    changes = {} if old == new else differences(old, new)
    column = replace(spec.columns[name], **changes)
    if shape == shape_of(before, name):
        kind, bins = shape_of(spec, name)
        if new.pools and new.kind == Categorical.kind:
            kind, bins = shape
        elif changes.get("direction") and kind != Binned.kind:
            # Edges that a search chose on all rows are no part of the edit.
            kind, bins = new.kind, None if isinstance(shape[1], tuple) else shape[1]
        shape = kind, bins
    if "gap" in changes:  # One that the user added brings its own weight.
        column = replace(column, gap_weight=new.gap_weight)
    if column.direction and shape[0] not in (Binned.kind, IGNORE):
        column = replace(column, direction=None)
    return with_shape(column if column.gap else replace(column, gap_weight=1.0), *shape)


def _pairs(spec: Spec, before: Spec, after: Spec) -> tuple[PairSpec, ...]:
    pairs, old, new = ({pair.identity: pair for pair in one.pairs} for one in (spec, before, after))
    for removed in old.keys() - new.keys():
        pairs.pop(removed, None)
    for key, pair in new.items():
        if key not in old or pair.term != old[key].term:
            pairs[key] = pair
        elif key in pairs and pair.weight != old[key].weight:
            pairs[key] = replace(pairs[key], weight=pair.weight)
    return tuple(pairs.values())
