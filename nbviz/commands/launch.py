"""`nbviz FILE`: the file is checked before the server starts, and is what visitors first see."""

from argparse import Namespace

from nbviz.commands.inputs import opened
from nbviz.ui.state.visits import LAUNCH


def open_at_launch(options: Namespace) -> None:
    LAUNCH.project = opened(options).project
