"""The model in a saved file, whether that is a model's or a project's."""

from nbviz.model import saving
from nbviz.project import archive
from nbviz.project.files import File
from nbviz.project.workspace import settle


def saved_model(file: File) -> saving.Saved:
    if not archive.is_project(file.name, file.content):
        return saving.loads(file.content)
    # A project has its classes in reading order. Saving sorts them, as Python has them.
    return saving.loads(saving.dumps(settle(archive.loads(file.content)).saved))
