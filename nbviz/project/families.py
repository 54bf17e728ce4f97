"""What a project's target and its family make of the table's columns."""

from nbviz.project.workspace import Workspace, of_rows
from nbviz.table.kinds import IGNORE, guess_kind
from nbviz.table.target import looks_continuous


@of_rows()
def target_is_a_measurement(work: Workspace) -> bool:
    assert work.table is not None
    return looks_continuous(work.table.frame[work.target])


def left_out_by_the_family(work: Workspace) -> list[str]:
    """The columns that the automatic family would use, and this one does not."""
    model = work.model
    if work.recipe.family == "auto" or work.rows is None:
        return []
    out = (name for name, kind in model.kinds.items() if kind == IGNORE)
    return _usable(work, [name for name in out if name not in model.named])


@of_rows()
def _usable(work: Workspace, columns: list[str]) -> list[str]:
    features = work.training.features
    return [name for name in columns if guess_kind(features, name, "auto").kind != IGNORE]
