"""`nbviz FILE`: the file is checked before the server starts, and is what visitors first see."""

from argparse import Namespace

from nbviz.commands.inputs import opened, require_columns
from nbviz.ui.state.visits import LAUNCH


def open_at_launch(options: Namespace) -> None:
    work = opened(options)
    require_columns(work.table, options)
    LAUNCH.project = work.project
