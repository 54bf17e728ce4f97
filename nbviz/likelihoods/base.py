"""The verbs that every kind of likelihood shares: encode, count, estimate, score and describe.

The rest of nbviz knows a kind by these verbs and flags alone, and never by its class.
Shapes: K classes, n rows, V values or words. Scores are natural logs, a row per class.
"""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Generic, Literal, Protocol, Self, TypeVar

import numpy as np

from nbviz.arrays import Floats, Ints
from nbviz.errors import Note
from nbviz.likelihoods.pooling import Pooling, Pools
from nbviz.likelihoods.shapes import Shape
from nbviz.table.features import Features
from nbviz.table.names import Vocabulary

MISSING = "missing"
UNSEEN = "never seen in training"
CONSTANT = "constant in training"
WEIGHTLESS = "its weight is 0"

DEFAULT_BINS = 6
Bins = int | Literal["supervised"] | tuple[float, ...]
Random = np.random.Generator


@dataclass(frozen=True)
class Estimation:
    """The settings that turn one term's statistic into a likelihood."""

    smoothing: float = 1.0
    variance: str = "mle"
    variance_floor: float = 1e-9
    bins: Bins = DEFAULT_BINS
    pools: tuple[Pools | None, Pools | None] = (None, None)  # Of its column, or of a pair's two.
    min_rows: int = 0  # Categories with fewer rows count as one.
    rising: int | None = None  # The class whose share must never fall as the value rises.
    stated: bool = False  # The statistic holds stated parameters, and no rows stand behind it.
    duration: bool = False  # The numbers are days, and are shown as 12:05:30.
    symbolic: bool = False  # Arithmetic is written with the letter λ, and so holds at any value.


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
    pair: tuple[str, ...] = ()  # The two columns, if `column` names a pair.
    suffix: str = ""  # After the column's name, if the factor is not about its value.
    # `log` is the likelihood's own, then capped, then times the weight.
    weight: float = 1.0
    raw: Floats | None = None  # The likelihood's own, if the cap or the weight changed it.
    capped: Floats | None = None  # After the cap, if that changed it.

    @property
    def columns(self) -> tuple[str, ...]:
        return self.pair or (self.column,)


@dataclass(frozen=True)
class ValueTable:
    """The cells that training saw: values, pools or steps. `counts` and `logs` are (K, V)."""

    values: list[str]
    counts: Floats
    logs: Floats

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.values)


@dataclass(frozen=True)
class Members:
    """The M categories or bins that make up a table's cells, each with its own counts (K, M)."""

    values: list[str]
    counts: Floats
    cells: Ints  # Each one's place in the table. A bin that is no evidence has -1.
    edges: tuple[float, ...] | None = None  # Of bins: the M − 1 between them.
    other: int | None = None  # The place in the table of any other category, if it has one.


@dataclass(frozen=True)
class Span:
    """The numbers that a column can take."""

    low: float  # The least and the greatest of training: ∞ and −∞ if it saw none.
    high: float
    whole: bool = False
    signed: bool = True
    edges: Sequence[float] = field(default=(), compare=False)  # Where the likelihood jumps.


@dataclass(frozen=True)
class Bell:
    """For each class (K,): its normal curve, its rows, and its standard deviation with no floor."""

    mean: Floats
    sd: Floats
    count: Floats
    unfloored_sd: Floats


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
    uses: ClassVar[tuple[str, ...]] = ()  # The settings that change it: smoothing, variance, bins.
    numeric: ClassVar[bool] = False  # Its columns must hold numbers.
    density: ClassVar[bool] = False  # It is a curve over all numbers, and may exceed 1.
    bag: ClassVar[bool] = False  # A row is many draws, and each word or count is a factor.
    text: ClassVar[bool] = False  # Its column is read as words.
    phrases: ClassVar[bool] = False  # And as their pairs of neighbours, each once in a row.
    pooled: ClassVar[bool] = False  # All its columns form one term.
    blockwise: ClassVar[bool] = False  # Scoring has no set-up cost, so it may get rows in blocks.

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
        """The columns in the form that `count` and `log_probability` take."""

    @classmethod
    @abstractmethod
    def count(cls, data: Data, labels: Ints, classes: int, weights: Floats | None = None) -> Stat:
        """The statistic of rows whose classes are `labels` (n,), each counted `weights` times."""

    @property
    @abstractmethod
    def constant(self) -> bool:
        """Whether training saw at most one value, so that the term adds nothing."""

    @abstractmethod
    def log_probability(self, data: Data) -> Floats:
        """Log likelihoods (K, n), with 0 where a value adds nothing."""

    @abstractmethod
    def describe(self, row: Data) -> list[Factor]:
        """The factors of one row. Their logs sum to its score."""

    @property
    @abstractmethod
    def parameters(self) -> int:
        """How many free numbers the estimate has."""

    @abstractmethod
    def draws(self, row: Data, random: Random, draws: int) -> list[Floats]:
        """For each factor that is not silent: its logs (K, draws), under plausible parameters."""

    @abstractmethod
    def outcomes(self, prior: Floats, per_class: int, rows: float) -> tuple[Floats, Floats]:
        """Values that stand for all that may be seen: their logs (K, m), and weights (m,).

        Where they cannot all be listed, each class has `per_class`. Training had `rows` rows.
        """

    @abstractmethod
    def rows_behind(self, rows: Data, row: Data, factor: Factor) -> Ints:
        """The positions of those `rows` that one of a row's factors rests on."""

    @classmethod
    def refusal(cls, data: Data) -> str:
        """Why these training rows cannot be of this kind, if they cannot."""
        return ""

    def adjusted(self, data: Data, adjust: Callable[[Floats], Floats]) -> Floats:
        """`log_probability`, with `adjust` applied to each factor's logs before any repeats."""
        return adjust(self.log_probability(data))

    def lookup(self, data: Data) -> tuple[Floats, Ints] | None:
        """If scoring is picking: a table whose last column is zeros, and each row's column."""
        return None

    def at(self, smoothing: float) -> Self:
        """The estimate at another λ."""
        estimation = replace(self.estimation, smoothing=smoothing)
        return type(self)(self.columns, self.statistic, estimation)

    def sweep(self, smoothings: Sequence[float]) -> Self:
        """A copy that scores all L values of λ at once, as (L × K, n)."""
        estimates = [self.at(value) for value in smoothings]

        def log_probability(data: Data) -> Floats:
            return np.vstack([estimate.log_probability(data) for estimate in estimates])

        swept = copy.copy(self)
        vars(swept)["log_probability"] = log_probability
        return swept

    @property
    def table(self) -> ValueTable | None:
        return None

    @property
    def members(self) -> Members | None:
        """For one column of categories or bins: what the cells of `table` are made of."""
        return None

    @property
    def poolings(self) -> tuple[Pooling, ...]:
        """For each side of a pair, the cell in which each of its values falls."""
        return ()

    @property
    def bell(self) -> Bell | None:
        return None

    @property
    def shape(self) -> Shape | None:
        """If it is a curve: what another tool needs to work it out."""
        return None

    @property
    def line(self) -> Floats | None:
        """(K, 2): offsets and slopes, if the classes' logs differ by a line in the value."""
        return None

    @property
    def log_levels(self) -> float:
        """The log of how many values it would bring to a table over all the features."""
        return float(np.log(DEFAULT_BINS))

    def span(self, column: str) -> Span:
        raise NotImplementedError("A numeric kind must give its span.")

    def heights(self, grid: Floats) -> Floats:
        """(K, m): one column of numbers as a density, at evenly spaced points."""
        raise NotImplementedError("A kind for one column of numbers must give its heights.")

    def summary(self) -> tuple[str, ...]:
        """For each class, the estimate in words, unless it is a table."""
        return ()

    @property
    def doubt(self) -> str:
        """What a user should know about the estimate, if anything."""
        return "the same in every row, so it adds nothing." if self.constant else ""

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
