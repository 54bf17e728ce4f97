"""Slices of a project's held-out rows, by any column of its table."""

import pandas as pd

from nbviz.analysis.check.slices import Slicer
from nbviz.project.workspace import Workspace, of_model, of_rows
from nbviz.table.date_parts import with_parts
from nbviz.table.features import Features


def slicer(work: Workspace) -> Slicer:
    return _slicer(work, work.interest)


def _slicer(work: Workspace, positive: int) -> Slicer:
    has_more = work.recipe.roles.group or work.recipe.roles.time or work.parsed.saved
    features = _every_column(work) if has_more else work.training.features
    settings = work.model.settings
    return Slicer(work.held_out, features, positive, settings.costs, settings.codes)


@of_rows()
def _every_column(work: Workspace) -> Features:
    assert work.table is not None
    cells = work.table.frame.drop(columns=work.target)
    features = Features.of(cells.loc[work.training.features.index])
    return with_parts(features, work.model.settings.date_parts.values())


def sliced(work: Workspace, by: str | None = None) -> pd.DataFrame:
    return _slices(work, by, work.interest)


@of_model("Slicing the rows")
def _slices(work: Workspace, by: str | None, positive: int) -> pd.DataFrame:
    return _slicer(work, positive).table([by] if by else None)


def compared_slices(work: Workspace) -> tuple[pd.DataFrame | None, str | None]:
    """The slices of the column that was picked or clicked in Slices, and the clicked value."""
    chosen, columns = work.pages.check, slicer(work).features.names.names
    by = chosen.by if chosen.by in columns else None
    if by is None and chosen.slice is None:
        return None, None
    slices = sliced(work, by)
    clicked = slices[slices["feature"] + "\n" + slices["value"] == chosen.slice]
    if clicked.empty:
        return (slices if by else None), None
    return slices[slices["feature"] == clicked["feature"].iloc[0]], clicked["value"].iloc[0]
