"""The arguments `pairs`, `gaps`, `weights` and `cap`: checked, as Python and as JSON.

JSON has no keys that are pairs, so there either mapping is the list of its items.
"""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from nbviz.errors import InputError
from nbviz.likelihoods import KINDS
from nbviz.likelihoods.gap import GAP
from nbviz.likelihoods.pair import Edges
from nbviz.model.amounts import amount, inner_edges
from nbviz.model.kinds import by_column
from nbviz.model.terms import Term
from nbviz.table.names import Vocabulary
from nbviz.wording import listed

MAX_WEIGHT = 1e6
Weights = Mapping[Any, float]  # By column, or by a pair's two columns.


def checked_cap(cap: Any) -> float | None:
    if cap is None or (isinstance(cap, Real) and cap == np.inf):
        return None
    if not isinstance(cap, Real) or not float(cap) >= 1:
        raise InputError(f"The cap must be a number, 1 or more, not {cap!r}.")
    return float(cap)


def checked_pairs(pairs: Any, kinds: Mapping[str, str]) -> tuple[Term, ...]:
    found: dict[frozenset[str], Term] = {}
    columns = Vocabulary(kinds)
    for names, edges in pair_items(pairs):
        own = _columns(names, columns, "pair")
        if len(set(own)) < 2 or frozenset(own) in found:
            raise InputError(f"The pair of {listed(own)} needs two different features, just once.")
        edges = (None, None) if edges is None else edges
        if not _is_two(edges):
            raise InputError(
                f"Give each of {listed(own)} its edges, or None: {_example(own, kinds)}."
            )
        sides = (_edges(*side, own, kinds) for side in zip(own, edges, strict=True))
        found[frozenset(own)] = Term.of_pair(own, tuple(sides))
    return tuple(found.values())


def checked_gaps(gaps: Any, kinds: Mapping[str, str]) -> tuple[str, ...]:
    if gaps is not None and not isinstance(gaps, Iterable):
        raise InputError('gaps must list columns, such as ["age"].')
    names = () if gaps is None else [gaps] if isinstance(gaps, str) else gaps
    return tuple(dict.fromkeys(_columns(names, Vocabulary(kinds), "gap")))


def checked_weights(
    weights: Any, kinds: Mapping[str, str], pairs: Iterable[Term], gaps: Iterable[str]
) -> Weights:
    """Those that are not 1. A pair's stands under its columns in the pair's own order."""
    columns = Vocabulary([*kinds, *(name + GAP for name in gaps)])
    known = {frozenset(pair.columns): pair.columns for pair in pairs}
    found: dict[Any, float] = {}
    for key, weight in weight_items(weights):
        own = _columns(key if _is_two(key) else [key], columns, "weight")
        if len(own) == 2 and frozenset(own) not in known:
            raise InputError(f"There is no pair of {listed(own)} to weight. Name it in pairs too.")
        weight = amount(weight, f"The weight of {listed([' × '.join(own)])}")
        if weight > MAX_WEIGHT:
            raise InputError(f"The weight of {listed(own)} is over the limit of {MAX_WEIGHT:,.0f}.")
        found[known[frozenset(own)] if len(own) == 2 else own[0]] = weight
    return {key: weight for key, weight in found.items() if weight != 1}


def pair_items(pairs: Any) -> list[tuple[Any, Any]]:
    """Each pair's two names, with its edges or None."""
    given = () if pairs is None else pairs.items() if isinstance(pairs, Mapping) else pairs
    every = list(given) if isinstance(given, Iterable) else [given]
    if not all(map(_is_two, every)) or (
        isinstance(pairs, Mapping) and not all(map(_is_two, pairs))
    ):
        raise InputError('pairs must list features two by two, such as [("job", "sex")].')
    return [tuple(each) if _is_two(each[0]) else (each, None) for each in every]


def weight_items(weights: Any) -> list[tuple[Any, Any]]:
    given = weights.items() if isinstance(weights, Mapping | pd.Series) else weights
    every = [] if given is None else list(given) if isinstance(given, Iterable) else [given]
    if not all(map(_is_two, every)):
        raise InputError('weights must map features to numbers, such as {"age": 0.6}.')
    return [(tuple(key) if _is_two(key) else key, weight) for key, weight in every]


def as_json(value: Any) -> Any:
    """A mapping whose keys may be pairs, as lists alone."""
    if isinstance(value, Mapping):
        value = list(value.items())
    return [as_json(each) for each in value] if isinstance(value, list | tuple) else value


def _is_two(value: Any) -> bool:
    return isinstance(value, list | tuple) and len(value) == 2


def _columns(names: Any, columns: Vocabulary, what: str) -> tuple[str, ...]:
    keys = (name if isinstance(name, int) else str(name) for name in names)
    return tuple(next(iter(by_column(columns, {key: None}, what))) for key in keys)


def _edges(name: str, edges: Any, pair: tuple[str, ...], kinds: Mapping[str, str]) -> Edges:
    likelihood = KINDS.get(kinds[name])
    if likelihood and likelihood.text:
        raise InputError(f"{listed([name])} is text, so it cannot be in a pair.")
    if edges is None and likelihood and likelihood.numeric:
        raise InputError(
            f"{listed([name])} holds numbers, so its pair needs edges at which to cut them: "
            f"{_example(pair, kinds)}."
        )
    if (own := inner_edges(edges)) is None and edges is not None:
        raise InputError(f"The pair's edges for {listed([name])} must be numbers that increase.")
    return own


def _example(pair: tuple[str, ...], kinds: Mapping[str, str]) -> str:
    numeric = (kinds[name] in KINDS and KINDS[kinds[name]].numeric for name in pair)
    return f"pairs={ ({pair: tuple([18, 40, 65] if own else None for own in numeric)})!r}"
