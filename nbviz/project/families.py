"""What a project's target and its family make of the table's columns."""

from nbviz.project.workspace import Workspace
from nbviz.table.kinds import IGNORE, guess_kind
from nbviz.table.target import looks_continuous


def target_is_a_measurement(work: Workspace) -> bool:
    assert work.table is not None
    frame = work.table.frame
    return work.of_rows("continuous", lambda: looks_continuous(frame[work.target]))


def left_out_by_the_family(work: Workspace) -> list[str]:
    """The columns that the automatic family would use, and this one does not."""
    rows, chosen = work.rows, work.arguments.kinds or {}
    if work.arguments.family == "auto" or rows is None:
        return []
    out = [name for name, kind in work.model.kinds.items() if kind == IGNORE and name not in chosen]
    return work.of_rows(
        ("usable", *out),
        lambda: [name for name in out if guess_kind(rows.features, name, "auto").kind != IGNORE],
    )
