"""`nbviz FILE`: the file is checked before the server starts, and is what the owner first sees."""

from argparse import Namespace

from nbviz.commands.inputs import opened, require_columns
from nbviz.ui.hosting import HOSTING


def open_at_launch(options: Namespace) -> None:
    work = opened(options)
    require_columns(work.table, options)
    HOSTING.launch = work.project
