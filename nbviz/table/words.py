"""Text into words. Chinese, Japanese and Korean have no spaces, so give characters and pairs."""

import unicodedata
from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from nbviz.arrays import Ints
from nbviz.table.names import Vocabulary

# Kana, Han and Hangul, as first and last code points.
CJK_RANGES = (
    (0x3005, 0x3007),
    (0x3041, 0x30FA),
    (0x30FC, 0x30FF),
    (0x3400, 0x9FFF),
    (0xAC00, 0xD7A3),
    (0xF900, 0xFAFF),
    (0x20000, 0x323AF),
)
CJK = "".join(f"{chr(first)}-{chr(last)}" for first, last in CJK_RANGES)
_BETWEEN_WORDS = rf"(?:[^\pL\pM\pN_]|[{CJK}])+"
_CODE_POINT_BITS = 21


def count_words(documents: Sequence[str]) -> tuple[sparse.csr_array, Vocabulary]:
    """How often each lower-cased word occurs in each document, as an (n, V) matrix."""
    # Before version 26, pyarrow's own NFKC leaves accents and Hangul decomposed.
    unified = map(partial(unicodedata.normalize, "NFKC"), documents)
    texts = pc.utf8_lower(pa.array(unified, pa.large_string()))
    rows, codes, words = _spaced_words(texts)
    cjk_rows, cjk_codes, cjk_words = _characters_and_pairs(texts)
    every = words + cjk_words
    vocabulary = Vocabulary.ordered(every)
    columns = vocabulary.locate(every)[np.concatenate([codes, cjk_codes + len(words)])]
    cells = (np.concatenate([rows, cjk_rows]), columns)
    shape = (len(texts), len(vocabulary))
    return sparse.csr_array((np.ones(len(columns)), cells), shape=shape), vocabulary


def _spaced_words(texts: pa.Array) -> tuple[Ints, Ints, list[str]]:
    pieces = pc.split_pattern_regex(texts, _BETWEEN_WORDS)
    words = pc.list_flatten(pieces)
    real = pc.not_equal(words, "")
    encoded = words.filter(real).dictionary_encode()
    rows = pc.list_parent_indices(pieces).filter(real)
    return rows.to_numpy(), encoded.indices.to_numpy(), encoded.dictionary.to_pylist()


def _characters_and_pairs(texts: pa.Array) -> tuple[Ints, Ints, list[str]]:
    rows = np.flatnonzero(pc.match_substring_regex(texts, f"[{CJK}]").to_numpy(False))
    chosen = texts.take(rows)
    # The space between documents keeps a pair from spanning two of them.
    joined = " ".join(chosen.to_pylist()) + " "
    points = np.frombuffer(joined.encode("utf-32-le"), np.uint32).astype(np.int64)
    owner = np.repeat(rows, pc.utf8_length(chosen).to_numpy() + 1)
    inside = np.logical_or.reduce([(points >= a) & (points <= b) for a, b in CJK_RANGES])
    singles, pairs = np.flatnonzero(inside), np.flatnonzero(inside[:-1] & inside[1:])
    keys = np.concatenate([points[singles], points[pairs] << _CODE_POINT_BITS | points[pairs + 1]])
    codes, distinct = pd.factorize(keys)
    halves = (divmod(key, 1 << _CODE_POINT_BITS) for key in distinct.tolist())
    words = [(chr(first) if first else "") + chr(last) for first, last in halves]
    return owner[np.concatenate([singles, pairs])], codes, words
