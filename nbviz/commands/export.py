"""`nbviz export`: a saved model or a project as SQL, or as a workbook that calculates."""

import sys
from argparse import Namespace
from pathlib import Path

from nbviz.commands import inputs
from nbviz.errors import InputError
from nbviz.export.sql.dialects import DEFAULT
from nbviz.project.files import File
from nbviz.project.workspace import settle
from nbviz.storage import archive
from nbviz.storage.saved_model import is_saved_model
from nbviz.table.atomic import replacing
from nbviz.views.exporting import rare_names, row_held, sql_of, workbook_of

_FOR_SQL = ("dialect", "table", "schema", "keep")


def run(options: Namespace) -> None:
    inputs.require_new_output(options.output, options.file)
    ending = Path(options.output).suffix.lower()
    if ending not in (".sql", ".xlsx"):
        raise InputError(f"'{options.output}' must end in .sql or .xlsx, to say what to write.")
    if ending == ".xlsx" and (flags := [f"--{name}" for name in _FOR_SQL if vars(options)[name]]):
        raise InputError(f"A workbook takes no {' or '.join(flags)}. That is for SQL.")
    file = File.read(options.file)
    if not (archive.is_project(file.name, file.content) or is_saved_model(file.content[:4096])):
        raise InputError(
            f"'{options.file}' is not a saved model or a project. "
            "If it is a table, first save its model with nbviz fit."
        )
    work = settle(archive.opened(file))
    if ending == ".sql":
        sql = sql_of(
            work,
            dialect=options.dialect or DEFAULT,
            table=options.table or "",
            schema=options.schema or "",
            keep=options.keep or (),
        )
        content = sql.encode()
    else:
        content = workbook_of(work)
    with replacing(options.output) as output:
        output.write(content)
    held = [row_held(work) if ending == ".xlsx" else "", rare_names(work)]
    print(f"Wrote {options.output}.", *filter(None, held), file=sys.stderr)
