"""Files larger than memory: the peak memory of `nbviz fit` and `nbviz predict`."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil
import pyarrow as pa
from pyarrow import csv, parquet

from benchmarks.measure import ROWS, Ratio, mixed
from nbviz import NaiveBayes

WRITERS = {"csv": csv.CSVWriter, "parquet": parquet.ParquetWriter}


def run() -> Iterator[Ratio]:
    block = pa.Table.from_pandas(mixed(ROWS))
    for suffix, writer in WRITERS.items():
        peaks = {}
        for copies in (1, 10):
            with tempfile.TemporaryDirectory() as folder:
                table, model = Path(folder, f"table.{suffix}"), Path(folder, "model.json")
                with writer(table, block.schema) as file:
                    for _ in range(copies):
                        file.write_table(block)
                peaks["fit", copies] = _peak("fit", table, "--target", "label", "-o", model)
                peaks["predict", copies] = _peak("predict", model, table)
                counted = NaiveBayes.load(model).fitted_model().statistics.class_counts.sum()
                assert counted == copies * ROWS
        for command in ("fit", "predict"):
            what = f"nbviz {command}, {suffix}: {10 * ROWS:,} / {ROWS:,} rows"
            yield Ratio(what, peaks[command, 10], peaks[command, 1], at_most=1.5, unit="MB")


def _peak(*arguments: object) -> float:
    """The greatest resident memory of a command, in MB, sampled 50 times a second."""
    command = [sys.executable, "-m", "nbviz", *map(str, arguments)]
    process, peak = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    assert process.returncode == 0
    return peak / 1e6
