"""What a column holds. A model keeps this, so that later files are read the same way."""

from collections.abc import Mapping
from typing import Literal

ColumnType = Literal["number", "word", "date"]
Schema = Mapping[str, ColumnType]

MAX_COLUMNS = 20_000
MAX_CLASSES = 500

# Spellings of a missing number, in lower case. Among words they can be real values.
MISSING_WORDS = frozenset({"na", "n/a", "null", "nan", "none", "-", "#n/a"})
