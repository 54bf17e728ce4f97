"""Every change to the model is a step, tried first: one that fails says why and changes nothing.

Call these from a widget's callback.
"""

from typing import Any

from nbviz.errors import InputError
from nbviz.project import picks
from nbviz.project.history import Step
from nbviz.project.recipe import Recipe
from nbviz.project.shaping import keeping_codes
from nbviz.project.workspace import build, take_step
from nbviz.ui.state import session


def apply(label: str, *, optimistic: bool = False, **choices: Any) -> bool:
    """Change the recipe as `Recipe.but` does, under a label such as "Switched off 'age'".

    None restores a default. `optimistic` marks a change that was picked by looking at these
    rows, which flatters the held-out score.
    """
    now = session.project().recipe
    try:
        new = now.but(**choices)
    except InputError as problem:
        session.tell(problem.worded("page"))
        return False
    return take(label, picks.marked(now, new) if optimistic else new)


def take(label: str, recipe: Recipe) -> bool:
    try:
        project = session.project()
        take_step(project, label, keeping_codes(build(project), recipe))
    except InputError as problem:
        session.tell(problem.worded("page"))
        return False
    return True


def undo() -> None:
    _move(session.project().history.previous)


def redo() -> None:
    _move(session.project().history.following)


def restore(step: Step) -> None:
    """As a new step, so that it can be undone like any other."""
    take(f"Restored step {step.number}", step.recipe)


def _move(step: Step | None) -> None:
    project = session.project()
    if step is None:
        return
    try:
        build(project, step.recipe)  # A table may have been added since, or the file edited.
    except InputError as problem:
        session.tell(f"Step {step.number} gives no model now. {problem.worded('page')}")
    else:
        project.history.at = step.number
        if step.recipe.as_saved:
            session.visit().notice = ""  # It told of the refit.
