"""A text as it was written, cut into the pieces that can be taken out, added or tinted.

A piece is a word, an unbroken run of a script without spaces, or one answer of a list. No term of
the kind `text` spans two pieces. Those of `phrases` do, unless a blank stands between them.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from nbviz.table.answers import answer_pieces
from nbviz.table.words import BLANK, CJK, SOUTHEAST_ASIAN, Splitter

_UNSPACED = re.compile(f"[{CJK}{SOUTHEAST_ASIAN}]")
_HANGUL_ENDINGS = range(0x1160, 0x1200)  # They join the letter before them into a syllable.


@dataclass(frozen=True)
class _Word:
    name: str  # As the model counts it.
    start: int  # In the text as it was written. Words may share a character, as 1 and 2 do in ½.
    end: int
    touches: bool = False  # It and the next are neighbours in a script without spaces.


def unspaced(word: str) -> bool:
    return bool(_UNSPACED.match(word))


def pieces(text: str, splitter: Splitter) -> list[tuple[str, str]]:
    """The whole text in order: each piece as written, and its name, or "" between pieces."""
    if splitter.mark:
        return answer_pieces(text, splitter.mark, splitter.fold)
    runs: list[_Word] = []
    for word in _words(text, splitter):
        if runs and runs[-1].touches:
            word = replace(word, name=runs[-1].name + word.name, start=runs.pop().start)
        runs.append(word)
    return [(written, runs[at].name if at >= 0 else "") for written, at in _cut(text, runs)]


def piece_counts(text: str, splitter: Splitter) -> Counter[str]:
    return Counter(name for _, name in pieces(text, splitter) if name)


def with_count(
    text: str, wanted: Mapping[str, int], splitter: Splitter, blanks: bool = False
) -> str:
    """The text with these pieces so many times: later ones are dropped, new ones go last.

    With `blanks`, no two words become neighbours that were not.
    """
    gap = f" {BLANK} " if blanks and not splitter.mark else " "
    left = dict(wanted)
    kept = []
    for written, name in pieces(text, splitter):
        kept.append(written if not name or left.get(name, 1) > 0 else gap)
        if name in left:
            left[name] -= 1
    added = [name for name, times in left.items() for _ in range(times)]
    if splitter.mark:
        answers = (piece.strip() for piece in kept if piece_counts(piece, splitter))
        return splitter.mark.join([*answers, *added])
    return re.sub(" +", " ", gap.join(["".join(kept), *added])).strip()


def weighed(
    text: str, log_ratios: Mapping[str, float], splitter: Splitter
) -> list[tuple[str, float]]:
    """The whole text in order, each word or character with its share of the terms' log ratios.

    A term is shared among the places where it occurs, and a pair between its two halves.
    """
    if splitter.mark:
        times = piece_counts(text, splitter)
        return [
            (written, log_ratios.get(name, 0.0) / times[name] if name else 0.0)
            for written, name in pieces(text, splitter)
        ]
    words = _words(text, splitter)
    places: dict[str, list[int]] = {}
    for at, word in enumerate(words):
        places.setdefault(word.name, []).append(at)
    for at, (word, following) in enumerate(pairwise(words)):
        if BLANK not in text[word.end : following.start]:
            pair = word.name + ("" if word.touches else " ") + following.name
            places.setdefault(pair, []).extend([at, at + 1])
    shares = [0.0] * len(words)
    for name, holders in places.items():
        for at in holders:
            shares[at] += log_ratios.get(name, 0.0) / len(holders)
    marked: list[tuple[str, float]] = []
    for written, at in _cut(text, words):
        share = shares[at] if at >= 0 else 0.0
        if written:
            marked.append((written, share))
        else:  # Its one character is shown already.
            marked[-1] = (marked[-1][0], marked[-1][1] + share)
    return marked


def _cut(text: str, words: list[_Word]) -> Iterator[tuple[str, int]]:
    """The whole text in order: what each word covers, with its place, or -1 between words."""
    done = 0
    for at, word in enumerate(words):
        if word.start > done:
            yield text[done : word.start], -1
        yield text[max(word.start, done) : word.end], at
        done = word.end
    if done < len(text):
        yield text[done:], -1


def _words(text: str, splitter: Splitter) -> list[_Word]:
    """Folding changes lengths, so it goes letter by letter, to keep each one's place."""
    starts = [
        at for at, character in enumerate(text) if not at or _starts_a_letter(character, splitter)
    ]
    bounds = [*starts, len(text)]
    letters = [_folded(text[start:end], splitter) for start, end in pairwise(bounds)]
    letter_of = np.repeat(np.arange(len(letters)), np.array(list(map(len, letters)), int)).tolist()
    whole = "".join(letters)
    spans = splitter.spans(whole)
    columns = spans.starts.tolist(), spans.ends.tolist(), spans.touching.tolist()
    return [
        _Word(whole[start:end], bounds[letter_of[start]], bounds[letter_of[end - 1] + 1], touches)
        for start, end, touches in zip(*columns, strict=True)
    ]


def _starts_a_letter(character: str, splitter: Splitter) -> bool:
    first = _folded(character, splitter)[:1]
    if not first or ord(first) in _HANGUL_ENDINGS:
        return False
    return not unicodedata.category(first).startswith("M")


@lru_cache(maxsize=20_000)
def _folded(letter: str, splitter: Splitter) -> str:
    return splitter.fold(letter.encode(errors="replace").decode())
