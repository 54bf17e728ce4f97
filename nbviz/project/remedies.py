"""What a finding's remedy does to a project's recipe."""

from nbviz.analysis.check.findings import Fix
from nbviz.project import picks
from nbviz.project.changes import for_role
from nbviz.project.recipe import Recipe
from nbviz.project.workspace import Workspace


def remedied(work: Workspace, remedy: Fix) -> Recipe:
    now = work.recipe
    if remedy.role:
        return for_role(work.project, *remedy.role)
    if remedy.missing:
        return now.but(
            read=now.read | {"missing_in": [*now.read.get("missing_in", ()), remedy.missing]}
        )
    new = now.but(spec=now.spec.with_kinds(remedy.kinds), **remedy.settings)
    return picks.marked(now, new) if remedy.optimistic else new
