"""One server under load: ten visitors at once, and its memory over 50 different uploads."""

from collections.abc import Iterator
from statistics import median

import psutil

from benchmarks.measure import Ratio, mixed, timed
from tests.driving import Dashboard, launch_chromium, serve

VISITORS, UPLOADS, ROWS = 10, 50, 50_000


def run() -> Iterator[Ratio]:
    with launch_chromium() as browser, serve() as server:
        visitors = [Dashboard(browser, server.url).open("/data") for _ in range(VISITORS)]
        alone, _ = timed(lambda: _upload_together(visitors[:1], 3000), repeats=1)
        together, _ = timed(lambda: _upload_together(visitors, 2000), repeats=1)
        yield Ratio(f"Uploading and opening: {VISITORS} visitors at once / one", together, alone)
        for visitor in visitors[1:]:
            visitor.page.context.close()
        memory = []
        for at in range(UPLOADS):
            _upload_together(visitors[:1], ROWS + at)
            memory.append(psutil.Process(server.pid).memory_info().rss / 1e6)
    late, earlier = median(memory[45:]), median(memory[35:40])
    yield Ratio(
        "Server memory: uploads 46 to 50 / 36 to 40", late, earlier, at_most=1.05, unit="MB"
    )
    yield Ratio("Server memory: uploads 46 to 50 / the first", late, memory[0], unit="MB")


def _upload_together(visitors: list[Dashboard], rows: int) -> None:
    """Each sends a table of another length, and must see its own."""
    for at, visitor in enumerate(visitors):
        content = mixed(rows + at).to_csv(index=False).encode()
        file = {"name": "table.csv", "mimeType": "text/csv", "buffer": content}
        visitor.sidebar.locator("input[type=file]").first.set_input_files(file)
    for at, visitor in enumerate(visitors):
        visitor.main.locator(".nb-answer", has_text=f"{rows + at:,} rows").wait_for()
        visitor.sidebar.locator(".nb-score", has_text=f"of {rows + at:,} right").wait_for()
