"""A model's arguments as they were given, and as settings: checked and put into one form."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from nbviz.arrays import Floats, Ints
from nbviz.errors import InputError
from nbviz.likelihoods.base import DEFAULT_BINS, Bins, Estimation
from nbviz.likelihoods.edges import SUPERVISED
from nbviz.likelihoods.gap import Gap
from nbviz.likelihoods.pooling import Pools
from nbviz.model import shaping, weighting
from nbviz.model.amounts import MAX_BINS, amount, distribution, inner_edges
from nbviz.model.kinds import by_column
from nbviz.model.terms import Term, terms_of
from nbviz.table.date_parts import DateParts, parts_among
from nbviz.table.kinds import IGNORE
from nbviz.table.names import Vocabulary, spell
from nbviz.wording import listed

UNIFORM = "uniform"
VARIANCES = ("mle", "sample", "shared")
# The usual values of λ: exactly 0, then 1, 2 and 5 in each decade from 0.001 to 1,000.
SMOOTHINGS = (0.0, *(float(f"{m}e{e}") for e in range(-3, 3) for m in (1, 2, 5)), 1000.0)

Costs = tuple[tuple[float, ...], ...]  # [true][predicted]
Threshold = tuple[int, float]  # A class's position, and the posterior from which it is predicted.


@dataclass(eq=False, repr=False)
class Arguments:
    """What `NaiveBayes` takes, and describes. Nothing is checked until there are rows."""

    family: str = "auto"
    kinds: Mapping[Any, str] | None = None
    smoothing: float = 1.0
    smooth_prior: bool = True
    priors: Any = None
    variance: str = "mle"
    variance_floor: float = 1e-9
    bins: Any = DEFAULT_BINS
    costs: Any = None
    temperature: float = 1.0
    weights: Any = None
    pairs: Any = None
    cap: float | None = None
    gaps: Any = None
    threshold: Any = None
    pool: Any = None
    monotone: Any = None
    dates: Any = None

    def given(self) -> dict[str, Any]:
        return {argument.name: getattr(self, argument.name) for argument in fields(Arguments)}

    def as_json(self) -> dict[str, Any]:
        """`given`, for arguments that came from `Settings.arguments`. Those that came after
        version 1 are left out unless they are used.
        """
        added = ("weights", "pairs", "cap", "gaps", "threshold", "pool", "monotone", "dates")
        lists = {name: weighting.as_json(getattr(self, name)) for name in ("weights", "pairs")}
        return {k: v for k, v in (self.given() | lists).items() if v is not None or k not in added}

    def undecided(self) -> "Arguments":
        """Without the priors and the rule for deciding, whose classes may be yet to come."""
        return self.but(priors=None, costs=None, threshold=None)

    def but(self, **changes: Any) -> "Arguments":
        return Arguments(**self.given() | changes)


@dataclass(frozen=True)
class Settings:
    """All that turns statistics into a model. Priors and costs are in the order of the classes.

    It is hashable, and never changed.
    """

    kinds: Mapping[str, str] = field(hash=False)  # Of every column, as it is used.
    smoothing: float
    smooth_prior: bool
    priors: tuple[float, ...] | None
    variance: str
    variance_floor: float
    bins: Bins
    column_bins: Mapping[str, Bins] = field(hash=False)
    costs: Costs | None
    temperature: float
    weights: weighting.Weights = field(hash=False)
    pairs: tuple[Term, ...]  # One is off while either of its columns is.
    cap: float | None
    gaps: tuple[str, ...]  # A column's is off while the column is.
    threshold: Threshold | None = None
    pool: Mapping[str, Pools] = field(default_factory=dict, hash=False)
    # By column, the name of the class that its higher values never count against.
    monotone: Mapping[str, str] = field(default_factory=dict, hash=False)
    dates: tuple[str, ...] = ()  # Their parts are among the kinds.

    def __post_init__(self) -> None:
        """A column with a direction is binned unless it is off, however the settings were made."""
        if binned := {name: "binned" for name in self.monotone if self.kinds[name] != IGNORE}:
            object.__setattr__(self, "kinds", {**self.kinds, **binned})

    @classmethod
    def of(
        cls, arguments: Arguments, classes: Sequence[str], kinds: Mapping[str, str]
    ) -> "Settings":
        if arguments.variance not in VARIANCES:
            raise InputError(
                f'variance must be "mle", "sample" or "shared", not {arguments.variance!r}.'
            )
        by_name = isinstance(arguments.bins, Mapping)
        columns = Vocabulary(kinds)
        column_bins = by_column(columns, arguments.bins, "bins") if by_name else {}
        pairs = weighting.checked_pairs(arguments.pairs, kinds)
        gaps = weighting.checked_gaps(arguments.gaps, kinds)
        return cls(
            kinds=kinds,
            smoothing=amount(arguments.smoothing, "The smoothing λ"),
            smooth_prior=bool(arguments.smooth_prior),
            priors=checked_priors(arguments.priors, classes),
            variance=arguments.variance,
            variance_floor=amount(arguments.variance_floor, "variance_floor"),
            bins=DEFAULT_BINS if by_name else _bins(arguments.bins),
            column_bins={name: _bins(setting) for name, setting in column_bins.items()},
            costs=_costs(arguments.costs, classes),
            temperature=amount(arguments.temperature, "The temperature", positive=True),
            weights=weighting.checked_weights(arguments.weights, kinds, pairs, gaps),
            pairs=pairs,
            cap=weighting.checked_cap(arguments.cap),
            gaps=gaps,
            threshold=_threshold(arguments.threshold, classes),
            pool=shaping.checked_pool(arguments.pool, columns),
            monotone=shaping.checked_monotone(arguments.monotone, columns, classes),
            dates=shaping.checked_dates(arguments.dates, columns),
        )

    @cached_property
    def date_parts(self) -> DateParts:
        """For each feature that is part of a date, which date and which part."""
        return parts_among(self.kinds, self.dates)

    @cached_property
    def features(self) -> list[Term]:
        """The terms that are neither pairs nor gaps."""
        return terms_of(self.kinds)

    @cached_property
    def terms(self) -> list[Term]:
        return [*self.features, *(term for term in self.extras if not self.why_off(term))]

    def why_off(self, extra: Term) -> str:
        """Why a pair or a gap is not among the terms, if it is not."""
        if any(self.kinds[name] == IGNORE for name in extra.columns):
            return "a column of it is"
        for name, edges in zip(extra.columns, extra.edges, strict=False):
            if name in self.monotone:
                return f"a pair could go against the direction of {listed([name])}"
            if edges and self.pools_of(name):
                return f"its edges could part a pool of {listed([name])}"
        return ""

    def pools_of(self, column: str) -> Pools | None:
        """Those that are in effect."""
        return self.pool.get(column) if self.kinds.get(column) == "categorical" else None

    @property
    def extras(self) -> list[Term]:
        """The pairs and the gaps, on or off."""
        return [*self.pairs, *(Term(Gap.kind, (name,)) for name in self.gaps)]

    @property
    def textbook(self) -> bool:
        """Whether every factor counts just as it was estimated, and stands for one feature."""
        return not (self.weights or self.pairs or self.cap)

    def using(self, setting: str) -> list[Term]:
        """The terms that "smoothing", "variance" or "bins" changes."""
        return [term for term in self.terms if setting in term.likelihood.uses]

    @property
    def since(self) -> int:
        """The first version of the saved format whose readers predict rightly with these."""
        new = self.variance == "shared" or not self.textbook or bool(self.gaps or self.threshold)
        version = 3 if self.pool or self.monotone or self.dates else 2 if new else 1
        return max(version, *(term.likelihood.since for term in self.terms))

    @property
    def smoothings(self) -> tuple[float, ...]:
        """The stops of every slider and curve of λ: the usual ones, and this model's own."""
        return tuple(sorted({*SMOOTHINGS, self.smoothing}))

    def flagged(self, class_counts: Floats | Ints) -> int:
        """The class that is looked for: the threshold's, or else the rarest."""
        rarest = len(class_counts) - 1 - int(class_counts[::-1].argmin())
        return self.threshold[0] if self.threshold else rarest

    def weight(self, term: Term) -> float:
        """For a pooled term, that of its first column."""
        return self.weights.get(term.key, 1.0)

    def with_weights(self, changed: weighting.Weights) -> "Settings":
        weights = {**self.weights, **changed}
        return replace(
            self, weights={key: weight for key, weight in weights.items() if weight != 1}
        )

    def pair_of(self, columns: Iterable[str]) -> Term | None:
        return next((pair for pair in self.pairs if {*pair.columns} == {*columns}), None)

    def without_pair(self, columns: Sequence[str]) -> "Settings":
        if (old := self.pair_of(columns)) is None:
            return self
        others = tuple(pair for pair in self.pairs if pair != old)
        return replace(self.with_weights({old.columns: 1}), pairs=others)

    def with_pair(self, pair: Term) -> "Settings":
        """It takes the place of any other pair of the same two columns."""
        others = self.without_pair(pair.columns)
        return replace(others, pairs=(*others.pairs, pair))

    def weights_and_pairs(self) -> dict[str, Any]:
        """The arguments `weights` and `pairs`, as JSON can hold them."""
        pairs = {pair.columns: pair.edges for pair in self.pairs}
        return {
            "weights": weighting.as_json(self.weights) or None,
            "pairs": weighting.as_json(pairs) or None,
        }

    def with_kinds(self, changed: Mapping[str, str]) -> "Settings":
        return replace(self, kinds={**self.kinds, **changed})

    def plain(self, kinds: Mapping[str, str]) -> "Settings":
        """For other columns, as textbook naive Bayes with no rule of its own for deciding."""
        return replace(
            self,
            kinds=kinds,
            priors=None,
            costs=None,
            temperature=1.0,
            weights={},
            pairs=(),
            cap=None,
            gaps=(),
            threshold=None,
            pool={},
            monotone={},
            dates=tuple(name for name in self.dates if name in kinds),
        )

    def estimation(self, term: Term, classes: Sequence[str] = ()) -> Estimation:
        """A direction names its class, so it needs the `classes` in the statistic's order."""
        first, last = term.columns[0], term.columns[-1]
        bins, favoured = self.column_bins.get(first, self.bins), self.monotone.get(first)
        pools = (None, None) if term.is_gap else (self.pools_of(first), self.pools_of(last))
        rising = classes.index(favoured) if favoured in classes else None
        return Estimation(
            smoothing=self.smoothing,
            variance=self.variance,
            variance_floor=self.variance_floor,
            bins=bins,
            pools=pools,
            rising=rising,
        )

    def tempered(self, logs: Floats) -> Floats:
        """Log likelihoods, or their ratios, as they count towards the posterior."""
        with np.errstate(over="ignore"):
            return logs if self.temperature == 1 else logs / self.temperature

    def arguments(self, classes: Sequence[str]) -> dict[str, Any]:
        """The estimator's arguments again, but for the family and the kinds."""

        def by_class(values: Sequence[Any]) -> dict[str, Any]:
            return dict(zip(classes, values, strict=True))

        return {
            "smoothing": self.smoothing,
            "smooth_prior": self.smooth_prior,
            "priors": by_class(self.priors) if self.priors else None,
            "variance": self.variance,
            "variance_floor": self.variance_floor,
            "bins": {name: weighting.as_json(bins) for name, bins in self.column_bins.items()}
            or weighting.as_json(self.bins),
            "costs": by_class([by_class(row) for row in self.costs]) if self.costs else None,
            "temperature": self.temperature,
            "weights": dict(self.weights) or None,
            "pairs": weighting.pairs_argument(self.pairs),
            "cap": self.cap,
            "gaps": list(self.gaps) or None,
            "threshold": {classes[self.threshold[0]]: self.threshold[1]}
            if self.threshold
            else None,
            "pool": {
                column: {name: list(values) for name, values in pools.items()}
                for column, pools in self.pool.items()
            }
            or None,
            "monotone": dict(self.monotone) or None,
            "dates": list(self.dates) or None,
        }


def checked_priors(priors: Any, classes: Sequence[str]) -> tuple[float, ...] | None:
    if priors is None:
        return None
    if isinstance(priors, str) and priors == UNIFORM:
        return (1 / len(classes),) * len(classes)
    if isinstance(priors, Mapping | pd.Series):
        by_class = dict(priors)
        shares = distribution(list(by_class.values()), "the priors")
        # Classes that these rows lack may be named too: the same priors serve every fold.
        places = Vocabulary(map(spell, by_class)).match(Vocabulary(classes))
        if absent := np.flatnonzero(places < 0).tolist():
            raise InputError(f"The priors lack the class {listed(classes[at] for at in absent)}.")
        class_shares = shares[places]
        if not class_shares.any():  # They say nothing about these classes, so the rows do.
            return None
        if len(class_shares) < len(shares):  # What is saved must sum to 1 again.
            class_shares /= class_shares.sum()
        return tuple(class_shares.tolist())
    if np.asarray(priors, dtype=object).shape != (len(classes),):
        raise InputError(f'priors must be "uniform" or give a number to each of {listed(classes)}.')
    return tuple(distribution(list(priors), "the priors").tolist())


def _costs(costs: Any, classes: Sequence[str]) -> Costs | None:
    """costs[true][predicted]. What a mapping leaves out is 0 when right and 1 when wrong."""
    if costs is None:
        return None
    table = 1 - np.eye(len(classes), dtype=object)
    costs = costs.to_dict("index") if isinstance(costs, pd.DataFrame) else costs
    if isinstance(costs, Mapping) and all(isinstance(row, Mapping) for row in costs.values()):
        for true, row in zip(_positions(costs, classes), costs.values(), strict=True):
            table[true, _positions(row, classes)] = list(row.values())
    elif (table := np.asarray(costs, dtype=object)).shape != (len(classes),) * 2:
        raise InputError(f"costs[true][predicted] needs a row and a column for {listed(classes)}.")
    return tuple(tuple(amount(cost, "A cost") for cost in row) for row in table)


def _threshold(threshold: Any, classes: Sequence[str]) -> Threshold | None:
    if threshold is None:
        return None
    if not isinstance(threshold, Mapping) or len(threshold) != 1:
        raise InputError('threshold must give one class a probability, such as {"bad": 0.2}.')
    if len(classes) != 2:
        raise InputError(
            f"A threshold needs two classes, and there are {len(classes)}. Use costs instead."
        )
    share = amount(next(iter(threshold.values())), "The threshold")
    if share > 1:
        raise InputError(f"The threshold is a probability from 0 to 1, not {share:g}.")
    return int(_positions(threshold, classes, "The threshold names")[0]), share


def _positions(
    named: Mapping[Any, Any], classes: Sequence[str], what: str = "The costs name"
) -> Ints:
    names = Vocabulary(map(spell, named))
    places = Vocabulary(classes).match(names)
    if len(unknown := np.flatnonzero(places < 0)):
        strangers = listed(names.names[at] for at in unknown)
        raise InputError(f"{what} {strangers}, but the classes are {listed(classes)}.")
    return places


def _bins(bins: Any) -> Bins:
    if isinstance(bins, str) and bins == SUPERVISED:
        return SUPERVISED
    if isinstance(bins, Integral) and 2 <= int(bins) <= MAX_BINS:
        return int(bins)
    if edges := inner_edges(bins):
        return edges
    raise InputError(
        f'bins must be a whole number from 2 to {MAX_BINS}, "supervised", or edges that '
        f"increase, not {bins!r}."
    )
