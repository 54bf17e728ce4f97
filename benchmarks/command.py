"""From a file of a million mixed rows to a 10-fold score, as whole processes."""

import compileall
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import ROWS, Ratio, mixed, watched
from nbviz.places import APP

SCRIPT = Path(__file__).with_name("polars_script.py")
RUNS = 3


def run() -> Iterator[Ratio]:
    # pip compiles what it installs, the peer included. A checkout may have no bytecode yet.
    compileall.compile_dir(APP / "nbviz", quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        mixed(ROWS).to_csv(path := Path(folder, "table.csv"), index=False)
        command = ["-m", "nbviz", "evaluate", str(path), "--target", "label"]
        fast, our_peak, printed = min(watched(*command) for _ in range(RUNS))
        slow, their_peak, accuracy = min(watched(SCRIPT, path) for _ in range(RUNS))
    (right,) = re.findall(r"gets ([0-9.]+)% right", printed)
    assert abs(float(right) / 100 - float(accuracy)) < 0.002  # Their folds differ.
    yield Ratio("polars and scikit-learn / nbviz evaluate", slow, fast, at_least=4)
    yield Ratio("  nbviz's peak memory / theirs", our_peak, their_peak, at_most=1, unit="MB")
