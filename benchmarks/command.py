"""From a file of a million mixed rows to a 10-fold score, as whole processes."""

import compileall
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Ratio, adult, timed
from nbviz.places import APP

SCRIPT = Path(__file__).with_name("usual_script.py")


def run() -> Iterator[Ratio]:
    # pip compiles what it installs, the peer included. A checkout may have no bytecode yet.
    compileall.compile_dir(APP / "nbviz", quiet=1)
    table, name = adult(times=30)
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder, "table.csv"))
        table.to_csv(path, index=False)
        command = ["-m", "nbviz", "evaluate", path, "--target", table.columns[-1]]
        fast, printed = timed(lambda: _output(*command), budget=15)
        slow, accuracy = timed(lambda: _output(str(SCRIPT), path), budget=15)
    assert f"{len(table):,} rows" in printed
    assert "10 folds" in printed
    assert float(accuracy) > 0.5
    yield Ratio(f"pandas and scikit-learn / nbviz evaluate: {name}", slow, fast, at_least=10)


def _output(*words: str) -> str:
    command = [sys.executable, *words]
    return subprocess.run(command, cwd=APP, capture_output=True, check=True).stdout.decode()
