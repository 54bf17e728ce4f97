"""The model, and the one scorer: every prediction, score and picture sums its terms.

Shapes: K classes and n rows. Scores are natural logs.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from nbviz.arrays import Floats, Labels
from nbviz.errors import Count, InputError, Note
from nbviz.likelihoods.base import Members
from nbviz.likelihoods.trimmed import require_kept
from nbviz.model.few_rows import FewRows, is_short
from nbviz.model.posterior import Verdict, conclude, conclude_each, log_prior
from nbviz.model.search import Search
from nbviz.model.settings import Settings
from nbviz.model.spec import Spec
from nbviz.model.statistics import Statistics
from nbviz.model.terms import Encoded, FittedTerm, Term, sum_terms
from nbviz.table.classes import Classes
from nbviz.table.date_parts import unread_dates, with_parts
from nbviz.table.features import Features
from nbviz.table.kinds import IGNORE
from nbviz.table.names import Vocabulary
from nbviz.table.scales import Scale
from nbviz.threads import each
from nbviz.wording import listed

_SWEEP_CELLS = 2_000_000  # Values of λ are scored together, as far as this many scores.


@dataclass(frozen=True)
class Model:
    """Statistics and settings together. Never changed once made, so visitors can share one."""

    statistics: Statistics
    settings: Settings
    terms: Mapping[Term, FittedTerm]
    notes: tuple[Note, ...] = ()
    tuned: Search | None = None
    named: frozenset[str] = frozenset()  # The columns whose kinds were given, and not guessed.

    @classmethod
    def of(
        cls, statistics: Statistics, settings: Settings, only: Iterable[Term] | None = None
    ) -> "Model":
        """With all the terms of the settings, or `only` some."""
        has_rows = statistics.class_counts > 0
        terms = {}
        for term in settings.terms if only is None else only:
            estimation = settings.estimation(term)
            if statistics.stated:
                estimation = replace(
                    estimation, smoothing=0, variance="mle", variance_floor=0, stated=True
                )
            if statistics.schema.get(term.columns[0]) == "duration":
                estimation = replace(estimation, duration=True)
            statistic = statistics.serving(term)
            require_kept(term.likelihood, term.columns[0], statistic, estimation)
            likelihood = term.likelihood(term.columns, statistic, estimation)
            terms[term] = FittedTerm(term, likelihood, has_rows, settings.weights, settings.cap)
        if only is None and not terms:
            raise InputError("Every column is switched off. Switch at least one back on.")
        return cls(statistics, settings, terms)

    @property
    def kinds(self) -> Mapping[str, str]:
        return self.settings.kinds

    @cached_property
    def spec(self) -> Spec:
        """What one would ask for to get this model. A kind that the family guessed is left open."""
        counted = self.statistics.kinds
        unnamed = (name for name in self.kinds if name not in self.named)
        guessed = [name for name in unnamed if self.kinds[name] == counted[name]]
        return self.settings.spec.with_kinds(dict.fromkeys(guessed))

    @cached_property
    def names(self) -> Classes:
        """The classes as words."""
        return self.statistics.names

    @cached_property
    def used(self) -> tuple[str, ...]:
        """The columns that are not ignored."""
        return tuple(name for name, kind in self.kinds.items() if kind != IGNORE)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """Those of the training table: all that have a kind, but for the parts of dates."""
        return tuple(name for name in self.kinds if name not in self.settings.date_parts)

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        """The columns that a table to score should have: `used`, with a date for its parts."""
        return tuple(dict.fromkeys(map(self.source, self.used)))

    def source(self, feature: str) -> str:
        """The column of a table that a feature is read from."""
        part = self.settings.date_parts.get(feature)
        return part.column if part else feature

    def members(self, column: str) -> Members | None:
        """The categories or bins of a column in use, and the cell in which each counts."""
        return self.touching[column][0].likelihood.members

    @property
    def positional(self) -> bool:
        """Whether its columns have only the names that an array's get."""
        return all(name == f"x{at}" for at, name in enumerate(self.columns))

    def is_duration(self, column: str) -> bool:
        return self.statistics.schema.get(column) == "duration"

    @cached_property
    def pairs(self) -> list[Term]:
        return [term for term in self.terms if term.is_pair]

    @cached_property
    def touching(self) -> dict[str, list[FittedTerm]]:
        """For each column in use: its own term, and then any other that reads it."""
        by_column: dict[str, list[FittedTerm]] = {name: [] for name in self.used}
        for term, part in self.terms.items():
            for name in term.columns:
                by_column[name].append(part)
        return by_column

    @cached_property
    def log_prior(self) -> Floats:
        settings = self.settings
        if self.statistics.stated:
            settings = settings.but(smooth_prior=False)
        return log_prior(self.statistics.class_counts, settings)

    def scale_of(self, column: str) -> Scale:
        """The order of a column's categories, pooled or not. Other kinds have none."""
        members = self.touching[column][0].likelihood.members
        if members is None or members.edges:
            return Scale()
        pools = self.settings.pools_of(column) or {}
        values = [value for value in members.values if value not in pools or value in pools[value]]
        return Scale.of(values, self.statistics.orders.get(column, ()))

    def names_for(self, features: Features) -> Sequence[str]:
        """Each of a table's columns under the model's name for it, if the model has one."""
        known, names = Vocabulary(self.kinds), list(features.names.names)
        if features.names.names == known.names:
            return names
        strange = len(names) == len(self.columns) and not any(n in features for n in known.names)
        if not features.named or (strange and self.positional):
            if len(names) != len(self.columns):
                raise InputError(
                    f"X has {len(names)} features, but NaiveBayes is expecting {len(self.columns)} "
                    "features as input. An array's columns are matched by position."
                )
            return self.columns
        # A column that has one of the model's names exactly cannot also stand in for another.
        lacking = Vocabulary(name for name in known.names if name not in features)
        places = features.names.match(lacking, among=known.locate(names) < 0)
        for name, at in zip(lacking.names, places, strict=True):
            if at >= 0:
                names[at] = name
        return names

    def align(self, features: Features) -> tuple[Features, list[Note]]:
        """The features under the model's own column names, and a note on those that are absent.

        Each date gets its parts. One that the table has already, as in a what-if, stays as it is.
        """
        names = self.names_for(features)
        features = features.renamed(names).typed(self.statistics.schema)
        features = with_parts(features, self.settings.date_parts.values())
        absent = list(dict.fromkeys(self.source(n) for n in self.used if n not in features))
        if names and not any(name in features for name in self.kinds):
            raise InputError(
                f"None of the model's columns is in this table. It needs {listed(self.inputs)}, "
                f"but found {listed(names)}."
            )
        message = f"Absent from the table, so left out: {listed(absent, 20)}."
        if spare := [n for n in names if n not in self.kinds and n != self.statistics.target]:
            close = [match for n in absent[:20] for match in get_close_matches(n, spare[:500], 1)]
            message += f" It has {listed(dict.fromkeys([*close, *spare]))}, unknown to the model."
        return features, [Note(None, message)] if absent else []

    def log_likelihood(self, rows: Encoded, only: Iterable[Term] | None = None) -> Floats:
        """(K, n): the sum of all the terms, or of `only` some."""
        parts = [self.terms[term] for term in (self.terms if only is None else only)]
        return sum_terms(parts, rows, len(self.log_prior))

    def conclude(self, log_likelihood: Floats, log_prior: Floats | None = None) -> Verdict:
        """Under the model's own prior, or another: (K,) or (K, n)."""
        prior = self.log_prior if log_prior is None else log_prior
        return conclude(prior, log_likelihood, self.settings)

    def verdict(self, rows: Encoded) -> Verdict:
        return self.conclude(self.log_likelihood(rows))

    def score(self, table: Any) -> tuple[Verdict, list[Note]]:
        """The verdict on every row of a table, and what in it did not match the training rows."""
        some = self._few_rows.sums(table, len(self.log_prior)) if is_short(table) else None
        logs, terms = some or (None, list(self.terms))
        if logs is not None and not terms and not (verdict := self.conclude(logs)).impossible.any():
            return verdict, []
        features, notes = self.align(Features.of(table))
        rows = Encoded(features)
        others = self.log_likelihood(rows, terms)
        verdict = self.conclude(others if logs is None else logs + others)
        return verdict, notes + self.mismatches(features, rows, verdict, terms)

    @cached_property
    def _few_rows(self) -> FewRows:
        return FewRows(self.terms, self.columns, self.statistics.schema)

    def along(self, column: str, values: Labels, row: Mapping[str, Any]) -> Floats:
        """(K, n): what the terms that a column touches add, as it takes each of these values.

        Its pairs take their other column from `row`, and add nothing if that lacks it.
        """
        single, *pairs = self.touching[column]
        if single.likelihood.text and not row:  # Words are scored alone, one at a time.
            pairs = []
        names = list({column, *(name for part in pairs for name in part.term.columns)})

        def cells(at: int) -> Labels:
            other = np.fromiter([row.get(names[at])], object, 1)
            return values if names[at] == column else other.repeat(len(values))

        rows = Features(names, pd.RangeIndex(len(values)), cells).typed(self.statistics.schema)
        # Of a pooled term, only this column's share is wanted.
        total = single.contribution(single.term.encode(rows, [column]))
        return sum((part.contribution(part.term.encode(rows)) for part in pairs), total)

    def along_smoothing(self, rows: Encoded, smoothings: Sequence[float]) -> Iterator[Verdict]:
        """The verdict at each λ."""
        classes, parts = len(self.log_prior), self.terms.values()
        moving = [part for part in parts if "smoothing" in part.likelihood.uses]
        fixed = sum_terms([p for p in parts if "smoothing" not in p.likelihood.uses], rows, classes)
        widest = max([classes * len(rows), *(part.likelihood.parameters for part in moving)])
        together = max(_SWEEP_CELLS // widest, 1)
        for start in range(0, len(smoothings), together):
            batch = smoothings[start : start + together]
            total = sum_terms([part.sweep(batch) for part in moving], rows, len(batch) * classes)
            total = total.reshape(len(batch), classes, -1)
            if len(moving) < len(parts):
                total += fixed
            counts = self.statistics.class_counts
            priors = [log_prior(counts, self.settings.but(smoothing=value)) for value in batch]
            yield from conclude_each(np.array(priors), total, self.settings)

    def mismatches(
        self, features: Features, rows: Encoded, verdict: Verdict, only: list[Term] | None = None
    ) -> list[Note]:
        notes = number_notes(self.settings, features, only)
        parts = [self.terms[term] for term in (self.terms if only is None else only)]
        by_term = each(lambda part: part.likelihood.mismatches(rows[part.term]), parts, len(rows))
        notes += [note for term_notes in by_term for note in term_notes]
        if impossible := int(np.count_nonzero(verdict.impossible)):
            template = (
                "Every class is ruled out in {count}, so the prior is given there. "
                "A smoothing λ above 0 avoids this."
            )
            notes.append(Count(template, "row", impossible).note(None))
        return notes


def number_notes(
    settings: Settings, features: Features, only: list[Term] | None = None
) -> list[Note]:
    """What the columns of aligned features lose in being taken as numbers or as dates."""
    if features.matrix is not None:
        return []
    terms = settings.terms if only is None else only
    numeric = (name for term in terms if term.likelihood.numeric for name in term.columns)
    notes = [note for name in numeric for note in features[name].number_notes]
    dates = (name for name in settings.dates if settings.kinds[name] == IGNORE)
    return notes + [note for name in dates for note in unread_dates(features[name])]
