"""A table's columns as a model takes them."""

from decimal import Decimal
from functools import partial

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from nbviz.table.features import Features


@pytest.mark.parametrize("shape", [(0, 2), (1, 1), (40_000, 3), (4096, 40)])
def test_columns_side_by_side_keep_every_number_and_store_no_zero(shape):
    cells = np.random.default_rng(0).choice([0, 0, 1, 2.5, -3, np.nan], shape)
    frame = pd.DataFrame(cells).add_prefix("x")
    matrix = Features.of(frame).numbers(list(frame)[::-1])
    expected = np.nan_to_num(cells)[:, ::-1]
    np.testing.assert_array_equal(matrix.toarray(), expected)
    assert matrix.nnz == np.count_nonzero(expected)


def test_a_long_array_gives_its_own_columns():
    cells = np.arange(1_200_002.0).reshape(-1, 2)
    features = Features.of(cells)
    np.testing.assert_array_equal([features["x0"].numbers, features["x1"].numbers], cells.T)


@pytest.mark.parametrize("convert", [pa.table, partial(dd.from_pandas, npartitions=2)])
def test_other_libraries_frames_keep_their_names(convert):
    features = Features.of(convert(pd.DataFrame({"b": [1.5, 2.5], "a": ["x", "y"]})))
    assert (features.named, features.names.names) == (True, ("b", "a"))
    assert features["b"].numbers.tolist() == [1.5, 2.5]


def test_arrow_decimals_are_numbers():
    table = pa.table({"x": [Decimal("1.50"), None]})
    for frame in (table, table.to_pandas(types_mapper=pd.ArrowDtype)):
        assert Features.of(frame)["x"].type == "number"
        np.testing.assert_array_equal(Features.of(frame)["x"].numbers, [1.5, np.nan])
