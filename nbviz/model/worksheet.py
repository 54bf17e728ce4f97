"""The arithmetic of one explanation as lines of text, a cell for each class."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from nbviz.arrays import Floats
from nbviz.likelihoods.base import Factor
from nbviz.likelihoods.smoothed import fraction
from nbviz.model.posterior import decide
from nbviz.model.scorer import Model
from nbviz.wording import counted, exact, from_log, multiplier, number, shortened, threshold_percent

MAX_FACTORS = 30
_TINY = math.log(0.001)


@dataclass(frozen=True)
class Line:
    role: str  # prior, factor, silent, product, evidence, posterior, step or aside
    sign: str  # What the line does to those above it.
    name: str
    cells: tuple[str, ...]  # One for each class, or a single one that they all share.
    arithmetic: tuple[str, ...] = ()  # For each cell, how it came about.
    note: str = ""
    vetoes: tuple[int, ...] = ()  # The classes that the line rules out.


class Worksheet:
    """Prior × each likelihood = product, ÷ evidence = posterior."""

    def __init__(
        self,
        model: Model,
        factors: Sequence[Factor],
        label: Callable[[Factor], str],
        contrast: tuple[int, int],
    ) -> None:
        self.contrast = contrast
        self.model = model
        self.factors = factors
        self.label = label
        self.factor_logs = np.reshape([factor.log for factor in factors], (-1, len(model.names)))

    def lines(self, shared: float, most: int = MAX_FACTORS) -> list[Line]:
        """Beyond the `most` strongest factors, the others share a line, so the product holds.

        `shared` is the log of a factor that all classes have.
        """
        model, settings = self.model, self.model.settings
        prior, likelihood = _written(model.log_prior), self.factor_logs.sum(axis=0)
        versus = " against ".join(shortened(model.names[at], 24) for at in self.contrast)
        adjusted = any(factor.raw is not None for factor in self.factors)
        note = f"× and ÷ below are for {versus}" if adjusted else ""
        lines = [Line("prior", "", "Prior", prior, prior_arithmetic(model), note)]
        lines += self._factors(most)
        if settings.temperature == 1:
            lines += self._normalised(likelihood, "Product", "Posterior")
        else:
            heat, tempered = exact(settings.temperature), settings.tempered(likelihood)
            how = f"their product ^ (1 / {heat})"
            lines += self._normalised(likelihood, "Product", "Posterior before the temperature")
            name = f"The likelihoods at temperature {heat}"
            lines.append(Line("step", "", name, _written(tempered), note=how))
            lines.append(Line("factor", "×", "Prior", prior))
            after = "Posterior after the temperature"
            lines += self._normalised(tempered, "Tempered product", after)
        if settings.costs:
            risks = model.conclude(likelihood[:, None]).posterior[:, 0] @ np.array(settings.costs)
            costs = tuple(map(number, risks))
            note = "" if settings.threshold else "the least one decides"
            lines.append(Line("step", "", "Expected cost of deciding so", costs, note=note))
        if settings.threshold:
            at, share = settings.threshold
            limits = tuple(threshold_percent(share) if k == at else "" for k in range(2))
            note = "this class is predicted from here up"
            lines.append(Line("step", "", "Threshold", limits, note=note))
        if shared:
            name = "Left out: the coefficient (Σx)! / Πx!"
            note = "the same for every class, so it cancels"
            lines.append(Line("aside", "", name, _written([shared]), note=note))
        return lines

    def _factors(self, most: int) -> Iterator[Line]:
        shown = np.ones(len(self.factors), dtype=bool)
        if len(shown) > most + 1:
            finite = np.maximum(self.factor_logs, np.finfo(float).min / 2)
            silent = np.array([bool(factor.silent) for factor in self.factors])
            shown[np.argsort(silent - np.ptp(finite, axis=1), kind="stable")[most:]] = False
        yield from (self._factor(self.factors[at]) for at in np.flatnonzero(shown).tolist())
        if not shown.all():
            name = counted(int(np.count_nonzero(~shown)), "weaker factor") + " together"
            yield Line("factor", "×", name, _written(self.factor_logs[~shown].sum(axis=0)))

    def _factor(self, factor: Factor) -> Line:
        name, cells = self.label(factor), _written(factor.log)
        if factor.silent:
            return Line("silent", "×", name, cells, note=f"{factor.silent}: no evidence")
        vetoes = tuple(np.flatnonzero(factor.log == -np.inf).tolist())
        note = "a density, which may exceed 1" if factor.density and factor.log.max() > 0 else ""
        if factor.raw is None:
            return Line("factor", "×", name, cells, factor.arithmetic, note, vetoes)
        note = discounted(factor, self.contrast)
        arithmetic = tuple(self._adjusted(factor, factor.raw))
        return Line("factor", "×", name, cells, arithmetic, note, vetoes)

    def _adjusted(self, factor: Factor, raw: Floats) -> Iterator[str]:
        """For each class: the estimate, and what the cap and the weight then do to it."""
        capped = raw if factor.capped is None else factor.capped
        for how, raw_log, capped_log in zip(factor.arithmetic, raw, capped, strict=True):
            estimate, lifted = _written([raw_log, capped_log])
            text = f"{how} → {estimate}"
            if capped_log > raw_log:
                text += f", capped to {lifted}"
            if factor.weight != 1:
                text += f", to the power {exact(factor.weight)}"
            yield text

    def _normalised(self, likelihood: Floats, product: str, posterior: str) -> Iterator[Line]:
        prior = self.model.log_prior
        verdict = decide(prior, likelihood[:, None])
        joint, after = prior + likelihood, verdict.log_posterior[:, 0]
        total = _written([np.logaddexp.reduce(joint)])
        yield Line("product", "=", product, _written(joint))
        yield Line("evidence", "÷", "Evidence", total, note="the sum of the products")
        note = "every class is ruled out, so the prior stands" if verdict.impossible[0] else ""
        # A percentage stops at 0.1%, so the number itself goes beneath it.
        precise = tuple(from_log(log) if -np.inf < log < _TINY else "" for log in after)
        yield Line("posterior", "=", posterior, tuple(verdict.chances()), precise, note)


def prior_arithmetic(model: Model, symbolic: bool = False) -> tuple[str, ...]:
    """For each class, the fraction behind its prior: if `symbolic`, with the letter λ."""
    counts, settings = model.statistics.class_counts, model.settings
    if settings.priors is not None or model.statistics.stated:
        return ("stated",) * len(counts)
    added = (None if symbolic else settings.smoothing) if settings.smooth_prior else 0
    known = int(np.count_nonzero(counts))
    return tuple(fraction(n, counts.sum(), known, added) if n else "no rows" for n in counts)


def discounted(factor: Factor, contrast: tuple[int, int]) -> str:
    """What a factor does to the odds of two classes: ×4.6 counted at 0.6 = ×2.5."""
    stages = (factor.raw, factor.capped, factor.log)
    raw, capped, counts = (
        "" if logs is None else multiplier(float(logs[contrast[0]]) - float(logs[contrast[1]]))
        for logs in stages
    )
    if capped and capped != raw:
        comma = "" if factor.weight == 1 else ","
        raw = f"{raw}, capped at {capped}{comma}"
    if factor.weight == 1:
        return raw or counts
    return f"{raw} counted at {number(factor.weight)} = {counts}"


def _written(logs: Iterable[float]) -> tuple[str, ...]:
    return tuple(map(from_log, logs))
