"""Why one row gets its posterior: prior × each likelihood = product, ÷ evidence."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from nbviz import wording
from nbviz.arrays import Floats, Labels
from nbviz.errors import Note
from nbviz.likelihoods.base import MISSING, Factor
from nbviz.likelihoods.code import NO_AMOUNT
from nbviz.model.posterior import Verdict
from nbviz.model.scorer import Model
from nbviz.model.terms import Encoded, Term
from nbviz.model.worksheet import MAX_FACTORS, Line, Worksheet
from nbviz.table.classes import Classes
from nbviz.table.features import Features
from nbviz.table.names import spell

ABSENT = "not given"
_LONG_DECIMAL = re.compile(r"\d+\.\d{7,}")


@dataclass(frozen=True, repr=False)
class Explanation:
    """All logs are natural. Series and columns are by class.

    `log_prior + log_likelihood.sum() / temperature` is the log posterior, up to a constant.
    """

    model: Model
    features: Features  # The row, under the model's own names.
    row: Encoded
    factors: tuple[Factor, ...]
    terms: tuple[Term, ...]  # The one behind each factor.
    verdict: Verdict
    notes: tuple[Note, ...]
    english: Mapping[str, str] = field(default_factory=dict)  # Shown beside names that it holds.

    @property
    def classes(self) -> Labels:
        return self.model.statistics.classes

    @cached_property
    def log_prior(self) -> pd.Series:
        return self._by_class(self.model.log_prior, "log_prior")

    @cached_property
    def log_likelihood(self) -> pd.DataFrame:
        """A row for each feature, word or pair, after its cap and weight.

        A word is "column: word" where it could be mistaken.
        """
        bare = [
            factor.value if factor.is_word else factor.column + factor.suffix
            for factor in self.factors
        ]
        uses = Counter(bare)
        index = [
            f"{factor.column}: {name}" if factor.is_word and uses[name] > 1 else name
            for factor, name in zip(self.factors, bare, strict=True)
        ]
        return pd.DataFrame(self.logs, index=index, columns=self.classes)

    @cached_property
    def posterior(self) -> pd.Series:
        return self._by_class(self.verdict.posterior[:, 0], "posterior")

    @property
    def prediction(self) -> Any:
        return self.classes[self.decision]

    @property
    def temperature(self) -> float:
        return self.model.settings.temperature

    @property
    def decision(self) -> int:
        """The prediction's position among the classes."""
        return int(self.verdict.decision[0])

    @property
    def contrast(self) -> tuple[int, int]:
        """The decision, and its most probable rival."""
        likeliest_first = self.names.largest_first(self.verdict.log_posterior[:, 0])
        rivals = (at for at in likeliest_first if at != self.decision)
        return self.decision, next(rivals, self.decision)

    @cached_property
    def logs(self) -> Floats:
        """(factors, K)"""
        return np.reshape([factor.log for factor in self.factors], (-1, len(self.classes)))

    @cached_property
    def total(self) -> Floats:
        """(K,): the row's log likelihood."""
        return np.asarray(self.logs.sum(axis=0))

    @property
    def log_coefficient(self) -> float:
        """Of counts and text: the same for every class, so left out."""
        return sum(
            part.likelihood.log_coefficient(self.row[term])
            for term, part in self.model.terms.items()
        )

    @cached_property
    def cells(self) -> dict[str, Any]:
        """The row's value in each column in use."""
        row = self.features
        return {
            name: next(iter(row[name].values)) if name in row else None for name in self.model.used
        }

    def chances(self) -> list[str]:
        """Each class's posterior as text: 100% only if every other class is ruled out."""
        return self.verdict.chances()

    def called(self, name: str) -> str:
        """A class, a column or a value as it is shown."""
        return wording.in_english(name, self.english)

    @cached_property
    def names(self) -> Classes:
        """The classes as they are shown."""
        return self.model.names.renamed(self.called)

    def label(self, factor: Factor, *, brief: bool = False) -> str:
        """What a factor is called: island = Dream, or “free”, 2 times."""
        if factor.is_word:
            place = f" in {factor.column}" if self._several_texts else ""
            repeats = f", {wording.exact(factor.times)} times" if factor.times != 1 else ""
            return f"“{factor.value}”{place}{repeats}"
        value = _LONG_DECIMAL.sub(lambda long: wording.number(float(long[0]), 5), factor.value)
        within = f" ({factor.within})" if factor.within and not brief else ""
        column = " × ".join(map(self.called, factor.columns)) + factor.suffix
        return column + (f" = {self.called(value)}{within}" if value else "")

    @cached_property
    def _several_texts(self) -> bool:
        return len({factor.column for factor in self.factors if factor.is_word}) > 1

    def lines(self, most: int = MAX_FACTORS) -> list[Line]:
        """The rows of the table that leads from prior to posterior, as text."""
        sheet = Worksheet(self.model, self.factors, self.label, self.contrast)
        return sheet.lines(self.log_coefficient, most)

    def _table(self) -> pd.DataFrame:
        lines, classes = self.lines(), len(self.classes)
        rows = []
        for line in lines:
            worked = zip(line.cells, line.arithmetic or [""] * classes, strict=False)
            cells = [f"{cell}  [{how}]" if how else cell for cell, how in worked]
            rows.append(cells * (classes // len(cells)))  # A single cell serves every class.
        index = [
            f"{line.sign} {line.name}".strip() + (f" ({line.note})" if line.note else "")
            for line in lines
        ]
        return pd.DataFrame(rows, index, list(self.names)).iloc[:, list(self.names.order)]

    def __repr__(self) -> str:
        return str(self._table().to_string())

    def _repr_html_(self) -> str:
        # The class keeps a notebook from typesetting a name such as $a$.
        return str(self._table().to_html(classes="tex2jax_ignore mathjax_ignore"))

    def _by_class(self, values: Floats, name: str) -> pd.Series:
        return pd.Series(values, index=self.classes, name=name, copy=True)


def as_coded(factor: Factor, term: Term, features: Features, row: int = 0) -> Factor:
    """A factor that lacks an amount because the row has a code, and says so. Any other stays."""
    for name, codes in term.codes if factor.silent == MISSING else ():
        for code in (code for code in codes if features[name].holds(code)[row]):
            return replace(factor, value="" if term.is_pair else spell(code), silent=NO_AMOUNT)
    return factor


def explain(model: Model, row: Any) -> Explanation:
    features, notes = model.align(row if isinstance(row, Features) else Features.of_row(row))
    encoded = Encoded(features)
    factors, terms = [], []
    for term, part in model.terms.items():
        for factor in part.factors(encoded[term]):
            absent = factor.silent == MISSING and any(n not in features for n in factor.columns)
            factors.append(
                replace(factor, silent=ABSENT) if absent else as_coded(factor, term, features)
            )
            terms.append(term)
    total = sum((factor.log for factor in factors), np.zeros(len(model.names)))
    verdict = model.conclude(total[:, None])
    notes += model.mismatches(features, encoded, verdict)
    return Explanation(
        model, features, encoded, tuple(factors), tuple(terms), verdict, tuple(notes)
    )
