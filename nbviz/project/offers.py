"""Better uses of a column that take one click: of a date, of a label or of a code."""

from dataclasses import dataclass

from nbviz.model.kinds import USE_AS_AMOUNT, USE_AS_LABEL
from nbviz.project.recipe import Recipe
from nbviz.project.shaping import set_codes
from nbviz.project.workspace import Workspace, of_rows
from nbviz.table.columns import Column
from nbviz.table.date_parts import holds_dates, parts_of
from nbviz.wording import listed


@dataclass(frozen=True)
class Offer:
    column: str
    action: str  # On its button.
    label: str  # In the history.
    recipe: Recipe


def offers(work: Workspace) -> list[Offer]:
    """For each date whose parts are not used yet, each number that looks like a label, and each
    column with codes.
    """
    labels = (note.column for note in work.model.notes if note.remedy == USE_AS_LABEL)
    coded = (note.column for note in work.model.notes if note.remedy == USE_AS_AMOUNT)
    return [
        *unused_dates(work),
        *(_as_category(work, name) for name in labels if name),
        *(_as_amounts(work, name) for name in coded if name),
    ]


def unused_dates(work: Workspace) -> list[Offer]:
    dates = (name for name in _parts_by_date(work) if name not in work.recipe.dates)
    return [_with_parts(work, name) for name in dates]


def offer_for(work: Workspace, feature: str) -> Offer | None:
    """One column's offer. For a date that is in use, or a part of it, that is to stop using it."""
    column = work.model.source(feature)
    if column in work.recipe.dates and column in _parts_by_date(work):
        others = [name for name in work.recipe.dates if name != column]
        what = f"using the parts of {listed([column])}"
        return Offer(
            column, f"Stop {what}", f"Stopped {what}", work.recipe.but(dates=others or None)
        )
    return next((offer for offer in offers(work) if offer.column == column), None)


@of_rows()
def _parts_by_date(work: Workspace) -> dict[str, list[str]]:
    """Of the columns that hold dates, the one with the role of time included."""
    if work.table is None:
        return {}
    frame = work.table.frame
    columns = [work.training.features[name] for name in work.model.columns]
    time = work.recipe.roles.columns(frame.columns).get("time")
    if time and work.parsed.saved is None:
        columns.append(Column(time, frame[time]))
    dates = filter(holds_dates, columns)
    return {column.name: [date_part.part for date_part in parts_of(column)] for column in dates}


def _with_parts(work: Workspace, column: str) -> Offer:
    *first, last = _parts_by_date(work)[column]
    parts = f"{', '.join(first)} and {last}" if first else last
    what = f"the {parts} of {listed([column])}"
    recipe = work.recipe.but(dates=[*work.recipe.dates, column])
    return Offer(column, f"Use {what}", f"Used {what}", recipe)


def _as_amounts(work: Workspace, column: str) -> Offer:
    edit = set_codes(work, column, ())
    action = f"Take every number in {listed([column])} as an amount"
    return Offer(column, action, edit.label, work.recipe.but(spec=edit.spec))


def _as_category(work: Workspace, column: str) -> Offer:
    what = f"{listed([column])} a category"
    spec = work.recipe.spec.with_column(column, kind="categorical")
    return Offer(column, f"Make {what}", f"Made {what}", work.recipe.but(spec=spec))
