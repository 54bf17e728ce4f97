"""The edits that shape one feature, each as a label for History and the arguments that change."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from nbviz.errors import InputError
from nbviz.likelihoods.base import DEFAULT_BINS
from nbviz.likelihoods.edges import SUPERVISED
from nbviz.likelihoods.gap import GAP
from nbviz.model.weighting import weight_items
from nbviz.project.workspace import Workspace
from nbviz.table.ranges import written
from nbviz.wording import listed, shortened


@dataclass(frozen=True)
class Edit:
    label: str
    changes: dict[str, Any]


def bins_name(bins: int | str) -> str:
    return "where the classes change" if bins == SUPERVISED else f"{bins} of equal frequency"


def set_bins(work: Workspace, column: str, bins: int | str | list[float] | None) -> Edit:
    """Without `bins`, the column loses its own and keeps its kind."""
    current = work.arguments.bins
    binned = (term.name for term in work.model.settings.using("bins"))
    by_column = current if isinstance(current, dict) else dict.fromkeys(binned, current)
    others = {
        name: cuts for name, cuts in by_column.items() if name != column and cuts != DEFAULT_BINS
    }
    if not bins:
        return Edit(f"Cleared the steps of {listed([column])}", {"bins": others or None})
    if isinstance(bins, list):
        how = "at " + shortened(", ".join(_written(work, column, edge) for edge in bins), 80)
    else:
        how = bins_name(bins) if bins == SUPERVISED else f"into {bins_name(bins)}"
    kinds = {**(work.arguments.kinds or {}), column: "binned"}
    return Edit(f"Cut {listed([column])} {how}", {"bins": others | {column: bins}, "kinds": kinds})


def change_edge(
    work: Workspace, column: str, edges: Iterable[float], old: float | None, new: float | None
) -> Edit:
    """Move an edge, add a `new` one, or take an `old` one away. With neither, fix the edges."""
    kept = {edge for edge in edges if edge != old}
    changed = sorted(kept if new is None else kept | {new})
    edit, name = set_bins(work, column, changed), listed([column])
    if old is not None and new is not None:
        places = (_written(work, column, edge) for edge in (old, new))
        return Edit(f"Moved an edge of {name} from {' to '.join(places)}", edit.changes)
    if new is not None:
        return Edit(f"Split {name} at {_written(work, column, new)}", edit.changes)
    if old is not None:
        label = f"Merged the steps of {name} on both sides of {_written(work, column, old)}"
        return Edit(label, edit.changes)
    return edit


def direction_of(work: Workspace, column: str) -> str | None:
    """The class that a greater value never counts against."""
    return work.model.settings.monotone.get(column)


def set_direction(
    work: Workspace, column: str, towards: str | None, edges: list[float] | None = None
) -> Edit:
    """A curve becomes steps, at these `edges`."""
    others = {
        other: name for other, name in work.model.settings.monotone.items() if other != column
    }
    if towards is None:
        kinds = {**(work.arguments.kinds or {}), column: work.model.kinds[column]}
        changes = {"monotone": others or None, "kinds": kinds}
        return Edit(f"Let {listed([column])} take any shape", changes)
    steps = set_bins(work, column, edges).changes if edges else {}
    label = f"Required that more {listed([column])} never counts against {listed([towards])}"
    return Edit(label, steps | {"monotone": others | {column: towards}})


def pools_of(work: Workspace, column: str) -> dict[str, list[str]]:
    pools = work.model.settings.pools_of(column) or {}
    return {name: list(values) for name, values in pools.items()}


def pool(work: Workspace, column: str, values: Sequence[str], name: str = "") -> Edit:
    """A pool among the `values` brings all its members."""
    pools = pools_of(work, column)
    members = [member for value in values for member in pools.pop(value, [value])]
    usual = (
        " or ".join(members) if len(members) <= 3 else f"{members[0]} and {len(members) - 1} more"
    )
    name = name.strip() or usual
    table = work.model.touching[column][0].likelihood.table
    if table and name in table.values and name not in values:
        raise InputError(
            f"{listed([column])} already has a value {listed([name])}. "
            "Tick it too, or give the pool another name."
        )
    label = f"Pooled {listed(values, 3)} in {listed([column])}"
    return Edit(label, _with_pools(work, column, pools | {name: members}))


def unpool(work: Workspace, column: str, name: str) -> Edit:
    pools = {other: members for other, members in pools_of(work, column).items() if other != name}
    label = f"Parted the pool {listed([name])} in {listed([column])}"
    return Edit(label, _with_pools(work, column, pools))


def count_gaps(work: Workspace, column: str, counted: bool) -> Edit:
    others = [name for name in work.model.settings.gaps if name != column]
    what = f"the missing values of {listed([column])} as evidence"
    if counted:
        return Edit(f"Counted {what}", {"gaps": [*others, column]})
    weights = [item for item in weight_items(work.arguments.weights) if item[0] != column + GAP]
    return Edit(f"Stopped counting {what}", {"gaps": others or None, "weights": weights or None})


def _with_pools(work: Workspace, column: str, pools: dict[str, list[str]]) -> dict[str, Any]:
    by_column = {**work.model.settings.pool, column: pools}
    return {"pool": {name: of_column for name, of_column in by_column.items() if of_column} or None}


def _written(work: Workspace, column: str, edge: float) -> str:
    return written(edge, work.model.is_duration(column))
