"""Projects, from version 1 to the newest."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from typing import Any

from nbviz.storage.migrations.specs import Json, chosen_spec, search_behind, search_of, spec_of

# Each page kept a class of its own. Decide's comes first, since it made the ranked list.
_INTERESTS = (
    ("decide", "positive"),
    ("tune", "positive"),
    ("model", "focus"),
    ("compare", "class"),
)
_VIEWS = {
    "explain": {"Breakdown": "Why", "Nomogram": "Why"},
    "model": {"Weights": "Coefficients", "Graph": "Every feature"},
    "check": {"What was checked": "Findings"},
    "tune": {
        "Smoothing λ": "λ and variance", "Variance": "λ and variance",
        "Features": "Weights", "Calibration": "Weights",
    },
}  # fmt: skip
_QUESTION = ("target", "cut", "where", "merge", "positive", "count", "group", "time", "copies")
# The argument that each setting of a column was part of.
_ARGUMENT_OF = {
    "kind": "kinds", "pools": "pool", "direction": "monotone", "gap": "gaps",
    "weight": "weights", "gap_weight": "weights",
}  # fmt: skip
_RELEASED = {
    "shape": "kind", "pool": "pools", "monotone": "direction", "gaps": "gap", "dates": "date_parts",
}  # fmt: skip
_NEVER_PICKED = (
    "family",
    "kinds_from_classes",
    "guess_codes",
    "date_parts",
    "costs",
    "priors",
    "smooth_prior",
    "variance",
)


def _to_2(project: Json) -> Json:
    for pages in project.get("targets", {}).values():
        chosen = (pages.get(page, {}).get(name) for page, name in _INTERESTS)
        if interest := next((name for name in chosen if isinstance(name, str)), None):
            pages["overall"] = {"interest": interest}
    for step in project["history"]["steps"]:
        step["recipe"]["earlier_rules"] = True
    return project


def _to_3(project: Json) -> Json:
    _rename_views(project)
    steps = {step["number"]: step for step in project["history"]["steps"]}
    old = {number: step["recipe"] for number, step in steps.items()}
    choices, project["searches"] = project.get("searches", {}), {}
    searches: dict[str, Json] = {}
    starts: dict[int, Mapping[str, Any]] = {}  # By step: the arguments without any search's.
    for number, step in steps.items():
        recipe, after = old[number], step.get("after")
        arguments = starts[number] = recipe.get("arguments", {})
        new = {name: value for name, value in recipe.items() if name not in ("arguments", "tuned")}
        new |= {"spec": spec_of(arguments), "long_ids": False}
        if project.get("model") and project.get("table"):
            new["as_saved"] = True
        if new.pop("earlier_rules", False):
            new["tokeniser"] = "simple"
        if record := recipe.get("tuned"):
            if (key := json.dumps(record)) not in searches:  # This is the step that tuned.
                follows = after in old and _question(old[after]) == _question(recipe)
                behind = search_behind(arguments, starts[after] if follows else None)
                record = {"search": behind} | record
                searches[key] = _search(record, arguments, choices, project["searches"])
                searches[key]["untuned"] = record["search"]["start"]
            new["tuned"] = dict(searches[key])
            starts[number] = new["tuned"].pop("untuned")
        new["picked"] = _picks(
            new, steps[after]["recipe"] if after in steps else {}, old.get(after)
        )
        new.pop("optimistic", None)
        step["recipe"] = new
        step.pop("score", None)  # It may have been flattered, and is worked out again when needed.
    for pages in project.get("targets", {}).values():
        if pages.get("share", {}).get("dialect") == "databricks":
            pages["share"]["dialect"] = "spark"
        if released := pages.get("tune", {}).get("released"):
            parts = (key.partition(":") for key in released)
            pages["tune"]["released"] = [f"{_RELEASED[old]}:{name}" for old, _, name in parts]
        _without_positions(pages)
        _with_new_rows(pages, "new" in project)
        _with_levers(pages)
    return project


def _without_positions(pages: Json) -> None:
    """Version 2 knew a row and some classes by their positions, which only the table can name."""
    explain = pages.get("explain", {})
    if isinstance(explain.get("row"), int):
        explain["position"] = explain.pop("row")
    for choice in ("classes", "one", "other"):  # The Model page picks its usual ones again.
        pages.get("model", {}).pop(choice, None)


def _with_new_rows(pages: Json, has_file: bool) -> None:
    """The file to score was under Share, and its list followed the table's budget."""
    share, decide = pages.get("share", {}), pages.get("decide", {})
    moved = ("read", "columns", "feature", "first")
    pages["new"] = {name: share.pop(name) for name in moved if name in share}
    if has_file:
        pages["new"] |= {name: decide[name] for name in ("budget", "in_percent") if name in decide}


def _with_levers(pages: Json) -> None:
    """Levers stand for both the locks and the what-if, which was of all the table's rows."""
    decide, levers = pages.get("decide", {}), {}
    values, shifted = decide.pop("values", {}), decide.pop("shifted", {})
    for name in decide.pop("changed", []):
        if (value := values.get(name)) in (None, ""):
            continue
        if not isinstance(value, str):  # As it would be typed.
            value = f"{value:+.12g}" if shifted.get(name) else f"{'=' * (value < 0)}{value:.12g}"
        levers[name] = [value]
    if levers or decide.get("where"):
        decide |= {"on_table": True, "where": decide.get("where") or "all"}
    locked = pages.get("explain", {}).pop("locked", [])
    pages["overall"] = pages.get("overall", {}) | {"levers": levers, "all_but": locked}


def _rename_views(project: Json) -> None:
    views = project.get("views", {})
    if views.get("tune") in ("Priors", "Costs and threshold"):
        views |= {"tune": "Auto-tune", "decide": "Costs and priors"}
    if views.get("share") == "Score a file":
        views["decide"] = views.pop("share")
    for page, names in _VIEWS.items():
        if views.get(page) in names:
            views[page] = names[views[page]]


def _question(recipe: Json) -> list[Any]:
    return [recipe.get(name) for name in _QUESTION]


def _search(record: Json, arguments: Json, choices: Json, kept: Json) -> Json:
    """It also moves the search's choices by fold from `choices` to `kept`."""
    old, search = record["search"], search_of(record, arguments)
    # A record of version 1 names only some kinds. The others stay the family's to guess.
    columns = [*search["start"]["columns"], *search["result"]["columns"]]
    for spec in (search["start"], search["result"]):
        spec["columns"] = {name: spec["columns"].get(name, {}) for name in columns}
    # The name is the key under which version 2 kept its choices.
    begun = json.dumps([search["rows"], old["goal"], old["start"]], sort_keys=True)
    result = json.dumps(old["result"], sort_keys=True)
    name = search["name"] = f"{_digest(ascii(begun))}-{_digest(result)}"
    if name in choices:
        by_fold = [chosen_spec(chosen, old, arguments) for chosen in choices[name]]
        kept[f"{name} {search['rows']}"] = by_fold
    if best := record.get("best"):
        search["best"] = _search({"search": best}, arguments, choices, kept)
    return search


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _picks(recipe: Json, before: Json, old_before: Json | None) -> list[str]:
    """Each setting that was picked on the rows. `before` is the recipe of the step before.

    Where a recipe was only marked as optimistic, they are all that changed since auto-tune, or
    else all that changed in the step that brought the mark.
    """
    settings = dict(_settings(recipe["spec"]))
    searched = dict(_settings(recipe["tuned"]["result"])) if "tuned" in recipe else {}
    edits = [name for name, value in settings.items() if searched.get(name) != value]
    named, picks = recipe.get("picked", []), []
    for name in settings:
        setting, colon, column = name.partition(":")
        argument = _ARGUMENT_OF.get(setting, setting)
        if argument + colon + column in named or (argument in named and name in edits):
            picks.append(name)
    if "weights" in named and "pairs" in edits:
        picks.append("pairs")
    if recipe.get("optimistic") and "tuned" in recipe:
        picks += [name for name in edits if name.partition(":")[0] not in _NEVER_PICKED]
    elif recipe.get("optimistic") and old_before and old_before.get("optimistic"):
        picks += before["picked"]
    elif recipe.get("optimistic"):
        earlier = dict(_settings(before["spec"])) if before else {}
        changed = (name for name, value in settings.items() if earlier.get(name) != value)
        picks += [name for name in changed if name.partition(":")[0] not in _NEVER_PICKED]
    return list(dict.fromkeys(picks))


def _settings(spec: Json) -> Iterator[tuple[str, Any]]:
    yield from ((name, value) for name, value in spec.items() if name != "columns" and value != [])
    for column, settings in spec["columns"].items():
        yield from ((f"{name}:{column}", value) for name, value in settings.items())


STEPS = (_to_2, _to_3)
