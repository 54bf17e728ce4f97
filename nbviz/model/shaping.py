"""The arguments `pool`, `monotone` and `dates`, checked. They hold what the analyst knows."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from nbviz.errors import InputError
from nbviz.likelihoods.pooling import Pools
from nbviz.model.kinds import by_column
from nbviz.table.names import Vocabulary, spell
from nbviz.wording import listed

_POOL_EXAMPLE = '{"home": {"other": ["boat", "van"]}}'


def checked_pool(pool: Any, columns: Vocabulary) -> dict[str, Pools]:
    if pool is None:
        return {}
    if not isinstance(pool, Mapping) or not all(isinstance(p, Mapping) for p in pool.values()):
        raise InputError(f"pool must give each column its pools by name, such as {_POOL_EXAMPLE}.")
    named = by_column(columns, pool, "pools")
    return {column: _pools(column, pools) for column, pools in named.items() if pools}


def _pools(column: str, argument: Mapping[Any, Any]) -> Pools:
    pools: dict[str, tuple[str, ...]] = {}
    pool_of = {spell(name): spell(name) for name in argument}  # A pool holds the value of its name.
    for name, values in zip(map(spell, argument), argument.values(), strict=True):
        if not name.strip():
            raise InputError(f"A pool of {listed([column])} has no name. Give it one.")
        is_list = isinstance(values, Iterable) and not isinstance(values, str | Mapping)
        spelled = [spell(value) for value in values] if is_list else []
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


def directed_columns(monotone: Any, columns: Vocabulary) -> dict[str, Any]:
    """The directions as they were given, under the table's own spelling of each column."""
    if monotone is None:
        return {}
    if not isinstance(monotone, Mapping):
        raise InputError(
            "monotone must give each column the class that its higher values never count "
            'against, such as {"income": "good"}.'
        )
    return by_column(columns, monotone, "direction")


def checked_monotone(monotone: Any, columns: Vocabulary, classes: Sequence[str]) -> dict[str, str]:
    """By column, the name of the class. While rows have shown only one, the other may follow."""
    checked = {}
    for column, favoured in directed_columns(monotone, columns).items():
        if len(classes) > 2:
            raise InputError(
                f"A direction for {listed([column])} needs two classes, and there are "
                f"{len(classes)}. Merge some classes, or leave the direction out."
            )
        at = int(Vocabulary(classes).match(Vocabulary([spell(favoured)]))[0])
        if at < 0 and len(classes) == 2:
            raise InputError(
                f"The direction of {listed([column])} names {listed([spell(favoured)])}, but the "
                f"classes are {listed(classes)}."
            )
        checked[column] = classes[at] if at >= 0 else spell(favoured)
    return checked


def checked_dates(dates: Any, columns: Vocabulary) -> tuple[str, ...]:
    """In the order of the columns."""
    if dates is None:
        return ()
    names = [dates] if isinstance(dates, str) else dates
    if not isinstance(names, Iterable) or isinstance(names, Mapping):
        raise InputError('dates must list columns, such as ["scheduled"].')
    keys = (name if isinstance(name, int) else str(name) for name in names)
    named = by_column(columns, dict.fromkeys(keys), "dates")
    return tuple(name for name in columns.names if name in named)
