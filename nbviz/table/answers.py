"""Lists of answers, as "tick all that apply" gives them: cough;sore throat."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np
from scipy import sparse

from nbviz.table.folding import unified
from nbviz.table.names import Vocabulary
from nbviz.table.schema import ANSWERS

Fold = Callable[[str], str]  # Gives the spelling under which an answer is counted.

_RECURRING = 0.7
_MOVING = 0.3
_FULL_WIDTH = ord("，") - ord(",")


def find_separator(cells: Sequence[str]) -> str | None:
    """The mark between the answers, if these different cells are lists of them."""
    marks = unified("".join(cells))
    separators = (mark for mark in ANSWERS if mark in marks and _are_lists(cells, mark))
    return next(separators, None)


def count_answers(
    cells: Sequence[str], mark: str, fold: Fold
) -> tuple[sparse.csr_array, Vocabulary]:
    """How often each answer occurs in each cell, as an (n, V) matrix."""
    lists = [_answers(cell, mark, fold) for cell in cells]
    answers = list(chain.from_iterable(lists))
    vocabulary = Vocabulary.ordered(answers)
    places = (np.repeat(np.arange(len(lists)), list(map(len, lists))), vocabulary.locate(answers))
    shape = (len(lists), len(vocabulary))
    return sparse.csr_array((np.ones(len(answers)), places), shape=shape), vocabulary


def answer_pieces(cell: str, mark: str, fold: Fold) -> list[tuple[str, str]]:
    """The whole cell in order: each piece as written, and its answer, or "" between answers.

    A mark in brackets is part of its answer. A program's list loses its brackets and quotes.
    """
    marks = mark + chr(ord(mark) + _FULL_WIDTH)
    pieces = re.findall(rf"(?:[(（][^()（）]*[)）]|[^{marks}])+|.", cell)
    plain = (" ".join(fold(piece).split()) for piece in pieces)
    answers = ("" if text == mark else text.strip("[]\"' ") for text in plain)
    return list(zip(pieces, answers, strict=True))


def _answers(cell: str, mark: str, fold: Fold) -> list[str]:
    return [answer for _, answer in answer_pieces(cell, mark, fold) if answer]


def _are_lists(cells: Sequence[str], mark: str) -> bool:
    """Answers recur, unlike the clauses of prose, and change places, unlike "Paris, France"."""
    split = (_answers(cell, mark, lambda text: unified(text).lower()) for cell in cells)
    lists = [answers for answers in split if answers]
    counts, lengths = Counter(chain.from_iterable(lists)), set(map(len, lists))
    if mark == "," and lengths <= {1, 2}:
        decimals = all(answer.lstrip("-").isdigit() for answer in counts)
        if decimals or len(lengths) < 2:  # "1,5" and "Smith, John"
            return False
    first = {answers[0] for answers in lists}
    moving = first.intersection(answer for answers in lists for answer in answers[1:])
    recurring = sum(count for count in counts.values() if count > 1)
    moved = sum(counts[answer] for answer in moving)
    if mark == "," and len(moving) < 2:
        return False
    return recurring >= _RECURRING * counts.total() and moved > _MOVING * counts.total()
