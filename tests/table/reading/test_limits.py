"""Tables too large to hold are refused in every format, and can still be streamed."""

import gzip
import io
import tracemalloc
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from nbviz.errors import InputError
from nbviz.table.reader import read, read_chunks
from nbviz.table.reading import limits, source
from nbviz.table.writer import xlsx_bytes


def zipped(data):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("table.csv", data)
    return file.getvalue()


def as_csv(frame):
    return frame.to_csv(index=False).encode()


def as_sparse_arff(frame):
    head = "".join(f"@attribute {name} real\n" for name in frame)
    return (f"@relation r\n{head}@data\n" + "{}\n" * len(frame)).encode()


WRITERS = {
    "csv": as_csv,
    "old Mac csv": lambda frame: as_csv(frame).replace(b"\n", b"\r"),
    "gzip": lambda frame: gzip.compress(as_csv(frame)),
    "zip": lambda frame: zipped(as_csv(frame)),
    "parquet": pd.DataFrame.to_parquet,
    "xlsx": xlsx_bytes,
    "json": lambda frame: frame.to_json(orient="records").encode(),
    "arff": as_sparse_arff,
}


def ones(*shape):
    return pd.DataFrame(np.ones(shape, int)).add_prefix("x")


@pytest.fixture
def low_limits(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 400)
    monkeypatch.setattr(limits, "MAX_CELLS", 4000)


@pytest.mark.usefixtures("low_limits")
@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_rows_and_cells_are_limited(write):
    assert read(write(ones(50, 10))).frame.shape == (50, 10)
    for shape in [(401, 1), (70, 60)]:
        with pytest.raises(InputError, match=r"limit of [\d,]+ (rows|cells).*nbviz fit"):
            read(write(ones(*shape)))


@pytest.mark.usefixtures("low_limits")
@pytest.mark.parametrize("name", ["csv", "gzip", "parquet"])
def test_what_is_refused_can_be_streamed(name, tmp_path):
    assert len(read(WRITERS[name](ones(400, 10))).frame) == 400
    (tmp_path / "table").write_bytes(WRITERS[name](ones(1000, 10)))
    assert sum(len(table.frame) for table, _ in read_chunks(tmp_path / "table", rows=300)) == 1000


def test_a_small_gzip_of_too_many_rows_is_refused_before_it_is_unpacked():
    data = gzip.compress(b"1,a\n" * 1_000_000) * 340
    tracemalloc.start()
    with pytest.raises(InputError, match="20,000,000 rows"):
        read(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * 4 * 20_000_000


@pytest.mark.parametrize("pack", [gzip.compress, zipped])
def test_a_long_stream_is_measured_and_then_read_whole(pack, monkeypatch):
    monkeypatch.setattr(source, "_KEPT_UNCHECKED", 2**22)
    data = b"0123456789abcde\n" * 2**19 + b"end"
    assert source.load(pack(data)) == data


def test_a_repeated_long_string_in_parquet_counts_each_time():
    texts = pa.DictionaryArray.from_arrays(np.zeros(100_000, np.int32), ["a" * 100_000])
    pq.write_table(pa.table({"x": texts}), file := io.BytesIO(), store_schema=False)
    with pytest.raises(InputError, match="2 GB"):
        read(file.getvalue())


def test_a_file_comes_whole(tmp_path):
    (path := tmp_path / "table.csv").write_bytes(content := as_csv(pd.DataFrame({"x": range(999)})))
    assert source.load(path) == content
