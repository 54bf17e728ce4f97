"""The dashboard in Chromium, beside a bare Streamlit page with the same server settings."""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from subprocess import DEVNULL
from typing import Any

from benchmarks.measure import ROWS, Ratio, mixed
from nbviz.places import APP
from nbviz.storage.home import Home
from tests.driving import Dashboard, free_port, launch_chromium, wait_for_port

BARE = ["-m", "streamlit", "run", str(Path(__file__).with_name("bare_page.py")), "--server.port"]
LAUNCHES, ROUNDS = 5, 3
# Where along a slider each move lands. No place comes twice, so no result is cached.
PLACES = [0.15, 0.85, 0.25, 0.75, 0.35, 0.65, 0.2, 0.8, 0.3, 0.7, 0.4]
SIDEBAR, PANEL = "the sidebar's λ", "n0"
FRAME = 1 / 60

# What is watched: our arithmetic, and the line that follows the bare page's chart.
TABLE = ".stMain :is(.nb-panel-lines, .nb-table)"
ANSWERED, UNDO = "until the server's answer is drawn", ".st-key-undo"

# From a move of the pointer, released at once, to the first paint after each element has changed.
_FLICK = """(selectors) => {
  let start;
  const moved = () => (start = performance.now());
  document.addEventListener("pointermove", moved, {capture: true, once: true});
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
# From a move of the pointer to the end of the next frame, which must show the new arithmetic.
_DRAG = """(selector) => {
  const text = () => document.querySelector(selector).textContent;
  window.latency = new Promise((resolve, reject) => {
    const before = text();
    const moved = () => {
      const start = performance.now();
      requestAnimationFrame(() => {
        if (text() === before) reject("the next frame is unchanged");
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve((performance.now() - start) / 1000);
        port2.postMessage(0);
      });
    };
    document.addEventListener("pointermove", moved, {capture: true, once: true});
  });
}"""


def nbviz_server(*arguments: str) -> list[str]:
    return ["-m", "nbviz", *arguments, "--no-browser", "--port"]


def run() -> Iterator[Ratio]:
    # pip compiles what it installs, the peer included. A checkout may have no bytecode yet.
    compileall.compile_dir(APP / "nbviz", quiet=1)
    with launch_chromium() as browser, tempfile.TemporaryDirectory() as folder:
        pairs = [
            (_launch(browser, nbviz_server()), _launch(browser, BARE)) for _ in range(LAUNCHES)
        ]
        ours, bare = map(median, zip(*pairs, strict=True))
        yield Ratio("Launch to the first explanation: nbviz / bare page", ours, bare, at_most=1.5)
        tables = {rows: Path(folder, f"{rows}.parquet") for rows in (1000, ROWS)}
        for rows, path in tables.items():
            mixed(rows).to_parquet(path)
        rounds = [_round(browser, tables) for _ in range(ROUNDS)]
    seconds = {key: median(one for each in rounds for one in each[key]) for key in rounds[0]}
    for rows in tables:
        what = f"Dragging a value in the panel, {rows:,} rows: to paint / one frame"
        # A move can come at any point of a frame, so up to one more passes before the paint.
        yield Ratio(what, seconds[PANEL, rows], FRAME, at_most=2)
    for rows in tables:
        what, bare = f"Moving {SIDEBAR}, {rows:,} rows: nbviz / bare page", seconds["bare", 0]
        yield Ratio(what, seconds[SIDEBAR, rows], bare, at_most=1.5)
        yield Ratio(f"  {ANSWERED}", seconds[ANSWERED, rows], bare)
    few, many = seconds[ANSWERED, 1000], seconds[ANSWERED, ROWS]
    yield Ratio(f"That answer: {ROWS:,} / 1,000 rows", many, few, at_most=1.5)


def _round(browser: Any, tables: dict[int, Path]) -> dict[tuple[str, int], list[float]]:
    """Seconds by slider and rows. The machine's speed drifts, so the pages take turns."""
    seconds: dict[tuple[str, int], list[float]] = defaultdict(list)
    with ExitStack() as stack:
        bare = stack.enter_context(opened(browser, BARE))
        ours = {
            n: stack.enter_context(opened(browser, nbviz_server(str(at))))
            for n, at in tables.items()
        }
        for visitor in ours.values():
            visitor.settle()
        for place in PLACES:
            seconds["bare", 0] += _move(bare, ".stMain", place, TABLE)
            for rows, visitor in ours.items():
                shown, answered = _move(visitor, ".st-key-smoothing", place, TABLE, UNDO)
                seconds[SIDEBAR, rows].append(shown)
                seconds[ANSWERED, rows].append(answered)
        for rows, visitor in ours.items():
            seconds[PANEL, rows] = _drag(visitor, PANEL)
    return seconds


def _launch(browser: Any, command: list[str]) -> float:
    start = time.perf_counter()
    with opened(browser, command):
        return time.perf_counter() - start


@contextmanager
def opened(browser: Any, command: list[str]) -> Iterator[Any]:
    """A new server and a new visitor, once the page's picture and table are on screen."""
    port = free_port()
    words, url = [sys.executable, *command, str(port)], f"http://127.0.0.1:{port}"
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(
            words, cwd=APP, env=os.environ | {"NBVIZ_HOME": home}, stdout=DEVNULL, stderr=DEVNULL
        ) as server,
    ):
        try:
            visitor = Dashboard(browser, url)
            wait_for_port(port, server)
            visitor.page.goto(f"{url}/?key={Home(Path(home)).owner_key}", wait_until="commit")
            picture = "document.querySelector('.main-svg .point, .nb-panel-axis > i')"
            drawn = f"{picture} && document.querySelector('{TABLE}')"
            visitor.page.wait_for_function(f"() => Boolean({drawn})")
            yield visitor
            visitor.page.context.close()
        finally:
            server.kill()


def _move(visitor: Any, around: str, place: float, *watched: str) -> list[float]:
    """Returns once the page is at rest, so that its work is not charged to the next."""
    page = visitor.page
    box = page.locator(f"{around} [data-testid=stSlider]").first.bounding_box()
    thumb = page.locator(f"{around} [data-testid=stSliderThumbValue]").first.locator("..")
    knob = thumb.bounding_box()
    level = knob["y"] + knob["height"] / 2
    page.mouse.move(knob["x"] + knob["width"] / 2, level)
    page.mouse.down()
    page.evaluate(_FLICK, list(watched))
    page.mouse.move(box["x"] + place * box["width"], level)
    page.mouse.up()
    seconds: list[float] = page.evaluate("window.latency")
    visitor.settle()
    return seconds


def _drag(visitor: Any, label: str) -> list[float]:
    """One drag to and fro, with the button held down."""
    page, seconds = visitor.page, []
    slider = visitor.main.get_by_role("slider", name=label, exact=True)
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    level = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + box["width"] / 2, level)
    page.mouse.down()
    for place in PLACES:
        page.wait_for_timeout(50)
        page.evaluate(_DRAG, TABLE)
        page.mouse.move(box["x"] + place * box["width"], level)
        seconds.append(page.evaluate("window.latency"))
    page.mouse.up()
    visitor.settle()
    return seconds
