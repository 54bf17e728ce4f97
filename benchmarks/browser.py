"""The dashboard in Chromium, beside a bare Streamlit page with the same server settings."""

import compileall
import socket
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import product
from pathlib import Path
from statistics import median
from subprocess import DEVNULL
from typing import Any

from benchmarks.measure import ROWS, Ratio, mixed
from nbviz.places import APP
from tests.driving import Dashboard, launch_chromium

BARE = ["-m", "streamlit", "run", str(Path(__file__).with_name("bare_page.py")), "--server.port"]
LAUNCHES, ROUNDS = 5, 3
# Where along a slider each move lands. No place comes twice, so no result is cached.
PLACES = [0.15, 0.85, 0.25, 0.75, 0.35, 0.65, 0.2, 0.8, 0.3, 0.7, 0.4]
SLIDERS = {"λ": ".st-key-smoothing", "a what-if value": ".st-key-values"}

# What is watched: the posterior at the top, and the table that comes after the chart.
POSTERIOR, TABLE = ".nb-posteriors", ".stMain .nb-table"

# From releasing the pointer to the first paint after each element has changed.
_WATCH = """(selectors) => {
  let start;
  const released = () => (start = performance.now());
  document.addEventListener("pointerup", released, {capture: true, once: true});
  window.latency = Promise.all(selectors.map((selector) => new Promise((resolve, reject) => {
    const html = () => document.querySelector(selector)?.innerHTML;
    const before = html();
    const observer = new MutationObserver(() => {
      if (!html() || html() === before) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve((performance.now() - start) / 1000)));
    });
    observer.observe(document.body, {subtree: true, childList: true, characterData: true});
    setTimeout(() => reject(`${selector} did not change`), 60000);
  })));
}"""


def _ours(*arguments: str) -> list[str]:
    return ["-m", "nbviz", *arguments, "--no-browser", "--port"]


def run() -> Iterator[Ratio]:
    # pip compiles what it installs, the peer included. A checkout may have no bytecode yet.
    compileall.compile_dir(APP / "nbviz", quiet=1)
    with launch_chromium() as browser, tempfile.TemporaryDirectory() as folder:
        pairs = [(_launch(browser, _ours()), _launch(browser, BARE)) for _ in range(LAUNCHES)]
        ours, bare = map(median, zip(*pairs, strict=True))
        yield Ratio("Launch to the first explanation: nbviz / bare page", ours, bare, at_most=1.5)
        tables = {rows: Path(folder, f"{rows}.parquet") for rows in (1000, ROWS)}
        for rows, path in tables.items():
            mixed(rows).to_parquet(path)
        rounds = [_round(browser, tables) for _ in range(ROUNDS)]
    seconds = {key: median(one for each in rounds for one in each[key]) for key in rounds[0]}
    bare = seconds["bare", 0, TABLE]
    for name in SLIDERS:
        few, many = seconds[name, 1000, POSTERIOR], seconds[name, ROWS, POSTERIOR]
        yield Ratio(f"Moving {name}, 1,000 rows: nbviz / bare page", few, bare, at_most=2)
        yield Ratio("  until the chart and the table are redrawn", seconds[name, 1000, TABLE], bare)
        yield Ratio(f"Moving {name}: {ROWS:,} / 1,000 rows", many, few, at_most=1.5)


def _round(browser: Any, tables: dict[int, Path]) -> dict[tuple[str, int, str], list[float]]:
    """Seconds by slider, rows and what is watched. The machine's speed drifts, so the pages take
    turns, move by move."""
    seconds: dict[tuple[str, int, str], list[float]] = defaultdict(list)
    with ExitStack() as stack:
        bare = stack.enter_context(_opened(browser, BARE))
        ours = {
            n: stack.enter_context(_opened(browser, _ours(str(at)))) for n, at in tables.items()
        }
        for visitor in ours.values():
            visitor.settle()
        for (name, box), place in product(SLIDERS.items(), PLACES):
            seconds["bare", 0, TABLE] += _move(bare, ".stMain", place, TABLE)
            for rows, visitor in ours.items():
                posterior, table = _move(visitor, box, place, POSTERIOR, TABLE)
                seconds[name, rows, POSTERIOR].append(posterior)
                seconds[name, rows, TABLE].append(table)
    return seconds


def _launch(browser: Any, command: list[str]) -> float:
    start = time.perf_counter()
    with _opened(browser, command):
        return time.perf_counter() - start


@contextmanager
def _opened(browser: Any, command: list[str]) -> Iterator[Any]:
    """A new server and a new visitor, once the page's chart and table are on screen."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    words = [sys.executable, *command, str(port)]
    with subprocess.Popen(words, cwd=APP, stdout=DEVNULL, stderr=DEVNULL) as server:
        try:
            visitor = Dashboard(browser, f"http://127.0.0.1:{port}")
            while server.poll() is None and not _listening(port):
                time.sleep(0.02)
            visitor.page.goto(visitor.url, wait_until="commit")
            drawn = (
                "document.querySelector('.main-svg .point') && document.querySelector('.nb-table')"
            )
            visitor.page.wait_for_function(f"() => Boolean({drawn})")
            yield visitor
            visitor.page.context.close()
        finally:
            server.kill()


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _move(visitor: Any, around: str, place: float, *watched: str) -> list[float]:
    """Returns once the page is at rest, so that its work is not charged to the next."""
    page = visitor.page
    box = page.locator(f"{around} [data-testid=stSlider]").first.bounding_box()
    thumb = page.locator(f"{around} [data-testid=stSliderThumbValue]").first.locator("..")
    knob = thumb.bounding_box()
    level = knob["y"] + knob["height"] / 2
    page.evaluate(_WATCH, list(watched))
    page.mouse.move(knob["x"] + knob["width"] / 2, level)
    page.mouse.down()
    page.mouse.move(box["x"] + place * box["width"], level)
    page.mouse.up()
    seconds: list[float] = page.evaluate("window.latency")
    visitor.settle()
    return seconds
