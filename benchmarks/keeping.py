"""What writing the work to disk adds to a step, at its worst: a long table, and a full history."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.measure import ROWS, Ratio, like_credit
from nbviz.project import tuning
from nbviz.project.files import File
from nbviz.project.history import MAX_STEPS
from nbviz.project.workspace import build, settle, take_step
from nbviz.storage import archive
from nbviz.storage.home import OWNER, Home
from nbviz.storage.keeping import Kept
from nbviz.storage.space import Space

ALLOWED, STEPS = 0.010, 20


def run() -> Iterator[Ratio]:
    work = settle(archive.opened(File("loans.parquet", like_credit(ROWS).to_parquet())))
    with tempfile.TemporaryDirectory() as folder:
        kept = Kept.added(Space(Home(Path(folder)).folder(OWNER)), "loans", work.project, "Loans")
        first = median(_step(kept) for _ in range(STEPS))
        yield Ratio(f"Keeping a step, {ROWS:,} rows / 10 ms", first, ALLOWED, at_most=1)
        work = build(kept.project)
        tuning.take(work, tuning.run(work, False, lambda _: None))
        last = median([_step(kept) for _ in range(MAX_STEPS + STEPS)][-STEPS:])
        yield Ratio(f"  tuned, with {MAX_STEPS} steps before it", last, ALLOWED, at_most=1)


def _step(kept: Kept) -> float:
    """The seconds by which keeping holds up the page that shows a new λ."""
    smoothing = 2 + kept.project.history.at
    take_step(kept.project, f"Set λ to {smoothing}", kept.project.recipe.but(smoothing=smoothing))
    start = time.perf_counter()
    kept.keep()
    return time.perf_counter() - start
