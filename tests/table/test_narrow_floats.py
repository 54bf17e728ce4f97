import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from nbviz import NaiveBayes, auto_tune
from nbviz.table.features import Features
from nbviz.table.narrow_floats import widened

seeded = settings(derandomize=True, database=None, deadline=None)
TENTHS = np.arange(11) / 10


@seeded
@given(st.integers(-999_999, 999_999), st.integers(-15, 9))
def test_six_digits_come_back(digits, power):
    decimal = float(f"{digits}e{power}")
    assert widened(np.array([decimal], np.float32))[0] == decimal


@seeded
@given(st.floats(width=32))
def test_no_float_becomes_another(value):
    narrow = np.array([value], np.float32)
    np.testing.assert_array_equal(widened(narrow).astype(np.float32), narrow)


NARROW = pd.DataFrame({"x0": TENTHS}, dtype=np.float32)
TABLES = {
    **{
        held: NARROW.astype(held) for held in ("float32", "Float32", "float32[pyarrow]", "category")
    },
    "sparse column": NARROW.astype("Sparse[float32]"),
    "float16": TENTHS.astype(np.float16)[:, None],
    "array": NARROW.to_numpy(),
    "sparse matrix": sparse.csr_array(NARROW.to_numpy()),
    "objects": np.array([[value] for value in NARROW["x0"].to_numpy()], object),
}


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_any_table_gives_the_decimals(table):
    assert Features.of(table)["x0"].numbers.tolist() == TENTHS.tolist()


@pytest.mark.parametrize("row", [NARROW.iloc[7], {"x0": np.float32(0.7)}, NARROW.to_numpy()[7]])
def test_one_row_gives_the_decimal(row):
    assert Features.of_row(row)["x0"].numbers.tolist() == [0.7]


def test_a_value_on_a_scorecards_edge_takes_its_decimals_step():
    X = pd.DataFrame({"x0": np.tile(TENTHS, 60)})
    y = (X["x0"] >= 0.7) ^ (np.arange(len(X)) % 10 == 0)
    model = auto_tune(NaiveBayes(), X, y, scorecard=True, nested=False).model
    assert model.predict(NARROW).tolist() == (TENTHS >= 0.7).tolist()
