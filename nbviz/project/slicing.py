"""Slices of a project's held-out rows, by any column of its table."""

import pandas as pd

from nbviz.analysis.check.slices import Slicer
from nbviz.project.workspace import Workspace
from nbviz.table.date_parts import with_parts
from nbviz.table.features import Features


def slicer(work: Workspace) -> Slicer:
    def columns() -> Features:
        assert work.table is not None
        cells = work.table.frame.drop(columns=work.target)
        features = Features.of(cells.loc[work.training.features.index])
        return with_parts(features, work.model.settings.date_parts.values())

    has_more = work.recipe.roles.group or work.recipe.roles.time or work.parsed.saved
    features = work.of_rows("every column", columns) if has_more else work.training.features
    return Slicer(work.held_out, features, work.interest, work.model.settings.costs)


def sliced(work: Workspace, by: str | None = None) -> pd.DataFrame:
    cutter = slicer(work)
    key = ("slices", by, cutter.positive)
    return work.of_model(key, lambda: cutter.table([by] if by else None), "Slicing the rows")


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
