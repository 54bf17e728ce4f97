"""Settings and auto-tune's record, as saved models up to 3 and projects up to 2 wrote them."""

from collections.abc import Mapping
from typing import Any

Json = dict[str, Any]

_BY_COLUMN = {"kinds": "kind", "pool": "pools", "monotone": "direction"}
_LISTS = {"gaps": "gap", "dates": "date_parts"}
_RULE = ("priors", "smooth_prior", "costs", "threshold")
_GAP = " (gap)"


def spec_of(arguments: Mapping[str, Any]) -> Json:
    """The spec that the estimator's arguments stood for. Every number was an amount."""
    spec = {name: value for name, value in arguments.items() if value is not None}
    columns: dict[str, Json] = {}
    by_column = _BY_COLUMN | ({"bins": "bins"} if isinstance(spec.get("bins"), dict) else {})
    for old, new in by_column.items():
        for name, value in spec.pop(old, {}).items():
            columns.setdefault(name, {})[new] = value
    for old, new in _LISTS.items():
        for name in spec.pop(old, ()):
            columns.setdefault(name, {})[new] = True
    pairs = {}
    for first, second in spec.pop("pairs", ()):
        names, edges = (first, second) if isinstance(first, list) else ([first, second], None)
        pairs[frozenset(names)] = {"columns": names, "edges": edges or [None, None]}
    weights = spec.pop("weights", ())
    for key, weight in weights.items() if isinstance(weights, dict) else weights:
        if isinstance(key, list):
            pairs.get(frozenset(key), {})["weight"] = weight
        elif key.endswith(_GAP) and columns.get(key.removesuffix(_GAP), {}).get("gap"):
            columns[key.removesuffix(_GAP)]["gap_weight"] = weight
        else:
            columns.setdefault(key, {})["weight"] = weight
    spec |= {"kinds_from_classes": False, "guess_codes": False}
    return spec | {"columns": columns, "pairs": list(pairs.values())}


def search_of(record: Mapping[str, Any], arguments: Mapping[str, Any]) -> Json:
    """The search in a record that has one. `arguments` are those of the model that it gave."""
    search = record["search"]
    goal = {**search["goal"], "pools_rare": False}
    if goal.pop("earlier", False):
        goal |= {"tries_gaps": False, "tries_phrases": False}
    history = {name: record[name] for name in ("nested", "before", "headline") if record.get(name)}
    return history | {
        "goal": goal,
        "start": chosen_spec(search["start"], search, arguments),
        "result": chosen_spec(search["result"], search, arguments),
        "summary": record.get("summary", []),
        "rows": search.get("rows", ""),
    }


def chosen_spec(
    chosen: Mapping[str, Any], search: Mapping[str, Any], arguments: Mapping[str, Any]
) -> Json:
    """A search wrote down only what it chose. The rest of a spec is in the model's arguments."""
    kept = search["goal"].get("keep", ())
    pools = {name: pools for name, pools in (arguments.get("pool") or {}).items() if name in kept}
    beside = {name: arguments.get(name) for name in ("family", "variance", "dates")}
    return spec_of({**chosen, **beside, "pool": pools})


def search_behind(arguments: Mapping[str, Any], start: Mapping[str, Any] | None = None) -> Json:
    """For a record without a search: the one that gave a model with these arguments.

    Every such search set the same cap, floor and temperature, so other values are edits. Without
    the arguments at its `start`, it started from the same model with no weights.
    """
    result = {name: value for name, value in arguments.items() if name not in _RULE}
    result |= {"cap": 100.0, "variance_floor": 0.01, "temperature": 1.0}
    if start is None:
        start = result | dict.fromkeys(["weights", "pairs", "cap", "variance_floor"])
    start = {name: value for name, value in start.items() if name not in _RULE}
    return {"goal": {"earlier": True}, "start": start, "result": result}
