"""Positive numbers with a long tail, as a bell curve on their logs."""

from dataclasses import replace

import numpy as np

from nbviz.arrays import Floats, Ints, Mask
from nbviz.likelihoods.base import Random, Span
from nbviz.likelihoods.gaussian import Gaussian, Moments
from nbviz.likelihoods.numeric import Restricted, present
from nbviz.likelihoods.shapes import Normal
from nbviz.wording import number


class Lognormal(Restricted[Moments], Gaussian):
    kind = "lognormal"
    stray = "not above 0"
    bell = line = None  # type: ignore[assignment]  # It is neither in the values themselves.

    @classmethod
    def strays(cls, data: Floats) -> Mask:
        return np.asarray(data <= 0)

    @classmethod
    def count(
        cls, data: Floats, labels: Ints, classes: int, weights: Floats | None = None
    ) -> Moments:
        """The moments of the logs, with the range of the values."""
        _, _, low, high = present(data, labels)
        return replace(super().count(np.log(data), labels, classes, weights), low=low, high=high)

    def log_density(self, values: Floats) -> Floats:
        logs = np.log(values)
        return np.asarray(super().log_density(logs) - logs)

    @property
    def shape(self) -> Normal:
        return replace(super().shape, of_logs=True)

    def span(self, column: str) -> Span:
        return replace(super().span(column), signed=False)

    def spread_out(self, deviates: Floats) -> Floats:
        return np.asarray(np.exp(super().spread_out(deviates).clip(-700, 700)))

    def draws(self, row: Floats, random: Random, draws: int) -> list[Floats]:
        return [logs - np.log(row[0]) for logs in super().draws(np.log(row), random, draws)]

    def summary(self) -> tuple[str, ...]:
        return tuple(
            f"median {self.written(np.exp(mean), 4)}, sd of logs {number(np.sqrt(variance))}"
            for mean, variance in zip(self.mean, self.variance, strict=True)
        )
