"""Which kind of likelihood each column starts with, under each family."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from nbviz.arrays import Floats
from nbviz.table.columns import BEYOND, Column
from nbviz.table.dates import is_date
from nbviz.table.features import Features
from nbviz.table.schema import MISSING_WORDS
from nbviz.table.words import CJK, SOUTHEAST_ASIAN

FAMILIES = ("auto", "categorical", "gaussian", "multinomial")
IGNORE = "ignore"

FEW_VALUES = 10  # At most this many whole values, each met twice on average, are categories.
MANY_VALUES = 20  # Above this many, words that seldom repeat are codes and not categories.
ENOUGH_ROWS = 8  # Below this many rows, values that never repeat prove nothing.
TEXT_WORDS = 2.5  # Values that seldom repeat are free text from this many words on average,
LONG_TEXT_WORDS = 6  # and many values are free text from this many, however often they repeat.
LABEL_DIGITS, ID_DIGITS = 5, 9  # So long is an ID that is named like a label, and one that is not.
ID_ROWS = 30  # Fewer amounts than this may all have the same length by chance.
_LEAST_LABEL = 100  # A "number" that starts lower may be a count or a rank.
_SAMPLE = 2000

_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|key|index|idx|no|nr|zip|postcode|code)\.?$|^unnamed|^row$|^#$)"
    r"|[a-z](Id|ID)$|编号|序号|编码"
)
# Things that are numbered only to tell them apart. A count or an amount would be named otherwise.
_LABEL_NAME = re.compile(
    r"(?i:(^|[\W_])(flight|route|train|gate|seat|room|store|shop|branch|office|department|dept"
    r"|district|ward|county|region|zone|station|site|school|hospital|clinic|team|agent|vendor"
    r"|supplier|product|item|sku|model|machine|batch|account|customer|client|member|patient|policy"
    r"|card|phone|invoice|ticket)[\W_]?(number|num|no)?$)|号$"
)
_NUMBER_NAME = re.compile(r"(?i:(^|[\W_])(number|num)$)|[a-z](No|Number)$")  # Or a count of them.
_AMOUNT_NAME = re.compile(
    r"(?i)amount|total|sum|value|price|cost|sales|revenue|income|profit|budget|balance|asset|volume"
    r"|gdp|population|size|bytes|time|date|epoch"
)
# About a word: two characters of Chinese, or five letters and marks of Thai.
_WORD = re.compile(rf"[{CJK}]{{1,2}}|[{SOUTHEAST_ASIAN}]{{1,5}}|[^\s{CJK}{SOUTHEAST_ASIAN}]+")
_SIMPLE_WORD = re.compile(rf"[{CJK}]{{1,2}}|[^\s{CJK}]+")

Role = Literal["words", "text", "numbers", "empty", "huge", "date", "identifier"]
_UNUSABLE = {
    "empty": "it has no usable values",
    "huge": f"its values are infinite or {BEYOND} (use a larger unit)",
    "date": "it holds dates",
    "identifier": "its values hardly repeat, like an ID's",
}


@dataclass(frozen=True)
class Guess:
    """A column's kind, with the reason where that is `ignore`."""

    kind: str
    reason: str = ""


def guess_kind(
    features: Features, name: str, family: str, codes: Sequence[float] | None = None
) -> Guess:
    """A number's kind goes by its amounts, and not by its `codes`."""
    if codes and features.matrix is not None:
        features = features.without_codes({name: codes})
    if features.matrix is not None and family == "multinomial":
        at = features.names.position[name]
        return _as_counts(features.matrix.data[slice(*features.matrix.indptr[at : at + 2])])
    column = features[name]
    if family in ("auto", "multinomial") and column.separator:
        return Guess("text")
    role = role_of(column, features.named)
    if role in _UNUSABLE:
        return Guess(IGNORE, _UNUSABLE[role])
    if role == "numbers":
        return numeric_kind(column.without(codes or ()), family)
    if role == "words" and family in ("auto", "categorical"):
        return Guess("categorical")
    if role == "text" and family in ("auto", "multinomial"):
        return Guess("text")
    held = "categories" if role == "words" else "free text"
    return Guess(IGNORE, f"the {family} family does not use {held}")


def role_of(column: Column, named: bool = True) -> Role:
    """What a column is, whatever the family. An array's columns are never taken for IDs."""
    if column.type == "date":
        return "date"
    called_id = named and bool(_ID_NAME.search(column.name))
    if column.type == "word":
        return _word_role(column, called_id)
    head = _present(_head(column))
    if not len(head) and not len(_present(column.numbers)):
        return "huge" if column.number_notes else "empty"
    if column.is_duration:
        return "numbers"
    if named and is_long_id(column):
        return "identifier"
    if not named or not _whole(head) or (not called_id and len(np.unique(head)) < len(head)):
        return "numbers"
    values = _present(column.numbers)
    if not _whole(values):
        return "numbers"
    if called_id:
        return "identifier" if len(np.unique(values)) > len(values) / 2 else "words"
    return "identifier" if is_running(column) else "numbers"


def is_running(column: Column) -> bool:
    """Whether its whole numbers count the rows, in any order."""
    low, high = column.extremes
    spans_the_rows = ENOUGH_ROWS <= len(column) == high - low + 1
    return spans_the_rows and len(np.unique(_present(column.numbers))) == len(column)


def is_long_id(column: Column) -> bool:
    """Whether its numbers are long, of one length and hardly repeat, as accounts' do.

    Amounts spread over several lengths. Under a label's name, shorter ones will do, and so will a
    few repeats or lost leading zeros.
    """
    if column.type != "number" or column.is_duration or _ID_NAME.search(column.name):
        return False
    low, high = column.extremes
    if low < 0 or high < 10 ** (LABEL_DIGITS - 1) or not _whole(_present(_head(column))):
        return False
    digits = len(str(int(high)))
    shortest = 10.0 ** (digits - 1)
    if _LABEL_NAME.search(column.name) or _NUMBER_NAME.search(column.name):
        values = _present(column.numbers)
        alike = len(values) >= ENOUGH_ROWS and np.mean(values >= shortest) >= 0.8
        return bool(alike) and len(np.unique(values)) >= 0.9 * len(values) and _whole(values)
    is_time = digits > ID_DIGITS and high < 2.1 * shortest  # Since 1970, or as 202412311200.
    if digits < ID_DIGITS or low < shortest or is_time or _AMOUNT_NAME.search(column.name):
        return False
    values = _present(column.numbers)
    return len(np.unique(values)) >= max(0.99 * len(values), ID_ROWS) and _whole(values)


def looks_like_label(column: Column) -> bool:
    """Whether its numbers name things, as a flight's do. Values alone cannot tell: distances
    repeat just as flight numbers do. So the name must say it, and the values must allow it.
    """
    is_thing = _LABEL_NAME.search(column.name)
    if column.type != "number" or column.is_duration:
        return False
    if not is_thing and not _NUMBER_NAME.search(column.name):
        return False
    values = _present(column.numbers)
    repeat = 0 < len(np.unique(values)) <= len(values) / 2
    return repeat and _whole(values) and bool(values.min() >= (0 if is_thing else _LEAST_LABEL))


def _word_role(column: Column, called_id: bool) -> Role:
    codes, uniques = column.distinct
    sample = column.sample
    if not sample:
        return "empty"
    texts = [text.strip() for text in sample if text.lower() not in MISSING_WORDS]
    if texts and all(map(is_date, texts)):
        return "date"
    distinct, present = len(uniques), np.count_nonzero(codes >= 0)
    word = _SIMPLE_WORD if column.splitter.tokeniser == "simple" else _WORD
    words = np.mean([len(word.findall(text)) for text in sample])
    seldom_repeats = distinct > present / 2
    if words >= TEXT_WORDS and seldom_repeats:
        return "text"
    if words >= LONG_TEXT_WORDS and distinct > MANY_VALUES:
        return "text"
    if seldom_repeats and (called_id or distinct > MANY_VALUES):
        return "identifier"
    return "identifier" if distinct == present >= ENOUGH_ROWS else "words"


def numeric_kind(column: Column, family: str) -> Guess:
    if family == "gaussian":
        return Guess("gaussian")
    if family == "multinomial":
        return _as_counts(column.numbers)
    if _few_whole_values(column):
        return Guess("categorical")
    binned = family == "categorical" or _one_value_dominates(_present(column.numbers))
    return Guess("binned" if binned else "gaussian")


def _as_counts(values: Floats) -> Guess:
    if (values < 0).any():
        return Guess(IGNORE, "it has negative values, which cannot be counts")
    return Guess("counts")


def _few_whole_values(column: Column) -> bool:
    head = _present(_head(column))
    if not _whole(head) or len(np.unique(head)) > FEW_VALUES:
        return False
    codes, uniques = column.distinct
    values = _present(Column("", uniques).numbers)
    repeat = np.count_nonzero(codes >= 0) >= 2 * len(values)
    return len(values) <= FEW_VALUES and _whole(values) and bool(repeat)


def _one_value_dominates(values: Floats) -> bool:
    # Such a value must stand next to itself somewhere, if the two ends count as neighbours.
    if values[0] != values[-1] and not (values[1:] == values[:-1]).any():
        return False
    middle = np.partition(values, len(values) // 2)[len(values) // 2]
    return bool(np.count_nonzero(values == middle) > len(values) / 2)


def _head(column: Column) -> Floats:
    """The first values: enough to rule a guess out, which spares a pass over all of them."""
    return column.numbers if len(column) <= _SAMPLE else Column("", column.values[:_SAMPLE]).numbers


def _present(values: Floats) -> Floats:
    finite = np.isfinite(values)
    return values if finite.all() else values[finite]


def _whole(values: Floats) -> bool:
    return bool((values == np.round(values)).all())
