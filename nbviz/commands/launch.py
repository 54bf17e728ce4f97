"""`nbviz FILE`: the file is checked before the server starts, and is what the owner first sees."""

from argparse import Namespace
from pathlib import Path

from nbviz.commands.inputs import is_project, opened, require_columns
from nbviz.errors import InputError
from nbviz.table.reading.source import MAX_UPLOAD
from nbviz.ui.hosting import HOSTING


def open_at_launch(options: Namespace) -> None:
    if not is_project(options.file) and Path(options.file).expanduser().stat().st_size > MAX_UPLOAD:
        raise InputError(
            f"The dashboard takes a table of up to {MAX_UPLOAD / 2**20:g} MB, which a project can "
            "hold. Save it as Parquet, or use nbviz evaluate, report or fit."
        )
    work = opened(options)
    require_columns(work.table, options)
    HOSTING.launch = work.project
