"""Text into words. A script without spaces gives its characters, and the pairs of neighbours.

Shapes: n documents, V different words, and m words in the order of the text.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from nbviz.arrays import Ints, Mask
from nbviz.table.answers import count_answers
from nbviz.table.folding import EMOJI, JOINER, folded, lowered, unified
from nbviz.table.names import Vocabulary
from nbviz.table.schema import ANSWERS, ColumnType, Tokeniser, tokeniser_of

# Kana, Han and Hangul.
CJK = (
    "\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff"
    "\U00020000-\U000323af"
)
# The letters and marks of Thai, Lao, Burmese and Khmer, without their digits and punctuation.
SOUTHEAST_ASIAN = (
    "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ece\u0edc-\u0edf"
    "\u1000-\u103f\u1050-\u108f\ua9e0-\ua9ef\uaa60-\uaa76\u1780-\u17d3"
)
BLANK = "␣"  # It stands where a word was taken out. No pair of words spans it.

# What a character is. A mark is part of what stands before it, and a word starts at the last four.
_BETWEEN, _MARK, _LETTER, _UNSPACED, _EMOJI, _HALF_A_FLAG = range(6)
# Of several patterns that match, the last holds.
_PATTERNS = {
    _LETTER: r"[\pL\pN_]",
    _UNSPACED: f"[{CJK}{SOUTHEAST_ASIAN}]",
    _EMOJI: f"[{EMOJI}]",
    _HALF_A_FLAG: "[\U0001f1e6-\U0001f1ff]",
    _MARK: rf"[\pM{JOINER}" "\U000e0020-\U000e007f]",
}
_SIMPLE_PATTERNS = {_LETTER: r"[\pL\pM\pN_]", _UNSPACED: f"[{CJK}]"}
_END = "\0"  # Of a document, among several that are split at once.
_ASCII = 128
_BATCH = 500_000  # Characters.
_TEXT = pa.large_string()


@dataclass(frozen=True)
class Spans:
    """Where the words of a folded text stand. Each is (m,)."""

    starts: Ints
    ends: Ints
    unspaced: Mask

    @property
    def touching(self) -> Mask:
        """Whether a word and the next are neighbouring characters of a script without spaces."""
        meets = self.ends == np.append(self.starts[1:], -1)
        return np.asarray(meets & self.unspaced & np.roll(self.unspaced, -1))


@dataclass(frozen=True)
class Splitter:
    """How the cells of one column become words. With a `mark`, they are lists of answers."""

    mark: str = ""
    tokeniser: Tokeniser = "unicode"

    @classmethod
    def of(cls, held: ColumnType) -> "Splitter":
        plain, tokeniser = tokeniser_of(held)
        return cls(next((mark for mark in ANSWERS if ANSWERS[mark] == plain), ""), tokeniser)

    def fold(self, text: str) -> str:
        """A text in the spelling under which its words are counted."""
        return self._recased(unified(text))

    def _recased(self, text: str) -> str:
        if self.tokeniser == "unicode":
            return folded(text)
        return text.lower() if self.mark else lowered(text)

    def spans(self, folded_text: str) -> Spans:
        return self._spans(_code_points(folded_text))

    def count(self, documents: Sequence[str]) -> tuple[sparse.csr_array, Vocabulary]:
        """How often each word occurs in each document, as an (n, V) matrix."""
        if self.mark:
            return count_answers(documents, self.mark, self.fold)
        words = self._words(documents)
        rows, codes, names = words.with_pairs(words.touching)
        spellings = names.to_pylist()
        vocabulary = Vocabulary.ordered(spellings)
        return _matrix(rows, vocabulary.locate(spellings)[codes], len(documents), names), vocabulary

    def phrases(self, documents: Sequence[str]) -> tuple[sparse.csr_array, Vocabulary]:
        """Which words, and which pairs of neighbours, each document has: (n, V), of 0 and 1.

        The vocabulary is in the order of the code points. Answers have no order, and so no pairs.
        """
        if self.mark:
            matrix, answers = self.count(documents)
            vocabulary = Vocabulary(sorted(answers.names))
            return matrix[:, answers.locate(vocabulary.names)].sign(), vocabulary
        words = self._words(documents)
        rows, codes, names = words.with_pairs(words.followed)
        order = pc.sort_indices(names).to_numpy()
        matrix = _matrix(rows, np.argsort(order)[codes], len(documents), names)
        return matrix.sign(), Vocabulary(names.take(order).to_pylist())

    def _words(self, documents: Sequence[str]) -> "_Words":
        parts, done = [], 0
        for batch in _batches(documents):
            # A lone half of a surrogate pair has no UTF-8, and is no word.
            joined = _END.join([*batch, ""]).encode(errors="replace").decode()
            text = self._recased(joined)
            points = _code_points(text)
            spans = self._spans(points)
            rows = done + np.flatnonzero(points == ord(_END)).searchsorted(spans.starts)
            breaks = np.flatnonzero((points == ord(_END)) | (points == ord(BLANK)))
            followed = np.diff(breaks.searchsorted(spans.starts), append=-1) == 0
            parts.append((_cut_out(text, points, spans), rows, spans.touching, followed))
            done += len(batch)
        words, *by_word = zip(*parts, strict=True)
        encoded = pa.concat_arrays(words).dictionary_encode()
        rows, touching, followed = map(np.concatenate, by_word)
        return _Words(encoded.dictionary, encoded.indices.to_numpy(), rows, touching, followed)

    def _spans(self, points: Ints) -> Spans:
        sort = _sorts(points, _SIMPLE_PATTERNS if self.tokeniser == "simple" else _PATTERNS)
        goes_on = sort == _MARK  # Whether a character belongs to the word of the one before.
        if goes_on.any():
            sort = sort[np.maximum.accumulate(np.where(goes_on, 0, np.arange(len(sort))))]
        letter = sort == _LETTER
        goes_on[1:] |= letter[1:] & letter[:-1]
        if sort.max(initial=0) >= _EMOJI:
            emoji, half = sort == _EMOJI, sort == _HALF_A_FLAG
            goes_on[1:] |= emoji[1:] & emoji[:-1] & (points[:-1] == ord(JOINER))
            halves = np.cumsum(half)
            goes_on |= half & ((halves - np.maximum.accumulate(np.where(half, 0, halves))) % 2 == 0)
        inside = sort >= _LETTER
        starts = np.flatnonzero(inside & ~goes_on)
        ends = np.flatnonzero(inside & ~np.append(goes_on[1:], False)) + 1
        return Spans(starts, ends, sort[starts] == _UNSPACED)


@dataclass(frozen=True)
class _Words:
    """All the words of some documents. But for `names` (V,), each is (m,)."""

    names: pa.Array
    codes: Ints
    rows: Ints
    touching: Mask
    followed: Mask  # By another word of its document, with no blank between them.

    def with_pairs(self, paired: Mask) -> tuple[Ints, Ints, pa.Array]:
        """Rows, codes and names: of the words, then of those `paired` with the next as one."""
        at, size = np.flatnonzero(paired), max(len(self.names), 1)
        keys = (self.codes[at].astype(np.int64) * size + self.codes[at + 1]) * 2 + self.touching[at]
        codes, distinct = pd.factorize(keys)
        first, second = map(self.names.take, np.divmod(distinct // 2, size))
        between = pa.array([" ", ""], _TEXT).take(distinct % 2)
        names = pa.concat_arrays([self.names, pc.binary_join_element_wise(first, second, between)])
        rows = np.concatenate([self.rows, self.rows[at]])
        return rows, np.concatenate([self.codes, codes + len(self.names)]), names


def _batches(documents: Sequence[str]) -> Iterator[list[str]]:
    """The documents in Unicode's unified form, in lists that are small enough to stay in cache."""
    batch: list[str] = []
    size = 0
    for document in documents:
        if size > _BATCH:
            yield batch
            batch, size = [], 0
        batch.append(unified(document).replace(_END, " "))
        size += len(document)
    yield batch


def _code_points(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.int32)


def _sorts(points: Ints, patterns: dict[int, str]) -> Ints:
    """What each character is. The patterns are tried once on each that occurs."""
    occurs = np.zeros(max(points.max(initial=0) + 1, _ASCII), bool)
    occurs[:_ASCII] = occurs[points] = True  # So that most short texts ask the same question.
    distinct, sort = np.flatnonzero(occurs), np.full(len(occurs), _BETWEEN, np.int8)
    characters = "".join(map(chr, distinct.tolist()))
    for character_sort, pattern in patterns.items():
        sort[distinct[_matching(characters, pattern)]] = character_sort
    return sort.take(points)


@lru_cache(64)
def _matching(characters: str, pattern: str) -> Mask:
    """Compiling a class of Unicode takes longer than splitting a short text does."""
    return np.asarray(pc.match_substring_regex(pa.array(list(characters), _TEXT), pattern))


def _cut_out(text: str, points: Ints, spans: Spans) -> pa.Array:
    """The words as Arrow strings, with no Python string made for each."""
    offsets = np.append(np.column_stack([spans.starts, spans.ends]), len(points))
    if not text.isascii():
        wide = np.flatnonzero(points >= 0x80)
        extra_bytes = 1 + (points[wide] >= 0x800) + (points[wide] >= 0x10000)  # In UTF-8.
        offsets += np.append(0, np.cumsum(extra_bytes))[wide.searchsorted(offsets)]
    buffers = pa.py_buffer(offsets.astype(np.int64)), pa.py_buffer(text.encode())
    words_and_gaps = pa.LargeStringArray.from_buffers(len(offsets) - 1, *buffers)
    return words_and_gaps.take(np.arange(0, len(offsets) - 1, 2))


def _matrix(rows: Ints, columns: Ints, documents: int, names: pa.Array) -> sparse.csr_array:
    cells = (np.ones(len(rows)), (rows, columns))
    return sparse.csr_array(cells, shape=(documents, len(names)))
