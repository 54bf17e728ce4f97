"""The edits that shape one feature, each as a label for History and the spec that it gives."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from nbviz.errors import InputError
from nbviz.likelihoods.edges import SUPERVISED
from nbviz.likelihoods.pooling import OTHER
from nbviz.model.keywords import checked_bins, checked_codes, checked_pools
from nbviz.model.spec import Spec
from nbviz.project.recipe import Recipe
from nbviz.project.workspace import Workspace
from nbviz.table.names import spell
from nbviz.table.ranges import written
from nbviz.wording import joined, listed, shortened


@dataclass(frozen=True)
class Edit:
    label: str
    spec: Spec


def bins_name(bins: int | str) -> str:
    return "where the classes change" if bins == SUPERVISED else f"{bins} of equal frequency"


def set_bins(work: Workspace, column: str, bins: int | str | list[float] | None) -> Edit:
    """Without `bins`, the column loses its own and keeps its kind."""
    spec = work.recipe.spec
    if not bins:
        return Edit(f"Cleared the steps of {listed([column])}", spec.with_column(column, bins=None))
    if isinstance(bins, list):
        how = "at " + shortened(", ".join(_written(work, column, edge) for edge in bins), 80)
    else:
        how = bins_name(bins) if bins == SUPERVISED else f"into {bins_name(bins)}"
    spec = spec.with_column(column, kind="binned", bins=checked_bins(bins))
    return Edit(f"Cut {listed([column])} {how}", spec)


def change_edge(
    work: Workspace, column: str, edges: Iterable[float], old: float | None, new: float | None
) -> Edit:
    """Move an edge, add a `new` one, or take an `old` one away. With neither, fix the edges."""
    kept = {edge for edge in edges if edge != old}
    changed = sorted(kept if new is None else kept | {new})
    edit, name = set_bins(work, column, changed), listed([column])
    if old is not None and new is not None:
        places = (_written(work, column, edge) for edge in (old, new))
        return Edit(f"Moved an edge of {name} from {' to '.join(places)}", edit.spec)
    if new is not None:
        return Edit(f"Split {name} at {_written(work, column, new)}", edit.spec)
    if old is not None:
        label = f"Merged the steps of {name} on both sides of {_written(work, column, old)}"
        return Edit(label, edit.spec)
    return edit


def set_direction(
    work: Workspace, column: str, towards: str | None, edges: list[float] | None = None
) -> Edit:
    """A curve becomes steps, at these `edges`."""
    if towards is None:
        kind = work.model.kinds[column]
        spec = work.recipe.spec.with_column(column, kind=kind, direction=None, any_shape=True)
        return Edit(f"Let {listed([column])} take any shape", spec)
    spec = set_bins(work, column, edges).spec if edges else work.recipe.spec
    label = f"Required that more {listed([column])} never counts against {listed([towards])}"
    return Edit(label, spec.with_column(column, direction=towards, any_shape=False))


def pools_of(work: Workspace, column: str) -> dict[str, list[str]]:
    pools = work.model.settings.pools_of(column) or {}
    return {name: list(values) for name, values in pools.items()}


def pool(work: Workspace, column: str, values: Sequence[str], name: str = "") -> Edit:
    """A pool among the `values` brings all its members."""
    pools = pools_of(work, column)
    rare = _rare(work, column)
    members = [member for value in values for member in pools.pop(value, rare.get(value, [value]))]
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


def _rare(work: Workspace, column: str) -> dict[str, list[str]]:
    """The categories that count as one for their few rows, as if they were a pool."""
    members = work.model.members(column)
    if members is None or members.other is None:
        return {}
    joined = (members.cells == members.other) & members.counts.any(axis=0)
    return {OTHER: [value for value, joins in zip(members.values, joined, strict=True) if joins]}


def unpool(work: Workspace, column: str, name: str) -> Edit:
    pools = {other: members for other, members in pools_of(work, column).items() if other != name}
    label = f"Parted the pool {listed([name])} in {listed([column])}"
    return Edit(label, _with_pools(work, column, pools))


def set_codes(work: Workspace, column: str, codes: Iterable[float]) -> Edit:
    checked, name = checked_codes(column, codes), listed([column])
    label = f"Took every number in {name} as an amount"
    if checked:
        what = "codes" if len(checked) > 1 else "a code"
        label = f"Took {shortened(joined([*map(spell, checked)]), 60)} in {name} as {what}"
    return Edit(label, work.recipe.spec.with_column(column, codes=checked))


def keeping_codes(work: Workspace, recipe: Recipe) -> Recipe:
    """Codes are not guessed where a kind is named, so an edit that names one writes them down."""
    named, old, new = work.recipe.spec.kinds, work.model.settings.codes, recipe.spec
    newly_named = (name for name in new.kinds if name in old and name not in named)
    kept = {name: old[name] for name in newly_named if new.column(name).codes is None}
    return recipe.but(spec=new.with_each("codes", kept)) if kept else recipe


def count_gaps(work: Workspace, column: str, counted: bool) -> Edit:
    what = f"the missing values of {listed([column])} as evidence"
    label = f"Counted {what}" if counted else f"Stopped counting {what}"
    return Edit(label, work.recipe.spec.with_gap(column, counted))


def _with_pools(work: Workspace, column: str, pools: dict[str, list[str]]) -> Spec:
    return work.recipe.spec.with_column(column, pools=checked_pools(column, pools))


def _written(work: Workspace, column: str, edge: float) -> str:
    return written(edge, work.model.is_duration(column))
