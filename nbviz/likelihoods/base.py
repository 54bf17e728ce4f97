"""The verbs that every kind of likelihood shares: encode, count, merge, estimate, score, describe.

Shapes: K classes, n rows, V values or words. Scores are natural logs, a row per class.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar

import numpy as np

from nbviz.arrays import Floats, Ints
from nbviz.errors import Note
from nbviz.table.features import Features

MISSING = "missing"
UNSEEN = "never seen in training"
CONSTANT = "constant in training"

Bins = int | str | tuple[float, ...]


@dataclass(frozen=True)
class Estimation:
    """The settings that turn one term's statistic into a likelihood."""

    smoothing: float = 1.0
    variance: str = "mle"
    variance_floor: float = 1e-9
    bins: Bins = 6
    stated: bool = False  # The statistic holds stated parameters, and no rows stand behind it.


@dataclass(frozen=True)
class Factor:
    """One feature's or one word's part in a row's likelihood."""

    column: str
    value: str  # The row's value as shown, or the word.
    log: Floats  # (K,), repeats included
    arithmetic: tuple[str, ...] = ()  # For each class, how the number came about.
    silent: str = ""  # Why the factor adds nothing, if it does not.
    is_word: bool = False
    times: float = 1.0  # How often the word or the counted thing occurs in the row.
    density: bool = False  # A density may exceed 1.
    within: str = ""  # What the value falls under, such as its bin.


class Statistic(Protocol):
    """What one pass over the rows leaves. Statistics of any two sets of rows merge."""

    def merge(self, other: Self) -> Self: ...

    def widen(self, positions: Ints, classes: int) -> Self:
        """The same statistic among more classes, its own being at `positions`."""
        ...

    def to_json(self) -> dict[str, Any]: ...

    @classmethod
    def from_json(cls, saved: Mapping[str, Any], classes: int) -> Self:
        """Raises KeyError, TypeError or ValueError if `saved` is not such a statistic."""
        ...


Data = TypeVar("Data")
Stat = TypeVar("Stat", bound=Statistic)


class Likelihood(ABC, Generic[Data, Stat]):
    """P(value | class) for one term: a column, or all the columns of a pooled kind.

    Creating an instance estimates it from a statistic. It is never changed afterwards.
    """

    kind: ClassVar[str]
    statistic_type: ClassVar[type[Statistic]]
    counted_as: ClassVar[str] = ""  # Another kind whose statistic this one shares.
    numeric: ClassVar[bool] = False  # Its columns must hold numbers.
    pooled: ClassVar[bool] = False  # All its columns form one term.
    smoothed: ClassVar[bool] = False  # λ changes it.
    blockwise: ClassVar[bool] = False  # `score` has no set-up cost, so it may get rows in blocks.

    def __init__(self, columns: Sequence[str], statistic: Stat, estimation: Estimation) -> None:
        self.columns = tuple(columns)
        self.statistic = statistic
        self.estimation = estimation

    @property
    def column(self) -> str:
        return self.columns[0]

    @classmethod
    @abstractmethod
    def encode(cls, features: Features, columns: Sequence[str]) -> Data:
        """The columns in the form that `count` and `score` take."""

    @classmethod
    @abstractmethod
    def count(cls, data: Data, labels: Ints, classes: int) -> Stat:
        """The statistic of rows whose classes are `labels` (n,)."""

    @property
    @abstractmethod
    def constant(self) -> bool:
        """Whether training saw at most one value, so that the term adds nothing."""

    @abstractmethod
    def score(self, data: Data) -> Floats:
        """Log likelihoods (K, n), with 0 where a value adds nothing."""

    @abstractmethod
    def describe(self, row: Data) -> list[Factor]:
        """The factors of one row. Their logs sum to its score."""

    @property
    @abstractmethod
    def parameters(self) -> int:
        """How many free numbers the estimate has."""

    def mismatches(self, data: Data) -> list[Note]:
        """What in these rows training never saw."""
        return []

    def log_coefficient(self, row: Data) -> float:
        """A factor of the row's likelihood that every class shares, and that scores leave out."""
        return 0.0

    def _silent(self, value: str, why: str, classes: int) -> Factor:
        return Factor(self.column, value, np.zeros(classes), silent=why)


def saved_array(saved: Any, shape: tuple[int, ...], *, signed: bool = False) -> Floats:
    """Numbers from a saved statistic, checked."""
    array = np.array(saved, dtype=np.float64)
    if array.shape != shape or not np.isfinite(array).all() or (not signed and (array < 0).any()):
        raise ValueError("a table has the wrong shape or an impossible number")
    return array


def widened(by_class: Floats, positions: Ints, classes: int) -> Floats:
    """An array with a row per class, among more classes. The new ones have zeros."""
    wide = np.zeros((classes, *by_class.shape[1:]))
    wide[positions] = by_class
    return wide
