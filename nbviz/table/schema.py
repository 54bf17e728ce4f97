"""What a column holds. A model keeps this, so that later files are read the same way."""

from collections.abc import Mapping
from typing import Literal

BaseType = Literal["number", "word", "date"]
# A duration is a number of days. Answers are words, in lists with that mark between them.
ColumnType = Literal[
    BaseType, "duration", "answers;", "answers|", "answers,",
    "earlier word", "earlier answers;", "earlier answers|", "earlier answers,",
]  # fmt: skip
ANSWERS: dict[str, ColumnType] = {";": "answers;", "|": "answers|", ",": "answers,"}
# Text that is split as it was for a model of version 1 or 2, or a project of version 1.
EARLIER: dict[ColumnType, ColumnType] = {
    "word": "earlier word",
    "answers;": "earlier answers;",
    "answers|": "earlier answers|",
    "answers,": "earlier answers,",
}
Schema = Mapping[str, ColumnType]
Written = Literal["date", "period"]  # Words such as 2024-03-31, or such as 2024-03 and 2024 Q1.

MAX_COLUMNS = 20_000
MAX_CLASSES = 500

# Spellings of a missing number, in lower case. Among words they can be real values.
MISSING_WORDS = frozenset({"na", "n/a", "null", "nan", "none", "-", "#n/a"})


def base_type(held: ColumnType) -> BaseType:
    return "number" if held in ("number", "duration") else "date" if held == "date" else "word"
