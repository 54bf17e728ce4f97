"""The checks of a project's model, for the page and the report alike."""

from nbviz.analysis.check.checkup import Checkup, checkup
from nbviz.analysis.heldout.sampling import Progress, unwatched
from nbviz.project.workspace import Workspace, of_model
from nbviz.views.assessing import leaking


def checked(work: Workspace, progress: Progress = unwatched) -> Checkup:
    return _checkup(work, work.pages.check.full, work.assessment.measure, progress=progress)


@of_model()
def _checkup(work: Workspace, full: bool, measure: str, *, progress: Progress) -> Checkup:
    return checkup(work.model, work.held_out, full, progress, leaking(work, measure))
