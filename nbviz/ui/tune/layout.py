"""What every view that changes the model starts with."""

from nbviz.errors import Note
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.controls.effect import show_effect


def lead(work: Workspace, headline: str, detail: str) -> None:
    """The view's answer, then what the last change did."""
    blocks.answer(headline, detail)
    show_effect(work, "Change a setting, and its effect shows here.")


def footnote(text: str, notes: tuple[Note, ...] = ()) -> None:
    blocks.say(" ".join([*map(str, notes), text]), "quiet")
