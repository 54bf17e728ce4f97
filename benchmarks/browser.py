"""The dashboard in Chromium, beside a bare Streamlit page with the same server settings."""

import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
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
    with launch_chromium() as browser, tempfile.TemporaryDirectory() as folder:
        pairs = [(_launch(browser, _ours()), _launch(browser, BARE)) for _ in range(LAUNCHES)]
        ours, bare = map(median, zip(*pairs, strict=True))
        yield Ratio("Launch to the first explanation: nbviz / bare page", ours, bare, at_most=1.5)
        tables = {rows: Path(folder, f"{rows}.parquet") for rows in (1000, ROWS)}
        for rows, path in tables.items():
            mixed(rows).to_parquet(path)
        # The machine's speed drifts, so the three pages take turns.
        rounds = [_round(browser, tables) for _ in range(ROUNDS)]
    seconds = {key: median(each[key] for each in rounds) for key in rounds[0]}
    bare = seconds["bare", 0, TABLE]
    for name in SLIDERS:
        few, many = seconds[name, 1000, POSTERIOR], seconds[name, ROWS, POSTERIOR]
        yield Ratio(f"Moving {name}, 1,000 rows: nbviz / bare page", few, bare, at_most=2)
        yield Ratio("  until the chart and the table are redrawn", seconds[name, 1000, TABLE], bare)
        yield Ratio(f"Moving {name}: {ROWS:,} / 1,000 rows", many, few, at_most=1.5)


def _round(browser: Any, tables: dict[int, Path]) -> dict[tuple[str, int, str], float]:
    """Seconds by slider, rows and what is watched."""
    with _opened(browser, BARE) as visitor:
        seconds = {("bare", 0, TABLE): _latency(visitor, ".stMain", TABLE)[0]}
    for rows, path in tables.items():
        with _opened(browser, _ours(str(path))) as visitor:
            for name, box in SLIDERS.items():
                both = _latency(visitor, box, POSTERIOR, TABLE)
                seconds[name, rows, POSTERIOR], seconds[name, rows, TABLE] = both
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


def _latency(visitor: Any, around: str, *watched: str) -> list[float]:
    seconds = []
    for place in PLACES:
        page = visitor.settle().page
        box = page.locator(f"{around} [data-testid=stSlider]").first.bounding_box()
        thumb = page.locator(f"{around} [data-testid=stSliderThumbValue]").first.locator("..")
        knob = thumb.bounding_box()
        level = knob["y"] + knob["height"] / 2
        page.evaluate(_WATCH, list(watched))
        page.mouse.move(knob["x"] + knob["width"] / 2, level)
        page.mouse.down()
        page.mouse.move(box["x"] + place * box["width"], level)
        page.mouse.up()
        seconds.append(page.evaluate("window.latency"))
    return [median(each) for each in zip(*seconds, strict=True)]
