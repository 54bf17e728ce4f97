"""A project's model as SQL and as a workbook."""

from collections.abc import Sequence

from nbviz.export.workbook.book import workbook
from nbviz.project import whatif
from nbviz.project.workspace import Workspace, of_model

TABLE = "new_rows"  # What the SQL calls the table to score, until it is named.


@of_model("Writing the SQL")
def sql_of(work: Workspace, dialect: str, table: str, schema: str, keep: Sequence[str]) -> str:
    from nbviz.export.sql.query import select  # It loads sqlglot.

    name = (schema, table or TABLE) if schema else (table or TABLE,)
    return select(work.model, work.reading, name, dialect, keep)


def workbook_of(work: Workspace) -> bytes:
    """Its form starts out with the row that Explain shows."""
    row = whatif.current_row(work)
    return workbook(work.model, work.reading, {name: row.get(name) for name in work.model.inputs})
