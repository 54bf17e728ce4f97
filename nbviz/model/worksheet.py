"""The arithmetic of one explanation as lines of text, a cell for each class."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from nbviz.arrays import Floats
from nbviz.likelihoods.base import Factor
from nbviz.model.posterior import conclude
from nbviz.wording import chance, counted, exact, from_log, number

if TYPE_CHECKING:
    from nbviz.model.explanation import Explanation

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


def worksheet(why: "Explanation", logs: bool = False, most: int = MAX_FACTORS) -> list[Line]:
    """Prior × each likelihood = product, ÷ evidence = posterior; or the same in natural logs.

    Beyond the `most` strongest factors, the others share a line, so the product still holds.
    """
    sheet, prior, likelihood = _Sheet(why, logs), why.fitted.log_prior, why.logs.sum(axis=0)
    lines = [Line("prior", "", "Prior", sheet.written(prior), why.prior_arithmetic)]
    lines += sheet.factors(most)
    if why.temperature == 1:
        lines += sheet.normalised(likelihood, "Product", "Posterior")
    else:
        heat, tempered = exact(why.temperature), likelihood / why.temperature
        how = f"their sum ÷ {heat}" if logs else f"their product ^ (1 / {heat})"
        lines += sheet.normalised(likelihood, "Product", "Posterior before the temperature")
        name = f"The likelihoods at temperature {heat}"
        lines.append(Line("step", "", name, sheet.written(tempered), note=how))
        lines.append(Line("factor", sheet.times, "Prior", sheet.written(prior)))
        lines += sheet.normalised(tempered, "Tempered product", "Posterior after the temperature")
    if why.expected_costs is not None:
        costs, note = tuple(map(number, why.expected_costs)), "the least one decides"
        lines.append(Line("step", "", "Expected cost of deciding so", costs, note=note))
    if why.log_coefficient:
        shared = sheet.written([why.log_coefficient])
        note = "the same for every class, so it cancels"
        lines.append(Line("aside", "", "Left out: the coefficient (Σx)! / Πx!", shared, note=note))
    return lines


def chances(log_posterior: Floats) -> list[str]:
    """Each class's posterior as text: 100% only if every other class is ruled out."""
    alone = np.count_nonzero(log_posterior > -np.inf) == 1
    return [chance(log, certain=bool(alone and log > -np.inf)) for log in log_posterior]


class _Sheet:
    def __init__(self, why: "Explanation", logs: bool) -> None:
        self.why, self.logs = why, logs
        self.times, self.over = ("+", "−") if logs else ("×", "÷")

    def written(self, logs: Iterable[float]) -> tuple[str, ...]:
        return tuple(_log(log) if self.logs else from_log(log) for log in logs)

    def factors(self, most: int) -> Iterator[Line]:
        why = self.why
        shown = np.ones(len(why.factors), dtype=bool)
        if len(shown) > most + 1:
            finite = np.maximum(why.logs, np.finfo(float).min / 2)
            silent = np.array([bool(factor.silent) for factor in why.factors])
            shown[np.argsort(silent - np.ptp(finite, axis=1), kind="stable")[most:]] = False
        yield from (self._factor(why.factors[at]) for at in np.flatnonzero(shown))
        if not shown.all():
            name = counted(int(np.count_nonzero(~shown)), "weaker factor") + " together"
            yield Line("factor", self.times, name, self.written(why.logs[~shown].sum(axis=0)))

    def _factor(self, factor: Factor) -> Line:
        name, cells = self.why.label(factor), self.written(factor.log)
        if factor.silent:
            return Line("silent", self.times, name, cells, note=f"{factor.silent}: no evidence")
        vetoes = tuple(np.flatnonzero(factor.log == -np.inf).tolist())
        note = "a density, which may exceed 1" if factor.density and factor.log.max() > 0 else ""
        return Line("factor", self.times, name, cells, factor.arithmetic, note, vetoes)

    def normalised(self, likelihood: Floats, product: str, posterior: str) -> Iterator[Line]:
        prior = self.why.fitted.log_prior
        verdict = conclude(prior, likelihood[:, None])
        joint, after = prior + likelihood, verdict.log_posterior[:, 0]
        total = self.written([np.logaddexp.reduce(joint)])
        of = "log of " if self.logs else ""
        yield Line("product", "=", product, self.written(joint), note="its log" if of else "")
        yield Line("evidence", self.over, "Evidence", total, note=f"{of}the sum of the products")
        note = "every class is ruled out, so the prior stands" if verdict.impossible[0] else ""
        # A percentage stops at 0.1%, so the number itself goes beneath it.
        precise = tuple(
            f"log {_log(log)}" if self.logs else from_log(log) if -np.inf < log < _TINY else ""
            for log in after
        )
        yield Line("posterior", "=", posterior, tuple(chances(after)), precise, note)


def _log(value: float) -> str:
    """With a fixed number of decimals, so that a column of them adds up by hand."""
    if not abs(value) < 1e9:
        return number(value)
    return f"{round(value, 3) + 0.0:,.3f}".replace("-", "−")
