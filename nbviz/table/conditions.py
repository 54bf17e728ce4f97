"""Conditions on rows, such as "age >= 18". They are parsed, and never run as code."""

import csv
import io
import operator
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from nbviz.arrays import Floats, Mask
from nbviz.errors import InputError
from nbviz.table.columns import Column
from nbviz.table.features import Features
from nbviz.table.names import Vocabulary, loosely
from nbviz.table.typed import percent_among, typed_number
from nbviz.wording import listed, suggestion

ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
GAPS = ("is missing", "is present")
OPERATORS = ("=", "!=", *ORDERS, "in", "not in", "contains", *GAPS)

_ALIASES = {"==": "=", "≠": "!=", "<>": "!=", "≤": "<=", "≥": ">="}
_OPERATOR = re.compile(
    r"\s*(<=|>=|==|!=|<>|[=<>≠≤≥])\s*|\s+(not in|in|contains|is missing$|is present$)(?:\s+|$)",
    re.IGNORECASE,
)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")


@dataclass(frozen=True)
class Condition:
    """A missing value fails every condition but "is missing", "!=" and "not in"."""

    column: str
    operator: str
    values: tuple[str, ...] = ()

    @classmethod
    def parse(cls, text: str, columns: Iterable[str]) -> "Condition":
        """Names and values may hold operators too, so it splits where a column's name ends."""
        names, text = Vocabulary(columns), text.strip()
        marks = list(_OPERATOR.finditer(text))
        if not marks:
            raise InputError(
                f"{listed([text])} is not a condition. Write a column, an operator and a value, "
                f"such as age >= 18. The operators are {', '.join(OPERATORS)}."
            )
        for mark in reversed(marks):
            name = text[: mark.start()]
            if (at := names.match(Vocabulary([name, _unquoted(name)])).max()) >= 0:
                sign, rest = (mark[1] or mark[2]).lower(), text[mark.end() :]
                if not rest and sign not in GAPS:
                    raise InputError(f"The condition {listed([text])} lacks a value.")
                if sign in GAPS:
                    return cls(names.names[at], sign)
                values = split_list(rest) if sign.endswith("in") else (_unquoted(rest),)
                return cls(names.names[at], _ALIASES.get(sign, sign), values)
        name = text[: marks[0].start()]
        raise InputError(f"There is no column {listed([name])}. {suggestion(name, names.names)}")

    def __str__(self) -> str:
        """As `parse` takes it."""
        if self.operator.endswith("in"):
            return f"{self.column} {self.operator} {join_list(self.values)}"
        values = (f'"{text}"' if text != _unquoted(text.strip()) else text for text in self.values)
        return " ".join([self.column, self.operator, *values])

    def holds(self, features: Features) -> Mask:
        column = features[self.column]
        if self.operator in GAPS:
            return np.asarray(column.missing == (self.operator == GAPS[0]))
        if self.operator in ORDERS:
            if column.type == "word" and np.isnan(column.numbers).all():
                raise InputError(f"{listed([self.column])} holds words, so use =, != or in.")
            return np.asarray(ORDERS[self.operator](column.numbers, self.numbers(column)[0]))
        if self.is_numeric(column):
            matching = np.isin(column.numbers, self.numbers(column))
        else:
            matching = np.isin(column.codes.codes, self.matches(column.codes.vocabulary))
        return np.asarray(matching != (self.operator in ("!=", "not in")))

    def matches(self, names: Vocabulary) -> list[int]:
        """The positions of the words that the values stand for."""
        if self.operator == "contains":
            wanted = loosely(self.values[0])
            return [at for at, name in enumerate(names.names) if wanted in loosely(name)]
        return [at for at in names.match(Vocabulary(self.values)).tolist() if at >= 0]

    def numbers(self, column: Column) -> Floats:
        """The values as the column holds them: dates and durations in days."""
        plain = (_THOUSANDS.sub("", value).replace("−", "-") for value in self.values)
        numbers = np.array([Column("", np.array([text], object)).numbers[0] for text in plain])
        if np.isnan(numbers).any():
            raise self.mismatch(column)
        return numbers

    def is_numeric(self, column: Column) -> bool:
        """Whether its values are compared with the column's `numbers`, and not with its words."""
        return self.operator in ORDERS or (column.type != "word" and self.operator != "contains")

    def mismatch(self, column: Column) -> InputError:
        held = "dates, such as 2024-03-31" if _is_dated(column) else "numbers"
        return InputError(
            f"{listed([self.column])} holds {held}, but it is compared with "
            f"{listed(self.values)}.{_advice_on_and(self.values[0])}"
        )


def typed_condition(text: str, table: pd.DataFrame | Features, decimal: str) -> str:
    """With its numbers read as the file's are, and written so that no file can change them."""
    features = Features.of(table)
    condition = Condition.parse(text, features.names.names)
    column = features[condition.column]
    if not condition.is_numeric(column):
        return text
    # A year would count as so many days since 1970.
    if _is_dated(column) and np.isnan(Column("", np.array(condition.values, object)).days).any():
        raise condition.mismatch(column)
    if column.type != "number" or column.is_duration:
        return text
    known = column.numbers[~np.isnan(column.numbers)]
    percent = percent_among(known.min(initial=0), known.max(initial=0))
    try:
        numbers = [typed_number(value, decimal, percent) for value in condition.values]
    except InputError as problem:
        advice = _advice_on_and(condition.values[0])
        message = f"{listed([condition.column])} holds numbers. {problem.message}{advice}"
        raise InputError(message) from problem
    plain = tuple(repr(number).removesuffix(".0") for number in numbers)
    return text if plain == condition.values else str(replace(condition, values=plain))


def rows_where(conditions: Iterable[str], table: pd.DataFrame | Features) -> Mask:
    """The rows for which all of these hold."""
    features = Features.of(table)
    kept = np.ones(len(features), dtype=bool)
    for text in conditions:
        kept &= Condition.parse(text, features.names.names).holds(features)
    return kept


def split_list(text: str) -> tuple[str, ...]:
    """Values between commas. One that holds a comma stands in quotation marks."""
    cells = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    return tuple(cell.strip() for cell in cells if cell.strip())


def join_list(values: Iterable[str]) -> str:
    csv.writer(line := io.StringIO(), lineterminator="").writerow(values)
    return line.getvalue()


def _is_dated(column: Column) -> bool:
    return column.type == "date" or column.written is not None


def _advice_on_and(value: str) -> str:
    """For a value such as "18 and age < 65", which holds a second condition."""
    return " Give each condition on its own." if " and " in value else ""


def _unquoted(text: str) -> str:
    quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "\"'`"
    return text[1:-1] if quoted else text
