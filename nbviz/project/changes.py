"""What a change of the target, the framing, the family or the reading does to the rest of a recipe.

Going back to one brings back what was last used with it.
"""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import asdict
from typing import Any

import numpy as np

from nbviz.errors import InputError
from nbviz.likelihoods.gap import GAP
from nbviz.model.chosen import SEARCHED
from nbviz.model.training import Training
from nbviz.model.weighting import pair_items, weight_items
from nbviz.project import caches
from nbviz.project.estimating import labelled_rows
from nbviz.project.project import Project
from nbviz.project.recipe import Recipe
from nbviz.project.untuning import untuned
from nbviz.project.workspace import build
from nbviz.table.framing import Framing
from nbviz.table.kinds import IGNORE
from nbviz.table.names import spell
from nbviz.table.target import looks_continuous

DEFAULT_CUT = 2
_BY_CLASS = ("priors", "costs", "threshold")
# What suits certain kinds and classes, and no others.
_FITTED = ("weights", "pairs", "cap")
_OF_THE_CLASSES = (*_BY_CLASS, "monotone", "temperature", *_FITTED)
_OF_THE_COLUMNS = ("kinds", "pool", "dates")
_OF_A_SEARCH = (*SEARCHED, "tuned", "picked", "optimistic")


def for_target(project: Project, target: str) -> Recipe:
    now = project.recipe
    if earlier := project.history.latest(target=target):
        return earlier.but(read=now.read)
    table = caches.parsed(project, now.read).table
    cut = DEFAULT_CUT if table and looks_continuous(table.frame[target]) else None
    roles = {role: name for role, name in asdict(now.roles).items() if name != target}
    return _afresh(_untuned(project)).but(target=target, cut=cut, **roles)


def for_cut(project: Project, cut: int | None) -> Recipe:
    now = project.recipe
    earlier = project.history.latest(target=now.target, cut=cut)
    fresh = _untuned(project).but(merge=None, positive=None, **dict.fromkeys(_OF_THE_CLASSES))
    return (earlier or fresh).but(read=now.read, cut=cut)


def for_framing(project: Project, framing: Framing) -> Recipe:
    """The settings stay as long as the classes do, under any name, and come back with them.

    So does auto-tune's record, whose digest tells whether its score still holds.
    """
    now, parsed = project.recipe, caches.parsed(project, project.recipe.read)
    new = now.but(**framing.to_json())
    before, after = (labelled_rows(parsed, recipe)[1] for recipe in (now, new))
    if before and after and before.classes.tolist() == after.classes.tolist():
        return new
    if before and after and now.where == new.where and (names := _renaming(before, after)):
        named = {setting: _renamed(now.arguments.get(setting), names) for setting in _BY_CLASS}
        directions = {
            column: names.get(favoured, favoured)
            for column, favoured in now.arguments.get("monotone", {}).items()
        }
        return new.but(**named, monotone=directions or None, tuned=_renamed_record(now, names))
    earlier = _latest_like(project, new, family=now.family) or Recipe()
    return _bringing_back(_untuned(project).but(**framing.to_json()), earlier, _OF_THE_CLASSES)


def _untuned(project: Project) -> Recipe:
    """What a search chose is not the user's, so it does not pass to other classes or kinds."""
    return untuned(build(project)) if project.recipe.tuned else project.recipe


def _bringing_back(recipe: Recipe, earlier: Recipe, names: Iterable[str]) -> Recipe:
    """These settings as they were, and a search together with all that it chose."""
    then = earlier.flat()
    picked = list(dict.fromkeys([*recipe.picked, *earlier.picked]))
    changes = {"picked": picked, "optimistic": recipe.optimistic or earlier.optimistic}
    names = [*names, *_OF_A_SEARCH] if earlier.tuned else names
    return recipe.but(**changes | {name: then.get(name) for name in names})


def _renamed_record(recipe: Recipe, names: dict[str, str]) -> dict[str, Any] | None:
    """A search names a class in each direction."""
    record = deepcopy(recipe.tuned)
    for search in ((record or {}).get(name) for name in ("search", "best")):
        for chosen in (search["start"], search["result"]) if search else ():
            for column, favoured in chosen.get("monotone", {}).items():
                chosen["monotone"][column] = names.get(favoured, favoured)
    return record


def _renaming(before: Training, after: Training) -> dict[str, str]:
    """Each class's new name, if no two were merged or parted."""
    size = len(before.classes)
    if size != len(after.classes) or len(before) != len(after):
        return {}
    moves = np.unique(before.labels.astype(np.intp) * size + after.labels)
    if len(moves) != size:
        return {}
    return {spell(before.classes[at // size]): spell(after.classes[at % size]) for at in moves}


def _renamed(setting: Any, names: dict[str, str]) -> Any:
    if not isinstance(setting, dict):
        return setting
    return {names.get(name, name): _renamed(value, names) for name, value in setting.items()}


def cleared(before: Recipe, after: Recipe) -> list[str]:
    """The settings of the classes that a change has taken away."""
    return [
        name for name in _OF_THE_CLASSES if name in before.arguments and name not in after.arguments
    ]


def _latest_like(project: Project, recipe: Recipe, **more: Any) -> Recipe | None:
    """The last one with the same rows, classes and folds."""
    return project.history.latest(question=recipe.question, **more)


def for_family(project: Project, family: str) -> Recipe:
    """A new family sets every kind anew, but what was switched off stays off."""
    now = _untuned(project)
    if same := _latest_like(project, now, family=family):
        back = _bringing_back(now.but(family=family), same, ("kinds", *_FITTED))
        # The user's directions hold in every family, beside any that a search chose in this one.
        directions = back.arguments.get("monotone", {}) | now.arguments.get("monotone", {})
        return back.but(monotone=directions or None)
    if earlier := project.history.latest(target=now.target, family=family):
        kinds = untuned(build(project, earlier)).arguments.get("kinds")
    else:
        named = now.arguments.get("kinds", {})
        kinds = {name: kind for name, kind in named.items() if kind == IGNORE} or None
    return now.but(family=family, kinds=kinds, **dict.fromkeys(_FITTED))


def for_role(project: Project, role: str, column: str | None) -> Recipe:
    """The column leaves the features and any other role. Folds follow a group or a time."""
    now = project.recipe
    rival = {"group": "time", "time": "group"}.get(role) if column else None
    roles = {
        other: None for other, name in asdict(now.roles).items() if name == column or other == rival
    }
    weights = [
        [key, weight]
        for key, weight in weight_items(now.arguments.get("weights"))
        if column not in ([key, key.removesuffix(GAP)] if isinstance(key, str) else key)
    ]
    pairs = [item for item in pair_items(now.arguments.get("pairs")) if column not in item[0]]
    gaps = [name for name in now.arguments.get("gaps", ()) if name != column]
    left = now.but(
        weights=weights or None, pairs=pairs or None, copies=None if rival else now.copies
    )
    return left.but(gaps=gaps or None, **roles | {role: column})


def for_reading(project: Project, read: dict[str, Any]) -> Recipe:
    """Another header or sheet may bring other names."""
    now = project.recipe
    try:
        table = caches.parsed(project, read).table
    except InputError:
        table = None  # The change is about to be refused.
    columns = list(table.frame.columns) if table else []
    earlier = caches.parsed(project, now.read).table
    if not columns or (earlier and columns == list(earlier.frame.columns)):
        return now.but(read=read)
    fresh = _untuned(project) if now.target in columns else _afresh(_untuned(project))
    known = project.history.latest(read=read)
    if known and (known.tuned or now.target not in columns):
        return known
    return fresh.but(read=read)


def _afresh(now: Recipe) -> Recipe:
    """Only what describes the columns holds for another target."""
    fresh = Recipe(now.read, earlier_rules=now.earlier_rules)
    return fresh.but(
        family=now.family, **{name: now.arguments.get(name) for name in _OF_THE_COLUMNS}
    )
