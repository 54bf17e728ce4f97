"""A text as it was written, cut into the pieces whose evidence adds up.

A phrase is a word, or an unbroken run of Chinese, Japanese or Korean; or, given the `mark` that
parts a list, one answer. No term of the model spans two phrases, so one can be taken out or
repeated and leave the terms of the others as they are.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from itertools import groupby, pairwise

from nbviz.table.answers import answer_pieces
from nbviz.table.words import CJK

_CJK = re.compile(f"[{CJK}]")
_BETWEEN, _SPACED, _UNSPACED = range(3)


def _script(character: str) -> int:
    first = unicodedata.normalize("NFKC", character)[0]
    if _CJK.match(first):
        return _UNSPACED
    return _SPACED if first == "_" or unicodedata.category(first)[0] in "LMN" else _BETWEEN


def unspaced(word: str) -> bool:
    return bool(_CJK.match(word))


def pieces(text: str, mark: str = "") -> list[tuple[str, str]]:
    """The whole text in order: each piece as written, and its phrase, or "" between phrases."""
    if mark:
        return answer_pieces(text, mark)
    runs = ((script, "".join(run)) for script, run in groupby(text, _script))
    return [(run, unicodedata.normalize("NFKC", run).lower() if on else "") for on, run in runs]


def phrases(text: str, mark: str = "") -> Counter[str]:
    return Counter(phrase for _, phrase in pieces(text, mark) if phrase)


def with_count(text: str, wanted: Mapping[str, int], mark: str = "") -> str:
    """The text with these phrases so many times: later ones are dropped, new ones go last."""
    left, kept = dict(wanted), []
    for written, phrase in pieces(text, mark):
        kept.append(written if not phrase or left.get(phrase, 1) > 0 else " ")
        if phrase in left:
            left[phrase] -= 1
    added = [phrase for phrase, times in left.items() for _ in range(times)]
    if mark:
        answers = (piece.strip() for piece in kept if phrases(piece, mark))
        return mark.join([*answers, *added])
    return re.sub(" +", " ", " ".join(["".join(kept), *added])).strip()


def weighed(text: str, log_ratios: Mapping[str, float], mark: str = "") -> list[tuple[str, float]]:
    """The whole text in order, each word or character with its log ratio, from those of the terms.

    A character has its own, and half that of each pair it is in.
    """
    marked = []
    for written, phrase in pieces(text, mark):
        if mark or not _CJK.match(phrase) or len(phrase) != len(written):
            marked.append((written, log_ratios.get(phrase, 0.0)))
            continue
        halves = [0.0, *(log_ratios.get(a + b, 0.0) / 2 for a, b in pairwise(phrase)), 0.0]
        marked += [
            (shown, log_ratios.get(character, 0.0) + before + after)
            for shown, character, (before, after) in zip(
                written, phrase, pairwise(halves), strict=True
            )
        ]
    return marked
