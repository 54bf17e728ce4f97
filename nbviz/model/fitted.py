"""Statistics and settings together: everything that scoring a row needs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from nbviz.arrays import Floats
from nbviz.errors import Count, InputError, Note
from nbviz.likelihoods.base import Estimation, Likelihood
from nbviz.model.posterior import Scored, Verdict, conclude, log_prior, sum_terms
from nbviz.model.settings import Settings
from nbviz.model.statistics import Statistics
from nbviz.model.terms import Term
from nbviz.table.features import Features
from nbviz.table.kinds import IGNORE
from nbviz.table.names import Vocabulary
from nbviz.wording import listed


@dataclass(frozen=True)
class Fitted:
    """Never changed once made, so visitors of the dashboard can share one."""

    statistics: Statistics
    settings: Settings
    kinds: Mapping[str, str]
    likelihoods: Mapping[Term, Likelihood[Any, Any]]

    @classmethod
    def of(cls, statistics: Statistics, settings: Settings, kinds: Mapping[str, str]) -> "Fitted":
        stated = Estimation(smoothing=0, variance_floor=0, stated=True)
        likelihoods = {
            term: term.likelihood(
                term.columns, statistic, stated if statistics.stated else settings.estimation(term)
            )
            for term, statistic in statistics.serving(kinds).items()
        }
        if not likelihoods:
            raise InputError("Every column is switched off. Switch at least one back on.")
        return cls(statistics, settings, kinds, likelihoods)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The classes as words."""
        return self.statistics.names

    @cached_property
    def used(self) -> tuple[str, ...]:
        """The columns that are not ignored."""
        return tuple(name for name, kind in self.kinds.items() if kind != IGNORE)

    @cached_property
    def log_prior(self) -> Floats:
        settings = self.settings
        if self.statistics.stated:
            settings = replace(settings, smooth_prior=False)
        return log_prior(self.statistics.class_counts, settings)

    def align(self, features: Features) -> tuple[Features, list[Note]]:
        """The features under the model's own column names, and a note on those that are absent."""
        own = Vocabulary(self.kinds)
        if not features.named:
            if len(features.names) != len(own):
                raise InputError(
                    f"X has {len(features.names)} features, but NaiveBayes is expecting {len(own)} "
                    "features as input. An array's columns are matched by position."
                )
            return features.renamed(own.names), []
        # A column that has one of the model's names exactly cannot also stand in for another.
        lacking = Vocabulary(name for name in own.names if name not in features)
        names = list(features.names.names)
        found = features.names.match(lacking, among=own.locate(names) < 0)
        for name, at in zip(lacking.names, found, strict=True):
            if at >= 0:
                names[at] = name
        features = features.renamed(names)
        absent = [name for name in self.used if name not in features]
        if len(absent) == len(self.used) and names and not any(n in features for n in own.names):
            raise InputError(
                f"None of the model's columns is in this table. It needs {listed(self.used)}, "
                f"but found {listed(names)}."
            )
        notes = [Note(None, f"Absent from the table, so left out: {listed(absent, 20)}.")]
        return features, notes if absent else []

    def encode(self, features: Features) -> list[Scored]:
        """Each likelihood with its columns of aligned features."""
        return [(part, term.encode(features)) for term, part in self.likelihoods.items()]

    def log_likelihood(self, features: Features) -> Floats:
        """(K, n), for aligned features."""
        return sum_terms(self.encode(features), len(self.names), len(features))

    def conclude(self, log_likelihood: Floats) -> Verdict:
        settings = self.settings
        return conclude(self.log_prior, log_likelihood, settings.temperature, settings.costs)

    def score(self, table: Any) -> tuple[Verdict, list[Note]]:
        """The verdict on every row of a table, and what in it did not match the training rows."""
        features, notes = self.align(Features.of(table))
        scored = self.encode(features)
        verdict = self.conclude(sum_terms(scored, len(self.names), len(features)))
        return verdict, notes + self.mismatches(features, scored, verdict)

    def mismatches(self, features: Features, scored: list[Scored], verdict: Verdict) -> list[Note]:
        notes = self.number_notes(features)
        notes += [note for likelihood, data in scored for note in likelihood.mismatches(data)]
        if impossible := int(np.count_nonzero(verdict.impossible)):
            template = (
                "Every class is ruled out in {count}, so the prior is given there. "
                "A smoothing λ above 0 avoids this."
            )
            notes.append(Count(template, "row", impossible).note(None))
        return notes

    def number_notes(self, features: Features) -> list[Note]:
        """What the numeric columns of aligned features lose in being taken as numbers."""
        numeric = (
            name for part in self.likelihoods.values() if part.numeric for name in part.columns
        )
        if features.matrix is not None:
            return []
        return [note for name in numeric for note in features[name].number_notes]
