"""How numbers that are typed into a project are read."""

from nbviz.project.workspace import Workspace


def decimal_mark(work: Workspace) -> str:
    """The open file's. A workbook, a Parquet file or a model without its table gives a point."""
    return (work.table.options.decimal if work.table else None) or "."
