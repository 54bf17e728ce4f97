"""The checks of a project's model, for the page and the report alike."""

from nbviz.analysis.check.checkup import Checkup, checkup
from nbviz.analysis.heldout.sampling import Progress, unwatched
from nbviz.project.assessing import suspects
from nbviz.project.workspace import Workspace


def checked(work: Workspace, progress: Progress = unwatched) -> Checkup:
    held_out, full = work.held_out, work.pages.check.full
    suspected = suspects(work)
    key = ("checkup", full)
    return work.of_model(key, lambda: checkup(work.model, held_out, full, progress, suspected))
