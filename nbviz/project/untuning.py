"""A project's settings without what auto-tune chose: the untuned ones, plus the edits since."""

from typing import Any

from nbviz.model.chosen import SEARCHED, Chosen
from nbviz.project.recipe import Recipe
from nbviz.project.workspace import Workspace
from nbviz.table.kinds import guess_kind


def untuned(work: Workspace) -> Recipe:
    """Only a kind that the user chose is named in it."""
    tuned, recipe = work.model.tuned, work.recipe
    if tuned is None or work.rows is None:
        return recipe
    if (search := tuned.search) is None:  # Its edits cannot be told from the search's choices.
        return recipe.but(tuned=None, optimistic=True, weights=None, pairs=None, cap=None)
    now, start = Chosen.of(work.model.settings), search.untuned(work.model.settings)
    features, family = work.rows.features, work.arguments.family

    def by_hand(name: str, kind: str) -> bool:
        if name in search.goal.keep or now.shapes[name] != search.result.shapes.get(name):
            return True
        return name not in start.monotone and kind != guess_kind(features, name, family).kind

    named = recipe.arguments.get("kinds", {})
    kinds = {
        name: kind for name, kind in start.kinds.items() if name in named and by_hand(name, kind)
    }
    return recipe.but(**as_changes(start) | {"kinds": kinds or None}, tuned=None)


def as_changes(chosen: Chosen) -> dict[str, Any]:
    """For `Recipe.but`: every setting that a search chooses, with None for those not in use."""
    return dict.fromkeys(SEARCHED) | chosen.to_json()
