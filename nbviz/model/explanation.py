"""Why one row gets its posterior: prior × each likelihood = product, ÷ evidence."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from nbviz import wording
from nbviz.arrays import Floats, Labels
from nbviz.errors import Note
from nbviz.likelihoods.base import MISSING, Factor
from nbviz.likelihoods.smoothed import fraction
from nbviz.model.fitted import Fitted
from nbviz.model.posterior import Verdict
from nbviz.table.features import Features

ABSENT = "not given"


@dataclass(frozen=True, repr=False)
class Explanation:
    """All logs are natural. Series and columns are by class.

    `log_prior + log_likelihood.sum() / temperature` is the log posterior, up to a constant.
    """

    classes: Labels
    factors: tuple[Factor, ...]
    notes: tuple[Note, ...]
    log_coefficient: float  # Of counts and text: the same for every class, so left out.
    fitted: Fitted
    verdict: Verdict

    @cached_property
    def log_prior(self) -> pd.Series:
        return self._by_class(self.fitted.log_prior, "log_prior")

    @cached_property
    def log_likelihood(self) -> pd.DataFrame:
        """A row for each feature or word. A word is "column: word" where it could be mistaken."""
        bare = [factor.value if factor.is_word else factor.column for factor in self.factors]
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
        return self.fitted.settings.temperature

    @property
    def decision(self) -> int:
        """The prediction's position among the classes."""
        return int(self.verdict.decision[0])

    @cached_property
    def logs(self) -> Floats:
        """(factors, K)"""
        return np.reshape([factor.log for factor in self.factors], (-1, len(self.classes)))

    @property
    def prior_arithmetic(self) -> tuple[str, ...]:
        counts, settings = self.fitted.statistics.class_counts, self.fitted.settings
        if settings.priors is not None or self.fitted.statistics.stated:
            return ("stated",) * len(counts)
        added = settings.smoothing if settings.smooth_prior else 0
        known = int(np.count_nonzero(counts))
        return tuple(fraction(n, counts.sum(), known, added) if n else "no rows" for n in counts)

    def chances(self) -> list[str]:
        """Each class's posterior as text: 100% only if every other class is ruled out."""
        logs = self.verdict.log_posterior[:, 0]
        alone = np.count_nonzero(logs > -np.inf) == 1
        return [wording.chance(log, certain=bool(alone and log > -np.inf)) for log in logs]

    def _by_class(self, values: Floats, name: str) -> pd.Series:
        return pd.Series(values, index=self.classes, name=name, copy=True)


def explain(fitted: Fitted, row: Any) -> Explanation:
    features, notes = fitted.align(Features.of_row(row))
    scored = fitted.encode(features)
    factors = tuple(
        replace(factor, silent=ABSENT)
        if factor.silent == MISSING and factor.column not in features
        else factor
        for likelihood, data in scored
        for factor in likelihood.describe(data)
    )
    total = sum((factor.log for factor in factors), np.zeros(len(fitted.names)))
    verdict = fitted.conclude(total[:, None])
    notes += fitted.mismatches(features, scored, verdict)
    coefficient = sum(likelihood.log_coefficient(data) for likelihood, data in scored)
    return Explanation(
        fitted.statistics.classes, factors, tuple(notes), coefficient, fitted, verdict
    )
