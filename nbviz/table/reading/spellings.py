"""One spelling for each category, whatever its spaces, Unicode form or letter case."""

import unicodedata

import pyarrow as pa

from nbviz.table.reading.distinct import INVISIBLE, Distinct
from nbviz.table.reading.grid import TEXT

# Beyond this many values a column holds identifiers or documents, not categories.
_MOST_CATEGORIES = 50_000
_SAMPLE = 200
_DOCUMENT_BYTES = 60
_PHRASE_BYTES = 15


def tidy(word: str) -> str:
    """A name or a category with single plain spaces and composed accents."""
    if not word.isascii():
        word = unicodedata.normalize("NFC", word).translate(dict.fromkeys(map(ord, INVISIBLE)))
    return " ".join(word.split())


def holds_documents(texts: pa.Array, rows: int) -> bool:
    """Whether distinct cells are free text or identifiers, which must stay as they are."""
    if len(texts) > _MOST_CATEGORIES:
        return True
    sample = texts.slice(0, _SAMPLE).to_pylist()
    size = sum(len(text.encode()) for text in sample) / max(len(sample), 1)
    spaces = sum(text.count(" ") for text in sample) / max(len(sample), 1)
    phrases = spaces >= 2 or (
        size >= _PHRASE_BYTES and (spaces >= 1 or not "".join(sample).isascii())
    )
    varied = len(texts) > rows / 2 or len(texts) > _SAMPLE
    return varied and (phrases or size >= _DOCUMENT_BYTES)


def differ_only_by_case(texts: pa.Array) -> bool:
    """Whether letter case is all that tells a column's values apart, as in AA, Aa and aa."""
    words = [tidy(text) for text in texts.to_pylist()]
    return len({_key(word, False) for word in words}) == 1 < len({_key(w, True) for w in words})


def unify(
    distinct: Distinct, chosen: dict[str, str], *, keep_case: bool
) -> tuple[pa.Array, dict[str, str]]:
    """Each distinct cell under its commonest spelling, and the changes beyond spacing.

    `chosen` holds the spellings settled in earlier chunks, and is added to.
    """
    words = [tidy(text) for text in distinct.texts.to_pylist()]
    keys = {word: _key(word, keep_case) for word in words}
    totals = dict.fromkeys(words, 0.0)
    if len(set(keys.values())) < len(keys):
        for word, count in zip(words, distinct.counts.tolist(), strict=True):
            totals[word] += count
    known = chosen if len(chosen) < _MOST_CATEGORIES else dict(chosen)
    # Ties go by the alphabet, so that the order of the rows leaves no trace.
    ranked = sorted(totals, key=lambda word: (-totals[word], word))
    spelled = {word: known.setdefault(keys[word], word) for word in ranked}
    merged = {word: spelling for word, spelling in spelled.items() if word != spelling}
    return pa.array([spelled[word] for word in words], TEXT), merged


def _key(word: str, keep_case: bool) -> str:
    plain = unicodedata.normalize("NFKC", word)
    return plain if keep_case else plain.lower()
