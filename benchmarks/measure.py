"""Timing two things side by side, and the generated tables that they work on."""

import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from random import Random
from typing import Any

import numpy as np
import pandas as pd
import psutil

from nbviz import read_table
from nbviz.arrays import Floats, Ints
from nbviz.errors import NoteWarning
from nbviz.places import APP

ROWS, COLUMNS, CLASSES, VALUES = 1_000_000, 20, 3, 8
WORDS = np.array(["amber", "blue", "coral", "green", "ivory", "lilac", "olive", "red"])


@dataclass(frozen=True)
class Ratio:
    what: str
    above: float
    below: float
    at_least: float = 0
    at_most: float = np.inf
    unit: str = "s"
    or_within: float = 0  # `above` meets the target at this much, whatever the ratio.

    @property
    def met(self) -> bool:
        return (
            self.at_least <= self.above / self.below <= self.at_most or self.above < self.or_within
        )

    def __str__(self) -> str:
        parts = f"{self.above:.3g} {self.unit} / {self.below:.3g} {self.unit}"
        target = f"≥ {self.at_least:g}" if self.at_least else f"≤ {self.at_most:g}"
        if self.or_within:
            target += f", or {self.or_within:g} {self.unit}"
        aimed = self.at_least or self.at_most < np.inf
        verdict = f"target {target}: {'met' if self.met else 'MISSED'}" if aimed else ""
        return f"{self.what:62} {self.above / self.below:7.2f}×  {parts:22} {verdict}"


def timed(work: Callable[[], Any], repeats: int = 5, budget: float = 8) -> tuple[float, Any]:
    """The least time of a few runs, and the result. Slow work runs once."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < budget:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def watched(*words: object) -> tuple[float, float, str]:
    """Of a Python process: its seconds, its peak resident memory in MB, and the end of its output.

    The memory is sampled 50 times a second.
    """
    command, start, peak = [sys.executable, *map(str, words)], time.perf_counter(), 0
    with tempfile.TemporaryFile() as output:
        process = psutil.Popen(command, cwd=APP, stdout=output, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
        seconds = time.perf_counter() - start
        assert process.returncode == 0
        output.seek(max(output.seek(0, os.SEEK_END) - 10_000, 0))
        return seconds, peak / 1e6, output.read().decode(errors="replace")


def labels(rows: int, classes: int = CLASSES) -> Ints:
    return np.random.default_rng(0).integers(0, classes, rows)


def codes(y: Ints, columns: int = COLUMNS) -> Ints:
    """Each value names the class one time in ten, and is otherwise uniform."""
    random, shape = np.random.default_rng(1), (len(y), columns)
    return np.where(
        random.random(shape) < 0.1, y[:, None] % VALUES, random.integers(0, VALUES, shape)
    )


def numbers(y: Ints, columns: int = COLUMNS) -> Floats:
    return np.random.default_rng(2).normal(0.2 * y[:, None], size=(len(y), columns))


def words(y: Ints, columns: int = COLUMNS) -> pd.DataFrame:
    names = pd.array(WORDS, dtype="str")
    return pd.DataFrame({f"w{at}": names.take(one) for at, one in enumerate(codes(y, columns).T)})


def documents(y: Ints) -> pd.DataFrame:
    """Twenty words each, from a vocabulary of 50,000 that follows Zipf's law."""
    drawn = (np.random.default_rng(3).zipf(1.2, (len(y), 20)) + y[:, None]) % 50_000
    return pd.DataFrame({"text": [" ".join(f"w{word}" for word in row) for row in drawn.tolist()]})


def weights_and_pairs(X: pd.DataFrame, pairs: int) -> dict[str, Any]:
    """Arguments as auto-tune leaves them: every term weighted, and numbers paired in six cells.

    The pairs are drawn at random, so in a mixed table they are of every sort.
    """
    names = list(X)
    edges = {n: [-1.0, -0.5, 0.0, 0.5, 1.0] if X[n].dtype.kind == "f" else None for n in names}
    chosen = Random(0).sample(list(combinations(names, 2)), pairs)
    return {
        "weights": dict.fromkeys([*names, *chosen], 0.7),
        "pairs": {(a, b): (edges[a], edges[b]) for a, b in chosen},
    }


def mixed(rows: int, columns: int = COLUMNS, classes: int = CLASSES) -> pd.DataFrame:
    """Half numbers and half words, and a column `label`."""
    y = labels(rows, classes)
    measured = pd.DataFrame(numbers(y, columns // 2).round(4)).add_prefix("n")
    label = pd.Series(y, name="label").map("class {}".format)
    return pd.concat([measured, words(y, columns // 2), label], axis=1)


def adult(times: int = 1) -> tuple[pd.DataFrame, str]:
    """The UCI adult table so many times over, with its target last, and what to call it.

    The variable NBVIZ_ADULT gives the path of its CSV file. Without it, a table of that shape is
    generated.
    """
    if path := os.environ.get("NBVIZ_ADULT"):
        with warnings.catch_warnings(action="ignore", category=NoteWarning):
            return pd.concat([read_table(path)] * times, ignore_index=True), "adult"
    return _like_adult(32_561 * times), "generated"


def _like_adult(rows: int) -> pd.DataFrame:
    """Five whole numbers and eight categories. They overlap, so tuning has work to do."""
    random = np.random.default_rng(0)
    hidden = random.normal(size=(rows, 4))
    seen = hidden @ random.normal(size=(4, 13)) / 2 + random.normal(size=(rows, 13))
    odds = hidden.sum(axis=1) + hidden[:, 0] * hidden[:, 1] + random.logistic(size=rows)
    table = pd.DataFrame((40 + 10 * seen[:, :5]).astype(int)).add_prefix("n")
    for at, values in enumerate((8, 16, 7, 14, 6, 5, 2, 41)):
        table[f"w{at}"] = pd.Series(pd.qcut(seen[:, 5 + at], values, False)).map("v{}".format)
    return table.assign(label=odds > np.quantile(odds, 0.76))


def like_credit(rows: int = 4454) -> pd.DataFrame:
    """Nine amounts, some skewed and some with gaps, four categories, and a column `label`."""
    random = np.random.default_rng(0)
    hidden = random.normal(size=(rows, 3))
    seen = hidden @ random.normal(size=(3, 13)) / 2 + random.normal(size=(rows, 13))
    odds = hidden.sum(axis=1) + hidden[:, 0] * hidden[:, 1] + random.logistic(size=rows)
    amounts = np.hstack([40 + 10 * seen[:, :4], np.exp(5 + seen[:, 4:9] / 2)]).round()
    amounts[:, -3:][random.random((rows, 3)) < 0.05] = np.nan
    table = pd.DataFrame(amounts).add_prefix("n")
    for at, values in enumerate((6, 5, 2, 4)):
        table[f"w{at}"] = pd.Series(pd.qcut(seen[:, 9 + at], values, False)).map("v{}".format)
    return table.assign(label=np.where(odds > np.quantile(odds, 0.72), "bad", "good"))
