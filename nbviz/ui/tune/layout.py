"""What every view that changes the model starts with."""

from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.heldout.sampling import sample
from nbviz.errors import Note
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.controls.effect import show_effect

_ROOM = 4  # These views refit nothing, so they afford more rows than a comparison does.


def lead(work: Workspace, headline: str, detail: str) -> None:
    """The view's answer, then what the last change did."""
    blocks.answer(headline, detail)
    show_effect(work, "Change a setting, and its effect shows here.")


def affordable_folds(work: Workspace) -> tuple[Folds, tuple[Note, ...]]:
    most = _ROOM * work.affordable
    return work.of_rows(("sampled folds", most), lambda: sample(work.folds, most))


def footnote(text: str, notes: tuple[Note, ...] = ()) -> None:
    blocks.say(" ".join([*map(str, notes), text]), "quiet")
