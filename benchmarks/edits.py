"""How soon the sidebar's score follows an edit in Chromium, for a tuned model and a plain one."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.browser import nbviz_server, opened
from benchmarks.measure import Ratio, like_credit
from nbviz.project.files import File
from nbviz.project.tuning import tune_now
from nbviz.project.workspace import settle
from nbviz.storage import archive
from tests.driving import launch_chromium

VALUES = ["2", "3", "4", "5", "6", "7", "8"]  # None comes twice, so no result is cached.

# From a key's press to the paint after the score is replaced. Until then it is marked as stale.
_FOLLOW = """() => {
  let start, waiting = false;
  const pressed = () => (start = performance.now());
  document.addEventListener("keydown", pressed, {capture: true, once: true});
  window.latency = new Promise((resolve, reject) => {
    const observer = new MutationObserver(() => {
      const fresh = document.querySelector("[data-stale=false] .nb-score");
      waiting ||= !fresh;
      if (!waiting || !fresh) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve((performance.now() - start) / 1000)));
    });
    observer.observe(document.body, {subtree: true, childList: true, attributes: true});
    setTimeout(() => reject("the score did not follow"), 60000);
  });
}"""


def run() -> Iterator[Ratio]:
    edits: dict[str, tuple[str, str, Callable[[Any], Any]]] = {
        "λ": ("Explain", "Why", _box("Typed λ")),
        "a weight": ("Tune", "Weights", _first_weight),
        "a cost": ("Decide", "Costs and priors", _box("False alarms that a miss costs")),
    }
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        browser = stack.enter_context(launch_chromium())
        visitors = [
            stack.enter_context(opened(browser, nbviz_server(str(path)))).settle()
            for path in _tuned_and_untuned(folder)
        ]
        for name, (page, view, find_box) in edits.items():
            for visitor in visitors:
                visitor.go(page).click(view)
            # The machine's speed drifts, so the two take turns.
            turns = [[_edit(each, find_box(each), value) for each in visitors] for value in VALUES]
            tuned, untuned = map(median, zip(*turns, strict=True))
            yield Ratio(f"The sidebar follows {name}: tuned / untuned", tuned, untuned, at_most=1.5)


def _tuned_and_untuned(folder: Path) -> tuple[Path, Path]:
    tuned, untuned = folder / "tuned.nbviz", folder / "untuned.nbviz"
    work = settle(archive.opened(File("loans.parquet", like_credit().to_parquet())))
    assert work.target == "label"
    untuned.write_bytes(archive.dumps(work.project))
    tune_now(work, scorecard=False)
    assert settle(work.project).assessment.nested
    tuned.write_bytes(archive.dumps(work.project))
    return tuned, untuned


def _box(label: str) -> Callable[[Any], Any]:
    return lambda visitor: visitor.page.get_by_role("textbox", name=label, exact=True)


def _first_weight(visitor: Any) -> Any:
    """The grid is a canvas, so the cell is reached by keys, from the start of the first row."""
    grid = visitor.main.get_by_test_id("stDataFrame").first
    place = {"x": grid.bounding_box()["width"] - 40, "y": 52}
    grid.hover(position=place)
    grid.click(position=place, delay=80)
    visitor.settle()
    for key in ("Home", "ArrowRight", "ArrowRight", "Enter"):
        visitor.page.keyboard.press(key, delay=150)
    return visitor.page.locator("#portal textarea")


def _edit(visitor: Any, box: Any, value: str) -> float:
    """Returns once the page is at rest, so that its work is not charged to the next."""
    box.fill(value)
    visitor.page.evaluate(_FOLLOW)
    box.press("Enter")
    seconds: float = visitor.page.evaluate("window.latency")
    assert value in visitor.settle().page.locator(".st-key-undo").inner_text()
    return seconds
