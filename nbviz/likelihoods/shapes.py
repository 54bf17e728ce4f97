"""Likelihoods that are not tables, as the few numbers from which another tool can work them out.

Arrays are by class, (K,), unless they say otherwise.
"""

from dataclasses import dataclass

from nbviz.arrays import Floats


@dataclass(frozen=True)
class Normal:
    """A bell curve over the values, or over their logs, where only values above 0 count."""

    mean: Floats
    sd: Floats
    of_logs: bool = False


@dataclass(frozen=True)
class Rate:
    """A Poisson distribution. Only whole numbers from 0 up count."""

    rate: Floats


@dataclass(frozen=True)
class Bumps:
    """A smooth curve with no short formula. It peaks only near these (V,) ascending values."""

    centres: Floats


Shape = Normal | Rate | Bumps
