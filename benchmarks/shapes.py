"""Every page on large tables: the time to open it first, beside that on 1,000 rows."""

import logging
import time
from collections.abc import Callable, Iterator

import pandas as pd

from app import PAGES
from benchmarks.measure import ROWS, Ratio, documents, labels, mixed
from tests.headless import run_page, text_of

TABLES: dict[str, Callable[[], pd.DataFrame]] = {
    "1,000,000 rows": lambda: mixed(ROWS),
    "100,000 documents": lambda: documents(labels(100_000)).assign(label=labels(100_000)),
    "2,000 columns": lambda: mixed(1000, columns=2000),
    "100 classes": lambda: mixed(20_000, classes=100),
}


def run() -> Iterator[Ratio]:
    # Without a server, Streamlit warns on every page that it has none.
    logging.getLogger("streamlit.runtime.scriptrunner_utils.script_run_context").disabled = True
    _open_all(mixed(999))  # Loads the libraries.
    small = _open_all(mixed(1000))
    for name, make in TABLES.items():
        for page, seconds in _open_all(make()).items():
            yield Ratio(f"{page}: {name} / 1,000 rows", seconds, small[page])


def _open_all(table: pd.DataFrame) -> dict[str, float]:
    """The first page also reads the file, fits the model and scores the folds."""
    content, seconds = table.to_parquet(), {}
    for page in PAGES:
        start = time.perf_counter()
        assert text_of(run_page(page, content).main)
        seconds[page] = time.perf_counter() - start
    return seconds
