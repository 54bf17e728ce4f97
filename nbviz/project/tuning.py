"""Auto-tune as a change to a recipe. Importing it loads scikit-learn."""

from typing import Any

from nbviz.analysis.heldout.sampling import Progress
from nbviz.analysis.tune.auto import SEARCHED, tune
from nbviz.project.workspace import Workspace

LABEL = "Auto-tuned"


def searched(work: Workspace, progress: Progress, nested: bool = True) -> dict[str, Any]:
    """What the search sets, and its record."""
    found = tune(work.arguments, work.folds, work.model.settings, nested, progress=progress).model
    chosen, tuned = found.as_json(), found.fitted_model().tuned
    return {name: chosen.get(name) for name in SEARCHED} | {"tuned": tuned and tuned.to_json()}
