"""Files larger than memory: the peak memory of `nbviz fit` and `nbviz predict`."""

import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pyarrow as pa
from pyarrow import csv, parquet

from benchmarks.measure import ROWS, Ratio, mixed, watched, weights_and_pairs
from nbviz import NaiveBayes
from nbviz.model.search import MOST_PAIRS
from nbviz.table.reader import read_chunks

WRITERS = {"csv": csv.CSVWriter, "parquet": parquet.ParquetWriter}


def run() -> Iterator[Ratio]:
    block = pa.Table.from_pandas(mixed(ROWS))
    # Each command's memory is its own, so the two formats can run side by side.
    with ThreadPoolExecutor(len(WRITERS)) as pool:
        for ratios in pool.map(partial(_ratios, block), WRITERS):
            yield from ratios


def _ratios(block: pa.Table, suffix: str) -> list[Ratio]:
    peaks = []
    for copies in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            with WRITERS[suffix](table := Path(folder, f"table.{suffix}"), block.schema) as file:
                for _ in range(copies):
                    file.write_table(block)
            peaks.append(dict(_peaks(table, copies * ROWS)))
    (few, many), sizes = peaks, f"{suffix}: {10 * ROWS:,} / {ROWS:,} rows"
    return [Ratio(f"{of}, {sizes}", many[of], few[of], at_most=1.5, unit="MB") for of in few]


def _peaks(table: Path, rows: int) -> Iterator[tuple[str, float]]:
    """The format only changes the reading, so weights and pairs are tried on one of them."""
    model = table.with_suffix(".json")
    yield "nbviz fit", _peak("nbviz", "fit", table, "--target", "label", "-o", model)
    yield "nbviz predict", _peak("nbviz", "predict", model, table)
    assert NaiveBayes.load(model).fitted_model().statistics.class_counts.sum() == rows
    if table.suffix == ".parquet":
        yield "partial_fit with pairs", _peak(__name__, table, model)
        yield "nbviz predict with pairs", _peak("nbviz", "predict", model, table)
        fitted = NaiveBayes.load(model).fitted_model()
        assert (fitted.statistics.class_counts.sum(), len(fitted.pairs)) == (rows, MOST_PAIRS)


def _fit_weighted(table: str, saved: str) -> None:
    """`nbviz fit` has no flags for weights and pairs, so its chunks go to `partial_fit`."""
    model = None
    for chunk, _ in read_chunks(table):
        X, y = chunk.frame.drop(columns="label"), chunk.frame["label"]
        model = (model or NaiveBayes(**weights_and_pairs(X, MOST_PAIRS))).partial_fit(X, y)
    assert model is not None
    model.save(saved)


def _peak(*arguments: object) -> float:
    return watched("-m", *arguments)[1]


if __name__ == "__main__":
    _fit_weighted(*sys.argv[1:])
