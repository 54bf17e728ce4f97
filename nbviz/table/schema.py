"""What a column holds. A model keeps this, so that later files are read the same way."""

from collections.abc import Mapping
from typing import Literal, cast

BaseType = Literal["number", "word", "date"]
# A duration is a number of days. Answers are words, in lists with that mark between them.
PlainType = Literal[BaseType, "duration", "answers;", "answers|", "answers,"]
# What splits a text into words. The simple one only lower-cases them, takes no emoji for a word,
# and splits only Chinese, Japanese and Korean into characters.
Tokeniser = Literal["unicode", "simple"]
ColumnType = Literal[
    PlainType, "simple word", "simple answers;", "simple answers|", "simple answers,"
]
ANSWERS: dict[str, PlainType] = {";": "answers;", "|": "answers|", ",": "answers,"}
_SIMPLE = "simple "
Schema = Mapping[str, ColumnType]
Written = Literal["date", "period"]  # Words such as 2024-03-31, or such as 2024-03 and 2024 Q1.

MAX_COLUMNS = 20_000
MAX_CLASSES = 500

# Spellings of a missing number, in lower case. Among words they can be real values.
MISSING_WORDS = frozenset({"na", "n/a", "null", "nan", "none", "-", "#n/a"})


def base_type(held: ColumnType) -> BaseType:
    return "number" if held in ("number", "duration") else "date" if held == "date" else "word"


def tokenised(held: ColumnType, tokeniser: Tokeniser) -> ColumnType:
    """The type under which a column is split by this tokeniser."""
    plain, _ = tokeniser_of(held)
    is_simple = tokeniser == "simple" and base_type(plain) == "word"
    return cast(ColumnType, _SIMPLE + plain) if is_simple else plain


def tokeniser_of(held: ColumnType) -> tuple[PlainType, Tokeniser]:
    """The type without its tokeniser, and that."""
    plain = cast(PlainType, held.removeprefix(_SIMPLE))
    return plain, "unicode" if plain == held else "simple"
