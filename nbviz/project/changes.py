"""What a change of the target, the framing, the family or the reading does to the rest of a recipe.

Going back to one brings back what was last used with it.
"""

from collections.abc import Collection
from dataclasses import asdict
from typing import Any

import numpy as np

from nbviz.errors import InputError
from nbviz.model.spec import OF_THE_CLASSES, OF_THE_TABLE, SEARCHED, WEIGHTING, Spec
from nbviz.model.training import Training
from nbviz.project import caches
from nbviz.project.estimating import rows_of
from nbviz.project.project import Project
from nbviz.project.recipe import Recipe
from nbviz.project.untuning import untuned
from nbviz.project.workspace import build
from nbviz.table.framing import Framing
from nbviz.table.kinds import IGNORE
from nbviz.table.target import looks_continuous

DEFAULT_CUT = 2


def for_target(project: Project, target: str) -> Recipe:
    now = project.recipe
    if earlier := project.history.latest(target=target):
        return earlier.on_the_table_of(now)
    table = caches.parsed(project, now).table
    cut = DEFAULT_CUT if table and looks_continuous(table.frame[target]) else None
    roles = {role: name for role, name in asdict(now.roles).items() if name != target}
    return _afresh(_untuned(project)).but(target=target, cut=cut, **roles)


def for_cut(project: Project, cut: int | None) -> Recipe:
    now = project.recipe
    earlier = project.history.latest(target=now.target, cut=cut)
    fresh = _untuned(project)
    fresh = fresh.but(merge=None, positive=None, spec=fresh.spec.without(OF_THE_CLASSES))
    return (earlier or fresh).on_the_table_of(now).but(cut=cut)


def for_framing(project: Project, framing: Framing) -> Recipe:
    """The settings stay as long as the classes do, under any name, and come back with them.

    So does auto-tune's search, which is repeated on the new rows.
    """
    now, parsed = project.recipe, caches.parsed(project, project.recipe)
    new = now.but(**framing.to_json())
    before, after = (rows_of(parsed, recipe) for recipe in (now, new))
    if before and after and before.classes.tolist() == after.classes.tolist():
        return new
    if before and after and now.where == new.where and (names := _renaming(before, after)):
        search = now.tuned and now.tuned.with_classes_renamed(names)
        return new.but(spec=now.spec.with_classes_renamed(names), tuned=search)
    earlier = _latest_like(project, new, family=now.family) or Recipe()
    return _bringing_back(_untuned(project).but(**framing.to_json()), earlier, OF_THE_CLASSES)


def _untuned(project: Project) -> Recipe:
    """What a search chose is not the user's, so it does not pass to other classes or kinds."""
    return untuned(build(project)) if project.recipe.tuned else project.recipe


def _bringing_back(recipe: Recipe, earlier: Recipe, settings: Collection[str]) -> Recipe:
    """These settings as they were, and a search together with all that it chose."""
    if earlier.tuned:
        spec = recipe.spec.taking([*settings, *SEARCHED], earlier.spec)
        return recipe.but(spec=spec, tuned=earlier.tuned, picked=earlier.picked)
    picked = list(dict.fromkeys([*recipe.picked, *earlier.picked]))
    return recipe.but(spec=recipe.spec.taking(settings, earlier.spec), picked=picked)


def _renaming(before: Training, after: Training) -> dict[str, str]:
    """Each class's new name, if no two were merged or parted."""
    size = len(before.classes)
    if size != len(after.classes) or len(before) != len(after):
        return {}
    moves = np.unique(before.labels.astype(np.intp) * size + after.labels)
    if len(moves) != size:
        return {}
    return {before.names[at // size]: after.names[at % size] for at in moves}


def cleared(before: Recipe, after: Recipe) -> list[str]:
    """The settings of the classes that a change has taken away."""

    def has(recipe: Recipe, setting: str) -> bool:
        return recipe.spec.without([setting]) != recipe.spec

    return [name for name in OF_THE_CLASSES if has(before, name) and not has(after, name)]


def _latest_like(project: Project, recipe: Recipe, **more: Any) -> Recipe | None:
    """The last one with the same rows, classes and folds."""
    return project.history.latest(question=recipe.question, **more)


def for_family(project: Project, family: str) -> Recipe:
    """A new family sets every kind anew, but what was switched off stays off."""
    now = _untuned(project)
    if same := _latest_like(project, now, family=family):
        back = _bringing_back(now.but(family=family), same, ("kind", *WEIGHTING))
        # The user's directions hold in every family, beside any that a search chose in this one.
        return back.but(spec=back.spec.with_each("direction", now.spec.by_column("direction")))
    if earlier := project.history.latest(target=now.target, family=family):
        kinds = untuned(build(project, earlier)).spec.kinds
    else:
        kinds = {name: kind for name, kind in now.spec.kinds.items() if kind == IGNORE}
    return now.but(spec=now.spec.without(WEIGHTING), family=family, kinds=kinds)


def for_role(project: Project, role: str, column: str | None) -> Recipe:
    """The column leaves the features and any other role. Folds follow a group or a time."""
    now = project.recipe
    rival = {"group": "time", "time": "group"}.get(role) if column else None
    roles = {
        other: None for other, name in asdict(now.roles).items() if name == column or other == rival
    }
    folds = {"copies": None, "shuffle": None} if rival else {}
    return now.but(**folds, **roles | {role: column})


def for_reading(project: Project, read: dict[str, Any]) -> Recipe:
    """Another header or sheet may bring other names."""
    now = project.recipe
    try:
        table = caches.parsed(project, now.but(read=read)).table
    except InputError:
        table = None  # The change is about to be refused.
    columns = list(table.frame.columns) if table else []
    earlier = caches.parsed(project, now).table
    if not columns or (earlier and columns == list(earlier.frame.columns)):
        return now.but(read=read)
    fresh = _untuned(project) if now.target in columns else _afresh(_untuned(project))
    known = project.history.latest(read=read, added=now.added)
    if known and (known.tuned or now.target not in columns):
        return known.but(orders=now.orders)
    return fresh.but(read=read)


def _afresh(now: Recipe) -> Recipe:
    """Only what describes the columns holds for another target."""
    fresh = Recipe(spec=Spec().taking(OF_THE_TABLE, now.spec), tokeniser=now.tokeniser)
    return fresh.on_the_table_of(now)
