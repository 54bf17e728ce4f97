"""The terms of a model: one for each column in use, but one for all columns of a pooled kind.

Shapes: K classes and n rows. Scores are natural logs.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nbviz.arrays import Floats, Ints
from nbviz.errors import InputError
from nbviz.likelihoods import KINDS
from nbviz.likelihoods.base import Factor, Likelihood, Random, Statistic
from nbviz.table.features import Features
from nbviz.table.kinds import IGNORE
from nbviz.wording import listed

_BLOCK_CELLS = 65_536  # Scores are summed in blocks that stay in the processor's cache.
_PACKED_COLUMNS = 1024


@dataclass(frozen=True)
class Term:
    """What tells one term from another: which columns, modelled how."""

    kind: str
    columns: tuple[str, ...]

    @property
    def likelihood(self) -> type[Likelihood[Any, Any]]:
        return KINDS[self.kind]

    @property
    def name(self) -> str:
        """What to call the term on a screen."""
        if len(self.columns) == 1:
            return self.columns[0]
        return f"{len(self.columns):,} {self.kind} columns"

    @property
    def counted(self) -> "Term":
        """Terms that agree on this have the same encoding and the same statistic."""
        kind = self.likelihood.counted_as
        return replace(self, kind=kind) if kind else self

    def count(self, rows: "Encoded", labels: Ints, classes: int) -> Statistic:
        if why := self.likelihood.refusal(rows[self]):
            raise InputError(f"{listed([self.name])} cannot be {self.kind}: {why}")
        statistic: Statistic = self.likelihood.count(rows[self], labels, classes)
        return statistic


def terms_of(kinds: Mapping[str, str]) -> list[Term]:
    """The terms that these kinds make, in the order of the columns."""
    groups: dict[tuple[str, str | None], list[str]] = {}
    for name, kind in kinds.items():
        if kind != IGNORE:
            groups.setdefault((kind, None if KINDS[kind].pooled else name), []).append(name)
    return [Term(kind, tuple(columns)) for (kind, _), columns in groups.items()]


class Encoded:
    """Rows in the form that each term takes them, encoded on first use.

    With `rows`, they are those rows of `source`, which is encoded just once for all its parts.
    """

    def __init__(self, source: "Features | Encoded", rows: Ints | None = None) -> None:
        self._source, self._rows = source, rows
        self._data: dict[Term, Any] = {}

    def __len__(self) -> int:
        return len(self._source if self._rows is None else self._rows)

    def __getitem__(self, term: Term) -> Any:
        if (key := term.counted) not in self._data:
            if isinstance(self._source, Features):
                whole = term.likelihood.encode(self._source, term.columns)
            else:
                whole = self._source[term]
            self._data[key] = whole if self._rows is None else whole[self._rows]
        return self._data[key]


@dataclass(frozen=True)
class FittedTerm:
    """A term with its estimate. What it adds to a log likelihood comes from here alone."""

    term: Term
    likelihood: Likelihood[Any, Any]

    def adjust(self, logs: Floats) -> Floats:
        """What a likelihood's logs, a row for each class, count for in the model."""
        return logs

    def contribution(self, data: Any) -> Floats:
        """(K, n), for rows as the term encodes them."""
        return self.likelihood.adjusted(data, self.adjust)

    def factors(self, row: Any) -> list[Factor]:
        """The factors of one row. Their logs sum to its contribution."""
        return self.likelihood.describe(row)

    def draws(self, row: Any, random: Random, draws: int) -> Iterator[Floats]:
        """For each of `factors`: its logs (K, draws), under parameters that the rows allow."""
        factors = self.factors(row)
        heard = not self.likelihood.constant and not all(factor.silent for factor in factors)
        drawn = iter(self.likelihood.draws(row, random, draws) if heard else ())
        for factor in factors:
            fixed = np.repeat(factor.log[:, None], draws, axis=1)
            yield fixed if factor.silent else next(drawn, fixed)

    @property
    def coefficients(self) -> tuple[list[str], Floats] | None:
        """If the term is linear in some inputs: their names, and what one of each adds (K, V)."""
        if table := self.likelihood.table:
            return table.values, self.adjust(table.logs)
        line = None if self.likelihood.constant else self.likelihood.line
        return None if line is None else (["if known", "each unit"], self.adjust(line))

    def sweep(self, smoothings: Sequence[float]) -> "FittedTerm":
        """The term at all L values of λ. Its contributions are (L × K, n)."""
        return replace(self, likelihood=self.likelihood.sweep(smoothings))


def sum_terms(parts: Sequence[FittedTerm], rows: Encoded, classes: int) -> Floats:
    """The log likelihood (K, n) of rows: the sum of these terms' contributions."""
    total, tables, curves = np.zeros((classes, len(rows))), [], []
    for part in parts:
        data = rows[part.term]
        if picking := part.likelihood.lookup(data):
            tables.append((part.adjust(picking[0]), picking[1]))
        elif part.likelihood.blockwise:
            curves.append((part, data))
        else:
            total += part.contribution(data)
    tables, size = list(_packed(tables, len(rows))), max(_BLOCK_CELLS // classes, 1024)
    for start in range(0, len(rows), size):
        block = slice(start, start + size)
        some = total[:, block]
        for table, codes in tables:
            some += table.take(codes[block], axis=1)
        for part, data in curves:
            some += part.contribution(data[block])
    return total


def _packed(lookups: list[tuple[Floats, Ints]], rows: int) -> Iterator[tuple[Floats, Ints]]:
    """Neighbouring small tables joined into one of their sums, so that one lookup does for all."""
    most = min(_PACKED_COLUMNS, rows // 8)
    while lookups:
        table, codes = lookups.pop()
        while lookups and table.shape[1] * lookups[-1][0].shape[1] <= most:
            other, other_codes = lookups.pop()
            size = other.shape[1]
            # With the zeros rolled to the front, -1 becomes 0. Negative codes count from the end.
            table = (table[:, :, None] + np.roll(other, 1, axis=1)[:, None, :]).reshape(
                len(table), -1
            )
            codes = codes.astype(np.int16) * np.int16(size) + (other_codes + 1).astype(np.int16)
        yield table, codes
