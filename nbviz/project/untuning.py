"""A project's spec without what auto-tune chose: the untuned one, plus the edits since."""

from nbviz.model.edits import shape_of
from nbviz.model.spec import Spec
from nbviz.project.recipe import Recipe
from nbviz.project.workspace import Workspace
from nbviz.table.kinds import guess_kind


def untuned(work: Workspace) -> Recipe:
    """Only a kind that the user chose is named in it."""
    recipe, search, now = work.recipe, work.search, work.model.settings.spec
    if search is None:
        return recipe
    start, features = search.untuned(now), work.training.features

    def by_hand(name: str) -> bool:
        if name in search.goal.keep or shape_of(now, name) != shape_of(search.result, name):
            return True
        column = start.columns[name]
        guess = guess_kind(features, name, now.family, column.codes)
        return not column.direction and column.kind != guess.kind

    named = recipe.spec.kinds
    guessed = [name for name in start.columns if name not in named or not by_hand(name)]
    return recipe.but(spec=in_place_of(recipe.spec, start, guessed), tuned=None)


def in_place_of(old: Spec, new: Spec, guessed: list[str]) -> Spec:
    """`new` as a recipe holds it, with the `guessed` kinds left open.

    A column that is no feature for now, such as one with a role, keeps its `old` settings.
    """
    waiting = {name: column for name, column in old.columns.items() if name not in new.columns}
    return new.with_kinds(dict.fromkeys(guessed)).with_columns(waiting)
