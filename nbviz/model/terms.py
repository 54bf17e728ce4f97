"""The terms of a model: one for each column in use, but one for all columns of a pooled kind."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from nbviz.likelihoods import KINDS
from nbviz.likelihoods.base import Likelihood
from nbviz.table.features import Features
from nbviz.table.kinds import IGNORE

KIND_NAMES = (*KINDS, IGNORE)


@dataclass(frozen=True)
class Term:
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
    def counting(self) -> str:
        """Terms that agree on this and on their columns have the same statistic."""
        return self.likelihood.counted_as or self.kind

    def encode(self, features: Features) -> Any:
        return self.likelihood.encode(features, self.columns)


def terms_of(kinds: Mapping[str, str]) -> list[Term]:
    """The terms that these kinds make, in the order of the columns."""
    groups: dict[tuple[str, str | None], list[str]] = {}
    for name, kind in kinds.items():
        if kind != IGNORE:
            groups.setdefault((kind, None if KINDS[kind].pooled else name), []).append(name)
    return [Term(kind, tuple(columns)) for (kind, _), columns in groups.items()]
