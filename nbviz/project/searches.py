"""Auto-tune's record in a project. A step holds the search; the project, each fold's choices."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from nbviz.analysis.heldout.folds import Folds
from nbviz.errors import InputError
from nbviz.model.chosen import Chosen
from nbviz.model.settings import Settings
from nbviz.model.tuned import Search, Tuned
from nbviz.project.project import Project

_INVALID = (AttributeError, KeyError, TypeError, ValueError)


def record_of(tuned: Tuned, best: Search | None = None) -> dict[str, Any]:
    """As in a saved model, and with the digest of the rows that were searched."""
    searches = {"search": tuned.search, "best": best}
    return tuned.to_json() | {name: _json(search) for name, search in searches.items() if search}


def _json(search: Search) -> dict[str, Any]:
    return search.to_json() | {"rows": search.rows}


def tuned_from(record: Mapping[str, Any]) -> Tuned:
    try:
        return Tuned.from_json(record)
    except _INVALID as problem:
        raise InputError("The record of auto-tune is not valid.") from problem


def search_from(record: Mapping[str, Any]) -> Search:
    try:
        return Search.from_json(record)
    except _INVALID as problem:
        raise InputError("The record of auto-tune is not valid.") from problem


def _key(search: Search) -> str:
    """Two searches can begin alike, but under other pools or variances. Their results show it."""
    result = json.dumps(search.result.to_json(), sort_keys=True)
    return f"{search.key}-{hashlib.sha256(result.encode()).hexdigest()[:16]}"


def keep_choices(project: Project, search: Search) -> None:
    if search.by_fold and (key := _key(search)) not in project.searches:
        project.searches[key] = [chosen.to_json() for chosen in search.by_fold]


def followed(project: Project, folds: Folds, search: Search, settings: Settings) -> Folds:
    """The folds of the search's own rows. If the project lacks their choices, it searches again."""
    try:
        by_fold = tuple(map(Chosen.from_json, project.searches.get(_key(search), ())))
    except _INVALID:
        by_fold = ()
    if len(by_fold) == len(folds):
        return folds.following(replace(search, by_fold=by_fold))
    from nbviz.analysis.tune.nesting import searched_anew  # The first page does not wait for it.

    return searched_anew(folds, search, settings)


def in_use(project: Project) -> dict[str, list[dict[str, Any]]]:
    """The choices that some step still needs."""
    records = (step.recipe.tuned or {} for step in project.history.steps)
    different = {
        json.dumps(record[name])
        for record in records
        for name in ("search", "best")
        if name in record
    }
    keys = set()
    for record in different:
        with suppress(InputError):
            keys.add(_key(search_from(json.loads(record))))
    return {key: choices for key, choices in project.searches.items() if key in keys}
