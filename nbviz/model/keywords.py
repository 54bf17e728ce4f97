"""The estimator's keywords, checked and turned into a spec. Flags, links and examples use them too.

JSON has no keys that are pairs, so `pairs` and `weights` may also be lists of their items.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any, get_args

import numpy as np
import pandas as pd

from nbviz.errors import InputError
from nbviz.likelihoods.base import DEFAULT_BINS
from nbviz.likelihoods.edges import SUPERVISED
from nbviz.likelihoods.gap import GAP
from nbviz.model.amounts import MAX_BINS, MAX_CODES, MAX_WEIGHT, amount, inner_edges
from nbviz.model.kinds import column_named, require_kind
from nbviz.model.settings import weights_of
from nbviz.model.spec import CODES, UNIFORM, PairSpec, Spec, Variance
from nbviz.model.terms import Term
from nbviz.table.names import Vocabulary, spell
from nbviz.wording import listed, suggestion

_POOL_EXAMPLE = '{"home": {"other": ["boat", "van"]}}'


@dataclass(eq=False, repr=False)
class Keywords:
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
    min_rows: int = 0
    codes: Any = None

    def keywords(self) -> dict[str, Any]:
        return {keyword.name: getattr(self, keyword.name) for keyword in fields(Keywords)}


DEFAULTS: Mapping[str, Any] = Keywords().keywords()


def with_keywords(
    spec: Spec,
    keywords: Mapping[str, Any],
    columns: Vocabulary | None = None,
    classes: Sequence[str] = (),
) -> Spec:
    """Each keyword replaces all that the spec had for it.

    With `columns`, each name must be one of them, and gets their spelling. Priors and costs that
    go by position need the `classes`.
    """
    if unknown := [name for name in keywords if name not in DEFAULTS]:
        name = unknown[0]
        raise InputError(f"There is no setting {listed([name])}. {suggestion(name, DEFAULTS)}")
    translator = _Translator(spec, columns, classes)
    # Weights come last, since they name pairs and gaps.
    for name in sorted(keywords, key=lambda name: name == "weights"):
        translator.spec = getattr(translator, name)(keywords[name])
    return translator.spec


def keywords_of(spec: Spec) -> dict[str, Any]:
    """The keywords that give this spec, as far as keywords can say it."""
    bins = spec.by_column("bins")
    if bins and spec.bins != DEFAULT_BINS:  # The keyword is for some columns, or else for all.
        bins = {name: spec.bins for name, kind in spec.kinds.items() if kind == "binned"} | bins
    by_column = {
        "kinds": spec.kinds,
        "weights": weights_of(spec),
        "pairs": {pair.columns: tuple(map(_as_typed, pair.edges)) for pair in spec.pairs},
        "gaps": list(spec.by_column("gap")),
        "pool": _as_typed(spec.by_column("pools")),
        "monotone": spec.by_column("direction"),
        "dates": list(spec.dates),
    }
    whole = {name: getattr(spec, name) for name in DEFAULTS if name not in by_column}
    keywords = whole | {name: value or None for name, value in by_column.items()}
    codes = {
        name: [int(code) if code.is_integer() else code for code in map(float, values)]
        for name, values in spec.by_column("codes").items()
    }
    keywords["codes"] = None if spec.guess_codes and not codes else codes
    return {name: keywords[name] for name in DEFAULTS} | {"bins": _as_typed(bins or spec.bins)}


def columns_listed(argument: Any, columns: Vocabulary | None, keyword: str) -> list[str]:
    """The columns that a keyword lists. One name may stand for a list of one."""
    names = [] if argument is None else [argument] if isinstance(argument, str) else argument
    if not isinstance(names, Iterable) or isinstance(names, Mapping):
        example = "scheduled" if keyword == "dates" else "age"
        raise InputError(f'{keyword} must list columns, such as ["{example}"].')
    return list(dict.fromkeys(column_named(columns, name, keyword) for name in names))


@dataclass
class _Translator:
    """A method for each keyword, which gives the spec with that keyword's value."""

    spec: Spec
    columns: Vocabulary | None
    classes: Sequence[str]

    def family(self, family: Any) -> Spec:
        return self.spec.but(family=family)

    def smoothing(self, smoothing: Any) -> Spec:
        return self.spec.but(smoothing=amount(smoothing, "The smoothing λ"))

    def smooth_prior(self, smooth_prior: Any) -> Spec:
        return self.spec.but(smooth_prior=bool(smooth_prior))

    def variance(self, variance: Any) -> Spec:
        if variance not in get_args(Variance):
            raise InputError(f'variance must be "mle", "sample" or "shared", not {variance!r}.')
        return self.spec.but(variance=variance)

    def variance_floor(self, floor: Any) -> Spec:
        return self.spec.but(variance_floor=amount(floor, "variance_floor"))

    def temperature(self, temperature: Any) -> Spec:
        return self.spec.but(temperature=amount(temperature, "The temperature", positive=True))

    def min_rows(self, rows: Any) -> Spec:
        if not isinstance(rows, Integral) or not 0 <= int(rows) <= 2**53:
            raise InputError(f"min_rows must be a whole number, 0 or more, not {rows!r}.")
        return self.spec.but(min_rows=int(rows))

    def cap(self, cap: Any) -> Spec:
        if cap is None or (isinstance(cap, Real) and cap == np.inf):
            return self.spec.but(cap=None)
        if not isinstance(cap, Real) or not float(cap) >= 1:
            raise InputError(f"The cap must be a number, 1 or more, not {cap!r}.")
        return self.spec.but(cap=float(cap))

    def priors(self, priors: Any) -> Spec:
        if priors is None or (isinstance(priors, str) and priors == UNIFORM):
            return self.spec.but(priors=priors)
        if not isinstance(priors, Mapping | pd.Series):
            if np.asarray(priors, dtype=object).shape != (len(self.classes),):
                each = listed(self.classes) or "the classes, by name"
                raise InputError(f'priors must be "uniform" or give a number to each of {each}.')
            priors = dict(zip(self.classes, priors, strict=True))
        return self.spec.but(priors=_by_class(priors, "Each of the priors"))

    def costs(self, costs: Any) -> Spec:
        if costs is None:
            return self.spec.but(costs=None)
        costs = costs.to_dict("index") if isinstance(costs, pd.DataFrame) else costs
        if not _is_nested(costs):
            table, classes = np.asarray(costs, dtype=object), self.classes
            if table.shape != (len(classes),) * 2:
                each = listed(classes) or "each class, by name"
                raise InputError(f"costs[true][predicted] needs a row and a column for {each}.")
            costs = pd.DataFrame(table, classes, classes).to_dict("index")
        return self.spec.but(
            costs={spell(true): _by_class(costs[true], "A cost") for true in costs}
        )

    def threshold(self, threshold: Any) -> Spec:
        if threshold is None:
            return self.spec.but(threshold=None)
        shares = _by_class(threshold if isinstance(threshold, Mapping) else {}, "The threshold")
        if (share := max(shares.values(), default=0)) > 1:
            raise InputError(f"The threshold is a probability from 0 to 1, not {share:g}.")
        return self.spec.but(threshold=shares)

    def kinds(self, kinds: Any) -> Spec:
        if kinds is not None and not isinstance(kinds, Mapping):
            raise InputError('kinds must map columns to kinds, such as {"age": "binned"}.')
        return self._each("kind", kinds, lambda name, kind: require_kind(kind, name))

    def bins(self, bins: Any) -> Spec:
        if isinstance(bins, Mapping):  # Bins by column also reset the bins for all columns.
            return self._each("bins", bins, lambda _, cuts: checked_bins(cuts))
        return self.spec.without(["bins"]).but(bins=checked_bins(bins))

    def pool(self, pool: Any) -> Spec:
        if pool is not None and not _is_nested(pool):
            example = _POOL_EXAMPLE
            raise InputError(f"pool must give each column its pools by name, such as {example}.")
        return self._each("pools", pool, checked_pools)

    def codes(self, codes: Any) -> Spec:
        """A mapping gives all the codes that there are."""
        if codes is None:
            return self.spec.without(CODES)
        if not isinstance(codes, Mapping):
            raise InputError('codes must give each column its codes, such as {"age": [-999]}.')
        return self._each("codes", codes, checked_codes).but(guess_codes=False)

    def monotone(self, monotone: Any) -> Spec:
        if monotone is not None and not isinstance(monotone, Mapping):
            raise InputError(
                "monotone must give each column the class that its higher values never count "
                'against, such as {"income": "good"}.'
            )
        return self._each("direction", monotone, lambda _, favoured: spell(favoured))

    def dates(self, dates: Any) -> Spec:
        names = columns_listed(dates, self.columns, "dates")
        return self.spec.without(["date_parts"]).with_each("date_parts", dict.fromkeys(names, True))

    def gaps(self, gaps: Any) -> Spec:
        """One that stays keeps its weight."""
        spec, names = self.spec, columns_listed(gaps, self.columns, "gaps")
        for name in [*spec.by_column("gap"), *names]:
            spec = spec.with_gap(name, name in names)
        return spec

    def pairs(self, pairs: Any) -> Spec:
        """One that stays keeps its weight."""
        items = _items(pairs)
        by_name = isinstance(pairs, Mapping)
        if not all(map(_is_two, items)) or (by_name and not all(map(_is_two, pairs))):
            raise InputError('pairs must list features two by two, such as [("job", "sex")].')
        with_edges = (item if _is_two(item[0]) else (item, None) for item in items)
        return self.spec.but(pairs=tuple(self._pair(*item) for item in with_edges))

    def _pair(self, names: Any, edges: Any) -> PairSpec:
        one, other = (column_named(self.columns, name, "pair") for name in names)
        edges = (None, None) if edges is None else edges
        if not _is_two(edges):
            example = {(one, other): ([18, 40, 65], None)}
            raise InputError(
                f"Give each of {listed([one, other])} its edges, or None: pairs={example!r}."
            )
        first, second = map(inner_edges, edges)
        for name, given, checked in zip((one, other), edges, (first, second), strict=True):
            if checked is None and given is not None:
                raise InputError(
                    f"The pair's edges for {listed([name])} must be numbers that increase."
                )
        earlier = self.spec.pair_of((one, other))
        return PairSpec((one, other), (first, second), earlier.weight if earlier else 1.0)

    def weights(self, weights: Any) -> Spec:
        if not all(map(_is_two, items := _items(weights))):
            raise InputError('weights must map features to numbers, such as {"age": 0.6}.')
        spec = self.spec.without(["weight", "gap_weight"])
        spec = spec.but(pairs=tuple(PairSpec(pair.columns, pair.edges) for pair in spec.pairs))
        gaps = {name + GAP: name for name in spec.by_column("gap")}
        keys = None if self.columns is None else Vocabulary([*self.columns.names, *gaps])
        by_column = {}
        for key, given in items:
            names = [
                column_named(keys, name, "weight") for name in (key if _is_two(key) else [key])
            ]
            weight = _weight(given, names)
            if len(names) == 2 and spec.pair_of(names) is None:
                raise InputError(
                    f"There is no pair of {listed(names)} to weight. Name it in pairs too."
                )
            if len(names) == 2:
                spec = spec.with_weight(Term.of_pair(names), weight)
            elif names[0] in gaps:
                spec = spec.with_column(gaps[names[0]], gap_weight=weight)
            else:
                by_column[names[0]] = weight
        return spec.with_each("weight", by_column)

    def _each(
        self, setting: str, given: Mapping[Any, Any] | None, checked: Callable[[str, Any], Any]
    ) -> Spec:
        """With a setting in the columns that are given, and in no other."""
        named = {column_named(self.columns, key, setting): v for key, v in (given or {}).items()}
        values = {name: checked(name, value) for name, value in named.items()}
        return self.spec.without([setting]).with_each(setting, values)


def _by_class(values: Mapping[Any, Any] | pd.Series, what: str) -> dict[str, float]:
    return {spell(name): amount(value, what) for name, value in values.items()}


def _weight(given: Any, names: Sequence[str]) -> float:
    weight = amount(given, f"The weight of {listed([' × '.join(names)])}")
    if weight > MAX_WEIGHT:
        raise InputError(f"The weight of {listed(names)} is over the limit of {MAX_WEIGHT:,.0f}.")
    return weight


def checked_bins(bins: Any) -> Any:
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


def checked_codes(column: str, given: Any) -> tuple[float, ...]:
    """In order, and each once. One number may stand for a list of one."""
    values = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(value, Real) and abs(float(value)) <= 1e30 for value in values):
        raise InputError(
            f"The codes of {listed([column])} must be numbers, such as [-999], not {given!r}."
        )
    if len(codes := sorted({float(value) + 0.0 for value in values})) > MAX_CODES:
        raise InputError(
            f"{listed([column])} has more than the limit of {MAX_CODES} codes. Make it categorical."
        )
    return tuple(codes)


def checked_pools(column: str, given: Mapping[Any, Any]) -> dict[str, tuple[str, ...]]:
    pools: dict[str, tuple[str, ...]] = {}
    pool_of = {spell(name): spell(name) for name in given}  # A pool holds the value of its name.
    for name, values in zip(map(spell, given), given.values(), strict=True):
        if not name.strip():
            raise InputError(f"A pool of {listed([column])} has no name. Give it one.")
        is_list = isinstance(values, Iterable) and not isinstance(values, str | Mapping)
        spelled = [*map(spell, values)] if is_list else []
        if not spelled:
            raise InputError(
                f"The pool {listed([name])} of {listed([column])} must list its values, such as "
                f"{_POOL_EXAMPLE}."
            )
        for value in spelled:
            if pool_of.setdefault(value, name) != name:
                raise InputError(
                    f"The value {listed([value])} of {listed([column])} is in two pools, "
                    f"{listed([pool_of[value], name])}. Keep it in one."
                )
        pools[name] = Vocabulary.ordered([*pools.get(name, ()), *spelled]).names
    return pools


def _items(argument: Any) -> list[Any]:
    if isinstance(argument, Mapping | pd.Series):
        return list(argument.items())
    if isinstance(argument, Iterable):
        return list(argument)
    return [] if argument is None else [argument]


def _is_two(value: Any) -> bool:
    return isinstance(value, list | tuple) and len(value) == 2


def _is_nested(value: Any) -> bool:
    return isinstance(value, Mapping) and all(isinstance(part, Mapping) for part in value.values())


def _as_typed(value: Any) -> Any:
    """With lists in place of tuples."""
    if isinstance(value, dict):
        return {key: _as_typed(part) for key, part in value.items()}
    return list(value) if isinstance(value, tuple) else value
