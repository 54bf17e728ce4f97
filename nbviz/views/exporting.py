"""A project's model as SQL and as a workbook."""

from collections.abc import Sequence

from nbviz.model.scorer import Model
from nbviz.model.trimming import Rare, rare_in_words, trimmed_model
from nbviz.project import whatif
from nbviz.project.workspace import Workspace, of_model

TABLE = "new_rows"  # What the SQL calls the table to score, until it is named.


@of_model()
def handed_over(work: Workspace) -> Model:
    """The model that goes into every export."""
    return trimmed_model(work.model)


@of_model("Writing the SQL")
def sql_of(work: Workspace, dialect: str, table: str, schema: str, keep: Sequence[str]) -> str:
    from nbviz.export.sql.query import select  # It loads sqlglot.

    name = (schema, table or TABLE) if schema else (table or TABLE,)
    return select(handed_over(work), work.reading, name, dialect, keep)


def workbook_of(work: Workspace) -> bytes:
    """Its form starts out with the row that Explain shows."""
    from nbviz.export.workbook.book import workbook  # It loads XlsxWriter.

    row = whatif.current_row(work)
    inputs = {name: row.get(name) for name in work.model.inputs}
    return workbook(handed_over(work), work.reading, inputs)


@of_model()
def rare_values(work: Workspace) -> Rare:
    return Rare.of(work.model)


def rare_names(work: Workspace) -> str:
    """A sentence for an export that lists categories and words, if any of them is rare."""
    return rare_in_words(rare_values(work).names)


def row_held(work: Workspace) -> str:
    """A sentence for an export that has the row in Explain, unless that is empty."""
    if all(value is None for value in whatif.current_row(work).values()):
        return ""
    return f"It holds the row that is open in Explain: {whatif.described(work)}."
