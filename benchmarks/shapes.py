"""Large tables: each page's first answer, and a report, beside the time that Explain takes."""

import logging
from collections.abc import Callable, Iterator

import pandas as pd

from app import PAGES
from benchmarks.measure import ROWS, Ratio, documents, labels, mixed, timed
from nbviz.project.files import File
from nbviz.project.workspace import build
from nbviz.report.document import render
from nbviz.report.sections import available
from nbviz.storage import archive
from nbviz.views.reporting import is_ticked, subject_of
from tests.headless import panel_of, run_page

TABLES: dict[str, Callable[[], pd.DataFrame]] = {
    "1,000,000 rows": lambda: mixed(ROWS),
    "100,000 documents": lambda: documents(labels(100_000)).assign(label=labels(100_000)),
    "2,000 columns": lambda: mixed(1000, columns=2000),
    "100 classes": lambda: mixed(20_000, classes=100),
}


def run() -> Iterator[Ratio]:
    # Without a server, Streamlit warns on every page that it has none.
    logging.getLogger("streamlit.runtime.scriptrunner_utils.script_run_context").disabled = True
    for page in PAGES:  # Loads the libraries.
        _opening(page, mixed(999).to_parquet())
    for name, make in TABLES.items():
        content = make().to_parquet()
        explain = _opening(PAGES[0], content)
        for page in PAGES[1:]:
            seconds = _opening(page, content)
            yield Ratio(f"{name}: {page} / explain", seconds, explain, at_most=1.5, or_within=1)
    content = mixed(2000, columns=2000, classes=100).to_parquet()
    explain = _opening(PAGES[0], content)
    seconds, report = timed(lambda: _report(content), repeats=1)
    assert b"From one split of the 2,000 rows" in report
    yield Ratio("2,000 columns and 100 classes: report / explain", seconds, explain, at_most=10)


def _opening(page: str, content: bytes) -> float:
    """The first page also reads the file, fits the model and scores the folds."""
    seconds, app = timed(lambda: run_page(page, content), repeats=1)
    assert any("nb-answer" in each.proto.body for each in app.main.get("html")) or panel_of(app)
    return seconds


def _report(content: bytes) -> bytes:
    """With the usual sections, none of which a page has worked out before."""
    work = build(archive.opened(File("upload", content)))
    subject = subject_of(work)
    return render(subject, [name for name in available(subject) if is_ticked(work, name)])
