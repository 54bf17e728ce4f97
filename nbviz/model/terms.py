"""The terms of a model: each column in use (or pooled kind), its codes, each pair and each gap.

Shapes: K classes and n rows. Scores are natural logs.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from operator import iadd
from typing import Any

import numpy as np

from nbviz.arrays import Floats, Ints, Mask
from nbviz.errors import InputError
from nbviz.likelihoods import KINDS
from nbviz.likelihoods.base import WEIGHTLESS, Factor, Likelihood, Random, Statistic
from nbviz.likelihoods.code import CODE, Code
from nbviz.likelihoods.gap import GAP, Gap
from nbviz.likelihoods.pair import Edges, Pair
from nbviz.table.features import Features
from nbviz.table.kinds import IGNORE
from nbviz.threads import each, in_blocks
from nbviz.wording import listed

_TALL = 16  # From so many classes, it is quicker to pick all of a row's scores in one piece.
_PACKED_COLUMNS, _TALL_PACKED_COLUMNS = 4096, 1024


@dataclass(frozen=True)
class Term:
    """What tells one term from another: which columns, modelled how."""

    kind: str
    columns: tuple[str, ...]
    edges: tuple[Edges, ...] = ()  # Only a pair has them: those of each side.
    codes: tuple[tuple[str, tuple[float, ...]], ...] = ()  # By column: numbers that are no amounts.

    @classmethod
    def of_codes(cls, column: str, codes: tuple[float, ...]) -> "Term":
        return cls(Code.kind, (column,), codes=((column, codes),))

    @classmethod
    def of_pair(cls, columns: Sequence[str], edges: Sequence[Edges] = (None, None)) -> "Term":
        return cls(Pair.kind, tuple(columns), tuple(edges))

    @property
    def is_pair(self) -> bool:
        return bool(self.edges)

    @property
    def is_gap(self) -> bool:
        return self.kind == Gap.kind

    @property
    def is_code(self) -> bool:
        return self.kind == Code.kind

    @property
    def is_feature(self) -> bool:
        """Whether it is a column's own term."""
        return not (self.is_pair or self.is_gap or self.is_code)

    def codes_of(self, column: str) -> tuple[float, ...]:
        return dict(self.codes).get(column, ())

    def leaving_out(self, codes: Mapping[str, tuple[float, ...]]) -> "Term":
        """The same term, without these codes in the columns that it takes as amounts."""
        if not codes or self.is_code:
            return self
        amounts = self.edges or [self.likelihood.numeric] * len(self.columns)
        names = (name for name, amount in zip(self.columns, amounts, strict=True) if amount)
        return replace(self, codes=tuple((name, codes[name]) for name in names if name in codes))

    @property
    def with_its_codes(self) -> list["Term"]:
        """A column's own term, and then the one for the codes that it leaves out."""
        return [self, *(Term.of_codes(*coded) for coded in self.codes if self.is_feature)]

    @property
    def key(self) -> Any:
        """Under which `weights` has its weight: for a pooled term, that of its first column.

        A column's codes have the column's.
        """
        if self.is_pair:
            return self.columns
        return self.columns[0] + GAP if self.is_gap else self.columns[0]

    @property
    def identity(self) -> Any:
        """Its key, by which a pair is the same whichever of its columns comes first."""
        if self.is_code:
            return self.name
        return frozenset(self.columns) if self.is_pair else self.key

    @property
    def likelihood(self) -> type[Likelihood[Any, Any]]:
        if self.is_pair:
            return Pair
        if self.is_code:
            return Code
        return Gap if self.is_gap else KINDS[self.kind]

    @property
    def name(self) -> str:
        """What to call the term on a screen."""
        if self.is_gap:
            return self.columns[0] + GAP
        if self.is_code:
            return self.columns[0] + CODE
        if len(self.columns) == 1 or self.is_pair:
            return " × ".join(self.columns)
        return f"{len(self.columns):,} {self.kind} columns"

    @property
    def counted(self) -> "Term":
        """Terms that agree on this have the same encoding and the same statistic."""
        kind = self.likelihood.counted_as
        return replace(self, kind=kind) if kind else self

    def encode(self, features: Features, only: Sequence[str] = ()) -> Any:
        """A pooled term can encode `only` some of its columns."""
        if self.is_code:
            return Code.encode(features, self.columns, self.codes_of(self.columns[0]))
        features = features.without_codes(dict(self.codes))
        if self.is_pair:
            return Pair.encode(features, self.columns, self.edges)
        return self.likelihood.encode(features, only or self.columns)

    def count(
        self, rows: "Encoded", labels: Ints, classes: int, weights: Floats | None = None
    ) -> Statistic:
        if why := self.likelihood.refusal(rows[self]):
            what = f"a {self.kind}" if self.is_pair else self.kind
            raise InputError(f"{listed([self.name])} cannot be {what}: {why}")
        statistic: Statistic = self.likelihood.count(rows[self], labels, classes, weights)
        return statistic


def terms_of(
    kinds: Mapping[str, str], codes: Mapping[str, tuple[float, ...]] | None = None
) -> list[Term]:
    """The columns' own terms under these kinds, in the order of the columns."""
    groups: dict[tuple[str, str | None], list[str]] = {}
    for name, kind in kinds.items():
        if kind != IGNORE:
            groups.setdefault((kind, None if KINDS[kind].pooled else name), []).append(name)
    terms = (Term(kind, tuple(columns)) for (kind, _), columns in groups.items())
    return [term.leaving_out(codes or {}) for term in terms]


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
            source = self._source
            whole = term.encode(source) if isinstance(source, Features) else source[term]
            self._data[key] = whole if self._rows is None else whole[self._rows]
        return self._data[key]


@dataclass(frozen=True)
class FittedTerm:
    """A term with its estimate. What it adds to a log likelihood comes from here alone."""

    term: Term
    likelihood: Likelihood[Any, Any]
    has_rows: Mask  # (K,)
    weights: Mapping[Any, float]  # Those that are not 1, by column or by pair of columns.
    cap: float | None

    def weight(self, column: str = "") -> float:
        """Each column of a pooled term has its own. Any other term has one."""
        return self.weights.get(column if column and self.likelihood.pooled else self.term.key, 1.0)

    def capped(self, logs: Floats) -> Floats:
        """Logs (K, m) or (L × K, m), under the cap."""
        if self.cap is None:
            return logs
        classes = len(self.has_rows)
        by_class = logs.reshape(len(logs) // classes, classes, -1).swapaxes(0, 1)
        lifted = capped(by_class, self.cap, self.has_rows[:, None, None])
        return lifted.swapaxes(0, 1).reshape(logs.shape)

    def adjust(self, logs: Floats, names: Sequence[str] = ()) -> Floats:
        """Logs as they count: capped, then weighted. A pooled term needs their columns' `names`."""
        logs = self.capped(logs)
        if not self.weights:
            return logs
        weight = np.array([*map(self.weight, names)] if self.likelihood.pooled else self.weight())
        return np.asarray((logs if weight.all() else np.where(weight > 0, logs, 0)) * weight)

    def contribution(self, data: Any) -> Floats:
        """(K, n), for rows as the term encodes them."""
        names = data.vocabulary.names if self.likelihood.pooled else ()
        return self.likelihood.adjusted(data, partial(self.adjust, names=names))

    def factors(self, row: Any) -> list[Factor]:
        """The factors of one row. Their logs sum to its contribution."""
        return list(map(self._counted, self.likelihood.describe(row)))

    def _counted(self, factor: Factor) -> Factor:
        weight, once = self.weight(factor.column), factor.log / factor.times
        if factor.silent or (weight == 1 and self.cap is None):
            return factor
        if not weight:
            return replace(factor, log=np.zeros(len(once)), weight=0.0, silent=WEIGHTLESS)
        lifted = self.capped(once[:, None])[:, 0]
        capped = lifted * factor.times if (lifted > once)[self.has_rows].any() else None
        log = lifted * factor.times * weight
        changed = weight != 1 or capped is not None
        return replace(
            factor, log=log, weight=weight, raw=factor.log if changed else None, capped=capped
        )

    def draws(self, row: Any, random: Random, draws: int) -> Iterator[Floats]:
        """For each of `factors`: its logs (K, draws), under parameters that the rows allow."""
        factors = self.likelihood.describe(row)
        contributes = not self.likelihood.constant and not all(factor.silent for factor in factors)
        drawn = iter(self.likelihood.draws(row, random, draws) if contributes else ())
        for factor in factors:
            fixed = np.repeat(factor.log[:, None], draws, axis=1)
            logs = fixed if factor.silent else next(drawn, fixed)
            yield self.adjust(logs / factor.times, [factor.column]) * factor.times

    @property
    def coefficients(self) -> tuple[list[str], Floats] | None:
        """If the term is linear in some inputs: their names, and what one of each adds (K, V)."""
        if table := self.likelihood.table:
            return table.values, self.adjust(table.logs, table.values)
        line = None if self.likelihood.constant or self.cap else self.likelihood.line
        return None if line is None else (["if known", "each unit"], self.adjust(line))

    def sweep(self, smoothings: Sequence[float]) -> "FittedTerm":
        """The term at all L values of λ. Its contributions are (L × K, n)."""
        return replace(self, likelihood=self.likelihood.sweep(smoothings))


def capped(logs: Floats, cap: float | None, has_rows: Mask) -> Floats:
    """Each class's logs, on the first axis, raised to within the cap of the likeliest with rows."""
    best = (logs if has_rows.all() else np.where(has_rows, logs, -np.inf)).max(axis=0)
    best -= np.log(cap or np.inf)
    return np.asarray(np.maximum(logs, best))


def sum_terms(parts: Sequence[FittedTerm], rows: Encoded, classes: int) -> Floats:
    """The log likelihood (K, n) of rows: the sum of these terms' contributions."""
    total = np.zeros((classes, len(rows)))
    tables, curves = [], []
    parts = [part for part in parts if part.weight() or part.likelihood.pooled]

    def prepare(part: FittedTerm) -> tuple[Any, tuple[Floats, Ints] | None]:
        return rows[part.term], part.likelihood.lookup(rows[part.term])

    for part, (data, picking) in zip(parts, each(prepare, parts, len(rows)), strict=True):
        if picking:
            tables.append((np.ascontiguousarray(part.adjust(picking[0]).T), picking[1]))
        elif part.likelihood.blockwise:
            curves.append((part, data))
        else:
            total += part.contribution(data)
    tall = classes >= _TALL and bool(tables)
    widest = min(_TALL_PACKED_COLUMNS if tall else _PACKED_COLUMNS, len(rows) // 8)
    tables = list(_packed(tables, widest))
    if not tall:
        tables = [(np.ascontiguousarray(table.T), codes) for table, codes in tables]

    def add(block: slice) -> None:
        scores = total[:, block]
        if tall:
            scores += reduce(iadd, (table.take(codes[block], axis=0) for table, codes in tables)).T
        else:
            for table, codes in tables:
                scores += table.take(codes[block], axis=1)
        for part, data in curves:
            scores += part.contribution(data[block])

    in_blocks(add, len(rows), classes * (3 if tall else 1))  # Then it has two arrays more.
    return total


def _packed(lookups: list[tuple[Floats, Ints]], most: int) -> Iterator[tuple[Floats, Ints]]:
    """Neighbouring small tables (V, K) joined into one of their sums, for a single lookup."""
    while lookups:
        table, codes = lookups.pop()
        while lookups and len(table) * len(lookups[-1][0]) <= most:
            other, other_codes = lookups.pop()
            size = len(other)
            # With the zeros rolled to the front, -1 becomes 0. Negative codes count from the end.
            table = (table[:, None] + other[np.arange(size) - 1]).reshape(-1, table.shape[1])
            codes = codes.astype(np.int16) * np.int16(size) + (other_codes + 1).astype(np.int16)
        yield table, codes
