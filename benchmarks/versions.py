"""Compare with five versions against one, each time on a table that no cache has seen."""

from collections.abc import Iterator
from itertools import count
from time import perf_counter

import pandas as pd

from benchmarks.measure import Ratio, adult, mixed
from nbviz.analysis.heldout.sampling import unwatched
from nbviz.markup.scores import score_table
from nbviz.project import versions
from nbviz.project.files import File
from nbviz.project.project import Project
from nbviz.project.workspace import build, settle, take_step
from nbviz.views.comparing import compared
from nbviz.views.versions import among_versions

_RUNS = count()


def run() -> Iterator[Ratio]:
    table, name = adult(1)
    for what, rows in (
        ("mixed, 3,000 rows", mixed(3000)),
        (f"{name}, 5,000 rows", table[:5000]),
        (f"{name}, first look", table),
    ):
        five, one = (min(_time(rows, many) for _ in range(3)) for many in (True, False))
        yield Ratio(f"Compare, five versions / one, {what}", five, one, at_most=2)


def _time(table: pd.DataFrame, many: bool) -> float:
    """From an open table to the verdict and its scores. Fitting the versions counts too."""
    target = f"class {next(_RUNS)}"
    content = table.rename(columns={table.columns[-1]: target}).to_parquet()
    project = Project.of_table(File("table.parquet", content))
    project.start_with(project.recipe.but(target=target))
    settle(project)
    start = perf_counter()
    if many:
        versions.add_families(project)
        while len(project.history.versions) < 5:
            smoothing = project.recipe.spec.smoothing + 1
            take_step(project, "Set λ", project.recipe.but(smoothing=smoothing))
            project.history.name(project.history.now, f"λ = {smoothing}")
    work = build(project)
    comparison = among_versions(work, compared(work)[0], unwatched)
    assert len(comparison.versions) == 4 * many
    _ = comparison.verdict, score_table(comparison)
    return perf_counter() - start
