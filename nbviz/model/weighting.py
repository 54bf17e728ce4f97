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
    checked: dict[frozenset[str], Term] = {}
    columns = Vocabulary(kinds)
    for names, edges in pair_items(pairs):
        pair = _columns(names, columns, "pair")
        if len(set(pair)) < 2 or frozenset(pair) in checked:
            raise InputError(f"The pair of {listed(pair)} needs two different features, just once.")
        edges = (None, None) if edges is None else edges
        if not _is_two(edges):
            raise InputError(
                f"Give each of {listed(pair)} its edges, or None: {_example(pair, kinds)}."
            )
        sides = (_edges(name, side, pair, kinds) for name, side in zip(pair, edges, strict=True))
        checked[frozenset(pair)] = Term.of_pair(pair, tuple(sides))
    return tuple(checked.values())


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
    checked: dict[Any, float] = {}
    for key, weight in weight_items(weights):
        names = _columns(key if _is_two(key) else [key], columns, "weight")
        if len(names) == 2 and frozenset(names) not in known:
            raise InputError(
                f"There is no pair of {listed(names)} to weight. Name it in pairs too."
            )
        weight = amount(weight, f"The weight of {listed([' × '.join(names)])}")
        if weight > MAX_WEIGHT:
            raise InputError(
                f"The weight of {listed(names)} is over the limit of {MAX_WEIGHT:,.0f}."
            )
        checked[known[frozenset(names)] if len(names) == 2 else names[0]] = weight
    return {key: weight for key, weight in checked.items() if weight != 1}


def pair_items(pairs: Any) -> list[tuple[Any, Any]]:
    """Each pair's two names, with its edges or None."""
    items = _as_list(pairs.items() if isinstance(pairs, Mapping) else pairs)
    if not all(map(_is_two, items)) or (
        isinstance(pairs, Mapping) and not all(map(_is_two, pairs))
    ):
        raise InputError('pairs must list features two by two, such as [("job", "sex")].')
    return [tuple(item) if _is_two(item[0]) else (item, None) for item in items]


def weight_items(weights: Any) -> list[tuple[Any, Any]]:
    items = _as_list(weights.items() if isinstance(weights, Mapping | pd.Series) else weights)
    if not all(map(_is_two, items)):
        raise InputError('weights must map features to numbers, such as {"age": 0.6}.')
    return [(tuple(key) if _is_two(key) else key, weight) for key, weight in items]


def pairs_argument(pairs: Iterable[Term]) -> dict[tuple[str, ...], Any] | None:
    """These pairs as the estimator takes them."""
    argument = {
        pair.columns: tuple(list(edges) if edges else edges for edges in pair.edges)
        for pair in pairs
    }
    return argument or None


def as_json(value: Any) -> Any:
    """A mapping whose keys may be pairs, as lists alone."""
    if isinstance(value, Mapping):
        value = list(value.items())
    return [as_json(item) for item in value] if isinstance(value, list | tuple) else value


def _as_list(argument: Any) -> list[Any]:
    if argument is None:
        return []
    return list(argument) if isinstance(argument, Iterable) else [argument]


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
    checked = inner_edges(edges)
    if checked is None and edges is not None:
        raise InputError(f"The pair's edges for {listed([name])} must be numbers that increase.")
    return checked


def _example(pair: tuple[str, ...], kinds: Mapping[str, str]) -> str:
    numeric = (kinds[name] in KINDS and KINDS[kinds[name]].numeric for name in pair)
    edges = tuple([18, 40, 65] if is_numeric else None for is_numeric in numeric)
    return f"pairs={{{pair!r}: {edges!r}}}"
