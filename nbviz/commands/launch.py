"""`nbviz FILE`: the file is checked before the server starts, and is what visitors first see."""

from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from nbviz.commands.inputs import file_start, model_arguments, read_options
from nbviz.ui.state import opening, session, workspace
from nbviz.ui.state.uploads import File


def open_at_launch(options: Namespace) -> None:
    file = File(Path(options.file).name, file_start(options.file, -1))
    upload = opening.upload_of(file, options.target)
    reading = {k: v for k, v in asdict(read_options(options)).items() if v is not None}
    upload.values.update(model_arguments(options), read=reading)
    workspace.build(session.of_upload(upload))
    session.LAUNCH.upload = upload
