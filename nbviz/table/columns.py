"""One column of values, and its encodings. Each is computed once, when first asked for."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from nbviz.arrays import Floats, Ints, Labels, Mask
from nbviz.errors import Count, Note
from nbviz.table.answers import find_separator
from nbviz.table.dates import is_period, plain_moments
from nbviz.table.durations import is_duration, to_days
from nbviz.table.encoded import ALL, Bag, Codes, Selection, narrow
from nbviz.table.names import Vocabulary, spell
from nbviz.table.narrow_floats import widened, widened_among
from nbviz.table.schema import (
    ANSWERS,
    MISSING_WORDS,
    BaseType,
    ColumnType,
    Written,
    base_type,
    tokenised,
    tokeniser_of,
)
from nbviz.table.words import Splitter
from nbviz.threads import once

# Beyond this a square overflows, so such a value is as good as infinite.
LARGEST = 1e150
BEYOND = "beyond the limit of ±10¹⁵⁰"
_NUMERIC = {"integer", "floating", "mixed-integer-float", "decimal"}
_TEMPORAL = {"date", "datetime", "datetime64"}
_SMALL_RANGE = 127
_SAMPLE = 2000
_PROBE = 20


class Column:
    """The values of one column: a Series or a one-dimensional array.

    `settled_type` gives the type that a model or a longer column has settled, if one has.
    """

    def __init__(
        self, name: str, values: Any, settled_type: Callable[[], ColumnType | None] = lambda: None
    ) -> None:
        self.name = name
        self._settled_type = settled_type
        plain = isinstance(values, pd.Series) and isinstance(values.dtype, np.dtype)
        self.values = widened(values.to_numpy() if plain else values)

    def __len__(self) -> int:
        return len(self.values)

    @once
    def type(self) -> BaseType:
        """A duration is a number, and a list of answers a word."""
        return "number" if self.is_duration else base_type(self._stored)

    @property
    def full_type(self) -> ColumnType:
        """The type for a model to save, so that it takes later rows the same way."""
        if self.is_duration:
            return "duration"
        held = ANSWERS[self.separator] if self.separator else self.type
        return tokenised(held, self.splitter.tokeniser)

    @once
    def is_duration(self) -> bool:
        """Whether the numbers are days, to be shown with `format_duration`."""
        if self._stored != "word":
            return self._stored == "duration" or (
                self._stored == "number" and self._settled_type() == "duration"
            )
        if (settled := self._settled_type()) and base_type(settled) != "number":
            return False
        start = pd.Series(self.values[:_PROBE]).dropna()
        if len(start) and not any(map(is_duration, map(str, start))):
            return False
        if settled:
            return True
        texts = [text for text in self.sample if text.lower() not in MISSING_WORDS]
        return any(map(is_duration, texts)) and not np.isnan(to_days(pa.array(texts))).any()

    @once
    def is_period(self) -> bool:
        """Whether the words are all quarters or months, such as 1981 Q1 or Mar 2024."""
        if self.type != "word":
            return False
        texts = [text.strip() for text in self.sample if text.lower() not in MISSING_WORDS]
        return bool(texts) and all(map(is_period, texts)) and not np.isnan(self.days).all()

    @once
    def written(self) -> Written | None:
        """How its dates are written, if it holds words whose `numbers` are days since 1970."""
        if self.type != "word" or np.isnan(self.days).all():
            return None
        if not np.array_equal(self.days, self.numbers, equal_nan=True):
            return None
        return "period" if self.is_period else "date"

    @once
    def separator(self) -> str | None:
        """The mark between the answers, if the cells are lists of them."""
        if self.type != "word":
            return None
        if settled := self._settled_type():
            return Splitter.of(settled).mark or None
        return find_separator(self.sample)

    @property
    def splitter(self) -> Splitter:
        _, tokeniser = tokeniser_of(self._settled_type() or "word")
        return Splitter(self.separator or "", tokeniser)

    @once
    def _stored(self) -> ColumnType:
        """What the values are as objects, whatever their text may say."""
        dtype = self.values.dtype
        loose = dtype == np.dtype(object) or (
            isinstance(dtype, pd.ArrowDtype) and dtype.kind == "O"
        )
        inferred = pd.api.types.infer_dtype(self.values) if loose else ""
        if dtype.kind == "m" or inferred == "timedelta":
            return "duration"
        if dtype.kind in "iuf" or inferred in _NUMERIC:
            return "number"
        return "date" if dtype.kind == "M" or inferred in _TEMPORAL else "word"

    @once
    def sample(self) -> list[str]:
        """Some of the different values, from all over the column, as text."""
        uniques = self.distinct[1]
        return [text for text in map(str, uniques[:: len(uniques) // _SAMPLE + 1]) if text.strip()]

    @once
    def distinct(self) -> tuple[Ints, Labels]:
        """Each row's position (-1 if missing) among the distinct values, and those values."""
        values = self.values
        if isinstance(values, np.ndarray) and values.dtype.kind == "i" and len(values):
            low, high = self._whole_extremes
            if high - low < _SMALL_RANGE:  # Counting is quicker than hashing.
                offsets = (values - low).astype(np.int8)
                used = np.bincount(offsets) > 0
                codes = offsets if used.all() else narrow(np.cumsum(used) - 1, 1)[offsets]
                return codes, np.flatnonzero(used) + low
        if (
            isinstance(values.dtype, pd.StringDtype)
            and values.dtype.storage == "pyarrow"
            and len(values)
        ):
            return _distinct_strings(values)
        if values.dtype.kind in "Mm":
            values = pd.Series(values)
        try:
            codes, uniques = pd.factorize(values)
        except TypeError:  # Lists and dicts cannot be hashed, but their text can.
            codes, uniques = pd.factorize(pd.Series(values).map(str, na_action="ignore"))
        plain = isinstance(uniques, np.ndarray)
        return narrow(codes, len(uniques)), uniques if plain else uniques.to_numpy(object)

    @once
    def codes(self) -> Codes:
        """The column as categories. Blank and infinite values are missing."""
        codes, uniques = self.distinct
        absent = ("inf", "-inf") if self.type == "number" else ()
        names = [spell(value) for value in uniques]
        vocabulary = Vocabulary.ordered(n for n in names if n.strip() and n not in absent)
        if list(vocabulary.names) == names:
            return Codes(codes, vocabulary)
        order = narrow(np.append(vocabulary.locate(names), -1), len(vocabulary))
        return Codes(order.take(codes), vocabulary)

    def hashes(self, rows: Selection = ALL) -> NDArray[np.uint64]:
        """For each of these rows, a number that stands for its value."""
        if self.type != "word":
            numbers = self.numbers[rows] + 0.0  # A copy, in which -0 is 0.
            numbers[np.isnan(numbers)] = np.inf
            return np.asarray(pd.util.hash_array(numbers))
        codes, uniques = self.distinct
        codes, uniques = codes[rows], np.append(uniques, np.array([""], object))  # For code -1.
        if len(codes) < len(uniques):
            codes, uniques = np.arange(len(codes)), uniques[codes]
        spelled = np.array([*map(spell, uniques)], dtype=object)
        return np.asarray(pd.util.hash_array(spelled, categorize=False).take(codes))

    @property
    def numbers(self) -> Floats:
        """The column as float64, NaN where missing or infinite. Times and dates are days."""
        return self._numeric[0]

    @property
    def extremes(self) -> tuple[float, float]:
        """The least and the greatest of its numbers: ∞ and −∞ if it has none."""
        if isinstance(self.values, np.ndarray) and self.values.dtype.kind in "iu" and len(self):
            return self._whole_extremes
        return self._numeric[2]

    @once
    def _whole_extremes(self) -> tuple[int, int]:
        return int(self.values.min()), int(self.values.max())

    def holds(self, code: float) -> Mask:
        return np.asarray(self.numbers == code)

    def without(self, codes: Sequence[float]) -> "Column":
        """Its amounts: the numbers, with these codes missing."""
        if not codes:
            return self
        amounts = self.numbers.copy()
        for code in codes:
            np.putmask(amounts, self.holds(code), np.nan)
        return Column(self.name, amounts, lambda: "duration" if self.is_duration else "number")

    @once
    def days(self) -> Floats:
        """Its dates as days since 1970, and NaN for anything else. A period is its first day."""
        if self._stored != "word":
            return self.numbers if self._stored == "date" else np.full(len(self), np.nan)
        codes, uniques = self.distinct
        return np.asarray(np.append(_written_days(uniques), np.nan)[codes])

    @property
    def number_notes(self) -> tuple[Note, ...]:
        """What was lost in taking the column as numbers."""
        return self._numeric[1]

    @property
    def missing(self) -> Mask:
        """Where it has no value. Among what a model knows as numbers, a word is none."""
        if base_type(self._settled_type() or self.type) != "word":
            return np.asarray(np.isnan(self.numbers))
        if self.type != "word":
            return np.asarray(self.codes.codes < 0)
        codes, uniques = self.distinct  # Not `codes`, which would put every document in order.
        return np.array([*(not spell(value).strip() for value in uniques), True])[codes]

    @once
    def _numeric(self) -> tuple[Floats, tuple[Note, ...], tuple[float, float]]:
        notes = []
        if self._stored == "date":
            numbers = _days(self.values)
        elif self._stored != "word":
            numbers = _floats(self.values)
        else:
            codes, uniques = self.distinct
            parsed = _parsed(uniques)
            numbers = np.append(parsed, np.nan)[codes]
            words = (str(word).strip() for word in uniques[np.isnan(parsed)])
            if stray := [word for word in words if word and word.lower() not in MISSING_WORDS]:
                lost = Count("not numbers, so left out: {values}.", values=tuple(stray))
                notes.append(lost.note(self.name))
        low, high = _extremes(numbers)
        if max(-low, high) > LARGEST:
            beyond, infinite = np.abs(numbers) > LARGEST, int(np.isinf(numbers).sum())
            numbers = np.where(beyond, np.nan, numbers)
            low, high = _extremes(numbers)
            counts = [
                Count("{count} treated as missing.", "infinite value", infinite),
                Count(
                    f"{{count}} {BEYOND} treated as missing.", times=int(beyond.sum()) - infinite
                ),
            ]
            notes += [lost.note(self.name) for lost in counts if lost.times]
        return numbers, tuple(notes), (low, high)

    @once
    def bag(self) -> Bag:
        """The column as documents: how often each has each word."""
        return self._bag(self.splitter.count)

    @once
    def phrases(self) -> Bag:
        """The column as documents: which words and pairs of words each has."""
        return self._bag(self.splitter.phrases)

    def _bag(self, count: Callable[[list[str]], tuple[sparse.csr_array, Vocabulary]]) -> Bag:
        codes, uniques = self.distinct
        documents = [*map(spell, uniques), ""]  # Code -1 picks the blank at the end.
        matrix, vocabulary = count(documents)
        prints = pd.util.hash_array(np.array(documents, object), categorize=False) >> 12
        prints = np.where(np.diff(matrix.indptr) > 0, prints.astype(np.int64) + 1, 0)
        rows = matrix[codes.astype(np.intp)]  # scipy adds the length to -1, in the codes' own type.
        return Bag(sparse.csr_array(rows), vocabulary, prints[codes])


def _distinct_strings(values: pd.Series) -> tuple[Ints, Labels]:
    """As `pd.factorize`, without its two copies in the widest type."""
    pool = pa.system_memory_pool()  # What is freed there, numpy can use again.
    encoded = pc.dictionary_encode(pa.array(values), memory_pool=pool)
    encoded = encoded.combine_chunks(pool) if isinstance(encoded, pa.ChunkedArray) else encoded
    codes = encoded.indices.fill_null(-1) if encoded.null_count else encoded.indices
    return narrow(codes, len(encoded.dictionary)), encoded.dictionary.to_numpy(False)


def _extremes(numbers: Floats) -> tuple[float, float]:
    return np.fmin.reduce(numbers, initial=np.inf), np.fmax.reduce(numbers, initial=-np.inf)


def _floats(values: Any) -> Floats:
    if isinstance(values, np.ndarray) and values.dtype.kind in "iuf":
        return np.ascontiguousarray(values, dtype=np.float64)
    if values.dtype.kind == "m" or pd.api.types.infer_dtype(values) == "timedelta":
        values = pd.to_timedelta(pd.Series(values)) / pd.Timedelta(days=1)
    if values.dtype == np.dtype(object):
        values = widened_among(values)
    return np.asarray(pd.Series(values).to_numpy(np.float64, na_value=np.nan))


def _days(values: Any) -> Floats:
    moments = pd.to_datetime(pd.Series(values), errors="coerce", utc=True, format="ISO8601")
    return _floats(moments - pd.Timestamp("1970-01-01", tz="UTC"))


def _written_days(words: Labels) -> Floats:
    texts = pa.array((str(word).strip() for word in words), pa.large_string())
    return _days(plain_moments(texts))


def _parsed(words: Labels) -> Floats:
    numbers = _floats(pd.to_numeric(pd.Series(words, dtype=object), errors="coerce"))
    if (rest := np.isnan(numbers)).any():
        numbers = numbers.copy()
        numbers[rest] = to_days(pa.array(map(str, words[rest]), pa.large_string()))
    return _written_days(words) if len(words) and np.isnan(numbers).all() else numbers
