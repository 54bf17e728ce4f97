"""A table of features, whatever it arrived as: a DataFrame, an array, a sparse matrix or a row."""

import copy
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Any

import narwhals
import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from nbviz.arrays import Floats
from nbviz.errors import InputError
from nbviz.table.columns import LARGEST, Column
from nbviz.table.encoded import Selection
from nbviz.table.names import Vocabulary, spell
from nbviz.table.narrow_floats import widened, widened_among
from nbviz.table.schema import ColumnType, Schema
from nbviz.threads import each
from nbviz.wording import listed

# Cells of a sparse matrix that may be spelled out, when its columns are not counts.
MAX_DENSE_CELLS = 200_000_000
_TRANSPOSE_BLOCK = 2048
_STRETCH = 128 * _TRANSPOSE_BLOCK  # The rows that one thread takes at a time.
_BLOCK_CELLS = 32_768


class Features:
    """Named columns of equal length. Columns of an array are called x0, x1 and so on."""

    def __init__(
        self,
        names: Sequence[str],
        index: pd.Index,
        values: Callable[[int], Any],
        *,
        named: bool = True,
        matrix: sparse.csc_array | None = None,
        settled_type: Callable[[int], ColumnType | None] = lambda _: None,
    ) -> None:
        self.names = Vocabulary(names)
        self.index = index
        self.named = named
        self.matrix = matrix
        self._values = values
        self._settled_type = settled_type
        self._columns: dict[str, Column] = {}
        if len(self.names.position) < len(self.names):
            twice = pd.Index(names)[pd.Index(names).duplicated()].unique()
            raise InputError(f"More than one column is called {listed(twice)}. Rename them.")

    @classmethod
    def of(cls, table: Any) -> "Features":
        if isinstance(table, Features):
            return table
        table = as_pandas(table)
        if isinstance(table, pd.DataFrame):
            names = [spell(name) for name in table.columns]
            return cls(names, table.index, lambda at: table.iloc[:, at])
        is_sparse = sparse.issparse(table)
        array = table if is_sparse else _array(table)
        if array.ndim != 2:
            raise InputError(
                f"The features must be a table of rows and columns, not of shape {array.shape}. "
                "Reshape your data, or pass a DataFrame."
            )
        if array.dtype.kind == "c":
            raise InputError("Complex data not supported. Split it into real columns.")
        names, index = [f"x{at}" for at in range(array.shape[1])], pd.RangeIndex(array.shape[0])
        if is_sparse:
            matrix = sparse.csc_array(array)
            stored = (widened(matrix.data), matrix.indices, matrix.indptr)
            matrix = sparse.csc_array(stored, matrix.shape, dtype=np.float64)
            return cls(names, index, lambda at: _dense(matrix, at), named=False, matrix=matrix)
        return cls(names, index, _transposed(array).__getitem__, named=False)

    @classmethod
    def of_row(cls, row: Any) -> "Features":
        """One row: a mapping or a Series by name, or a sequence by position."""
        if not isinstance(row, Mapping | pd.Series):
            row = as_pandas(row)
            table = isinstance(row, pd.DataFrame) or sparse.issparse(row)
            features = cls.of(row if table else np.atleast_2d(_array(row)))
            if len(features) != 1:
                raise InputError(f"Give one row to explain, not {len(features):,}.")
            return features
        given = widened(row) if isinstance(row, pd.Series) else row.values()
        cells = widened_among(np.fromiter(given, object, len(row)))
        names = [spell(name) for name, _ in row.items()]
        return cls(names, pd.RangeIndex(1), lambda at: cells[at : at + 1])

    def __len__(self) -> int:
        return len(self.index)

    def __contains__(self, name: object) -> bool:
        return name in self.names.position

    def __getitem__(self, name: str) -> Column:
        """A column. One that the table lacks is all missing."""
        if name not in self:
            return Column(name, np.full(len(self), np.nan))
        if name not in self._columns:
            at = self.names.position[name]
            self._columns[name] = Column(name, self._values(at), partial(self._settled_type, at))
        return self._columns[name]

    def take(self, rows: Selection) -> "Features":
        def values(at: int) -> Any:
            whole = self._values(at)
            return whole.iloc[rows] if isinstance(whole, pd.Series) else whole[rows]

        def settled_type(at: int) -> ColumnType | None:
            """A few rows might be guessed otherwise than all of them."""
            return self[self.names.names[at]].full_type if self.matrix is None else None

        matrix = None if self.matrix is None else self.matrix[rows]
        names, index = self.names.names, self.index[rows]
        return Features(
            names, index, values, named=self.named, matrix=matrix, settled_type=settled_type
        )

    def without(self, names: Collection[str]) -> "Features":
        """Of a table that is not sparse."""
        kept = [at for at, name in enumerate(self.names.names) if name not in names]
        return Features(
            names=[self.names.names[at] for at in kept],
            index=self.index,
            values=lambda at: self._values(kept[at]),
            named=self.named,
            settled_type=lambda at: self._settled_type(kept[at]),
        )

    def replacing(self, new: Mapping[str, Any], gone: Collection[str] = ()) -> "Features":
        """With new values in some columns, which come last, and without those that are `gone`."""
        kept = [name for name in self.names.names if name not in new and name not in gone]
        names, places = [*kept, *new], self.names.locate(kept)

        def values(at: int) -> Any:
            return self._values(places[at]) if at < len(kept) else new[names[at]]

        def settled_type(at: int) -> ColumnType | None:
            return self._settled_type(places[at]) if at < len(kept) else None

        replaced = Features(names, self.index, values, settled_type=settled_type)
        replaced._columns = {name: self._columns[name] for name in kept if name in self._columns}
        return replaced

    def without_codes(self, codes: Mapping[str, Sequence[float]]) -> "Features":
        """The same table, in which each column's codes are missing."""
        coded = [name for name in codes if name in self]
        if not coded:
            return self
        amounts = {self.names.position[name]: self[name].without(codes[name]) for name in coded}
        plain = copy.copy(self)
        plain._columns = self._columns | {column.name: column for column in amounts.values()}
        plain._values = lambda at: amounts[at].values if at in amounts else self._values(at)
        if self.matrix is not None:
            plain.matrix = matrix = self.matrix.copy()
            for at, column in amounts.items():
                stored = slice(*matrix.indptr[at : at + 2])
                matrix.data[stored] = column.numbers[matrix.indices[stored]]
        return plain

    def with_column(self, name: str, source: str, make: Callable[[Column], Any]) -> "Features":
        """With a last column, of words, that is made from another on first use."""
        place, made = len(self.names), cache(lambda: make(self[source]))

        def values(at: int) -> Any:
            return made() if at == place else self._values(at)

        def settled_type(at: int) -> ColumnType | None:
            return "word" if at == place else self._settled_type(at)

        names = [*self.names.names, name]
        wider = Features(names, self.index, values, named=self.named, settled_type=settled_type)
        wider._columns = {**self._columns, source: self[source]}
        return wider

    def renamed(self, names: Sequence[str]) -> "Features":
        if tuple(names) == self.names.names:
            return self
        return self._with(names, self._settled_type)

    def typed(self, schema: Schema) -> "Features":
        """The same columns, split into words or answers as they were in a model's training."""
        typed = self._with(self.names.names, lambda at: schema.get(self.names.names[at]))
        # Encodings are costly, so a column that is taken that way already keeps its own.
        made = list(self._columns.items())
        typed._columns = {
            name: column for name, column in made if column.full_type == schema.get(name)
        }
        return typed

    def _with(
        self, names: Sequence[str], settled_type: Callable[[int], ColumnType | None]
    ) -> "Features":
        values, matrix = self._values, self.matrix
        return Features(
            names, self.index, values, named=self.named, matrix=matrix, settled_type=settled_type
        )

    def numbers(self, names: Sequence[str]) -> sparse.csr_array:
        """Numeric columns side by side as a sparse matrix, with missing values as zeros."""
        if self.matrix is not None:
            matrix = self.matrix[:, self.names.locate(names)]
            matrix.data[~(np.abs(matrix.data) <= LARGEST)] = 0
            matrix.eliminate_zeros()
            return matrix.tocsr()
        return _side_by_side([self[name].numbers for name in names], len(self))


def as_pandas(table: Any) -> Any:
    """Any library's table of named columns as pandas'. Anything else comes back as it is."""
    if isinstance(table, np.ndarray):
        return pd.DataFrame(table) if table.dtype.names and table.ndim == 1 else table
    if isinstance(table, pd.DataFrame | pd.Series):
        return table
    if hasattr(table, "__dask_graph__"):  # narwhals warns that it will drop Dask.
        return as_pandas(table.compute())
    frame = narwhals.from_native(table, pass_through=True)
    if isinstance(frame, narwhals.LazyFrame):
        frame = frame.collect()
    if isinstance(frame, narwhals.DataFrame):
        return frame.to_pandas()
    if hasattr(table, "__arrow_c_stream__"):
        with suppress(pa.ArrowInvalid):  # It is a single column.
            return pa.RecordBatchReader.from_stream(table).read_pandas()
    return table


def _side_by_side(columns: Sequence[Floats], rows: int) -> sparse.csr_array:
    """Filled by blocks of rows, so that nothing but the result is as large as the table."""
    size = sum(np.count_nonzero(column > 0) + np.count_nonzero(column < 0) for column in columns)
    index = sparse.get_index_dtype(maxval=max(size, rows))
    data, indices, starts = np.empty(size), np.empty(size, index), np.zeros(rows + 1, index)
    step = max(_BLOCK_CELLS // len(columns), _TRANSPOSE_BLOCK)
    places = np.tile(np.arange(len(columns), dtype=index), min(step, rows))
    for start in range(0, rows, step):
        block = np.column_stack([column[start : start + step] for column in columns])
        kept = np.abs(block) > 0
        ends = np.cumsum(kept, dtype=index)[len(columns) - 1 :: len(columns)] + starts[start]
        cells, part = np.flatnonzero(kept), slice(starts[start], ends[-1])
        data[part], indices[part] = block.take(cells), places.take(cells)
        starts[start + 1 : start + step + 1] = ends
    return sparse.csr_array((data, indices, starts), shape=(rows, len(columns)))


def _array(table: Any) -> Any:
    """A list that mixes words and numbers must keep its numbers, which numpy turns into words."""
    try:
        array = np.asarray(table)
    except ValueError as problem:
        raise InputError("The rows do not all have the same length.") from problem
    return np.asarray(table, dtype=object) if array.dtype.kind in "US" else array


def _transposed(array: Any) -> Any:
    """Contiguous columns. Copying by blocks keeps each row in the cache while it is read."""
    if array.flags.f_contiguous:
        return array.T
    columns = np.empty(array.shape[::-1], array.dtype)

    def copy(first: int) -> None:
        for start in range(first, min(first + _STRETCH, len(array)), _TRANSPOSE_BLOCK):
            block = slice(start, start + _TRANSPOSE_BLOCK)
            columns[:, block] = array[block].T

    each(copy, range(0, len(array), _STRETCH), len(array))
    return columns


def _dense(matrix: sparse.csc_array, at: int) -> Any:
    if matrix.shape[0] * matrix.shape[1] > MAX_DENSE_CELLS:
        raise InputError(
            "This sparse matrix is too large to model column by column. "
            'Use family="multinomial", which keeps it sparse.'
        )
    return matrix[:, at : at + 1].toarray().ravel()
